package dev.runnerprobe.engine.actions;

import dev.runnerprobe.engine.git.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Gives a folder a repository of its own, which shares no file with the user's.
 *
 * @param depth the commits to take, or 0 for all history, branches and tags
 */
record Clone(int depth, boolean tags) {
  /** Leaves HEAD and the index at the revision, and touches no file outside .git. */
  void make(Git from, Revision revision, Git to) throws IOException, InterruptedException {
    Trees.delete(to.folder().resolve(".git"));
    String format = revision.commit().length() > 40 ? "--object-format=sha256" : "--quiet";
    to.run("init", "--template=", format);
    // Tools write to these without making them.
    Files.createDirectories(to.folder().resolve(".git/hooks"));
    Files.createDirectories(to.folder().resolve(".git/info"));
    boolean branch = revision.ref().startsWith("refs/heads/");
    if (branch) {
      to.run("symbolic-ref", "HEAD", revision.ref());
    }
    if (revision.commit().isEmpty()) {
      return;
    }
    fetch(from, revision, to);
    to.run("update-ref", branch ? "--create-reflog" : "--no-deref", "HEAD", revision.commit());
    to.run("read-tree", "HEAD");
  }

  private void fetch(Git from, Revision revision, Git to) throws IOException, InterruptedException {
    List<String> fetch =
        new ArrayList<>(List.of("fetch", "--quiet", "--no-recurse-submodules", "--no-tags"));
    fetch.add(depth == 0 ? "--update-shallow" : "--depth=" + depth);
    fetch.addAll(List.of(from.folder().toString(), revision.commit()));
    if (tags || depth == 0) {
      fetch.add("+refs/tags/*:refs/tags/*");
    }
    Map<String, String> refs = new TreeMap<>();
    if (depth == 0) {
      // The remote's branches as last fetched, and the user's that it does not have yet.
      String format = "--format=%(objectname) %(refname)";
      for (String line :
          from.run("for-each-ref", format, "refs/heads", "refs/remotes/origin").lines().toList()) {
        String[] parts = line.split(" ", 2);
        refs.put(parts[1].replaceFirst("^refs/heads/", "refs/remotes/origin/"), parts[0]);
      }
      refs.remove("refs/remotes/origin/HEAD");
    }
    String ref = revision.ref();
    if (ref.startsWith("refs/")) {
      String tag = ref.startsWith("refs/tags/") ? from.ask("rev-parse", "--verify", ref) : "";
      refs.put(
          ref.replaceFirst("^refs/heads/", "refs/remotes/origin/"),
          tag.isEmpty() ? revision.commit() : tag);
    }
    fetch.addAll(new TreeSet<>(refs.values()));
    to.feed("", fetch);
    // One branch can be in the way of another's name, which fails only that one.
    for (Map.Entry<String, String> each : refs.entrySet()) {
      to.ask("update-ref", each.getKey(), each.getValue());
    }
  }
}
