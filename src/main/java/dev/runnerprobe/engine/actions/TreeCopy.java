package dev.runnerprobe.engine.actions;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.runnerprobe.engine.git.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Copies a working tree as it is on the disk.
 *
 * @param own the run's own folders, which are left out where they are in the tree
 */
record TreeCopy(List<Path> own, Consumer<String> log) {
  /** A folder that is not a repository has nothing to say what to leave out. */
  void everything(Path from, Path to) throws IOException {
    for (Path child : Trees.children(from)) {
      Path target = to.resolve(child.getFileName());
      if (isOwn(child)) {
        continue;
      }
      if (Files.isDirectory(child, NOFOLLOW_LINKS)) {
        Trees.makeFolder(target);
        everything(child, target);
      } else {
        file(child, target);
      }
    }
  }

  /**
   * Copies the files over a repository at the same commit, and stages them there. So {@code git
   * diff} and {@code git clean} see only what the job changes, as on GitHub.
   *
   * @return the submodules, each left as an empty folder
   */
  List<TreeFile> files(Git from, Git to) throws IOException, InterruptedException {
    List<TreeFile> submodules = new ArrayList<>();
    StringBuilder present = new StringBuilder();
    StringBuilder offDisk = new StringBuilder();
    Set<Path> made = new HashSet<>();
    for (TreeFile file : TreeFile.list(from)) {
      Path source = file.under(from.folder());
      Path target = file.under(to.folder());
      Path parent = requireNonNull(source.getParent());
      if (file.sparse() && !file.submodule() && !Files.exists(source, NOFOLLOW_LINKS)) {
        offDisk.append(file.listed()).append('\n');
      } else if (file.submodule()) {
        Trees.makeParents(to.folder(), target);
        Trees.makeFolder(target);
        submodules.add(file);
      } else if (Files.isDirectory(source, NOFOLLOW_LINKS)) {
        if (Files.exists(source.resolve(".git")) && !isOwn(source)) {
          log.accept("Left out " + file.listed() + ": a repository that is not a submodule");
        }
      } else if (Files.exists(source, NOFOLLOW_LINKS)
          && !isOwn(source)
          && (made.contains(parent) || parent.toRealPath().equals(parent))) {
        if (made.add(parent)) {
          Trees.makeParents(to.folder(), target);
        }
        file(source, target);
        present.append(file.listed()).append('\n');
      }
    }
    to.feed(offDisk.toString(), List.of("checkout-index", "--force", "--stdin"));
    to.run("add", "--update");
    to.feed(present.toString(), List.of("update-index", "--add", "--replace", "--stdin"));
    return submodules;
  }

  private boolean isOwn(Path path) {
    return own.stream().anyMatch(path::startsWith);
  }

  private static void file(Path from, Path to) throws IOException {
    Trees.stopIfInterrupted();
    if (Files.isRegularFile(from, NOFOLLOW_LINKS) || Files.isSymbolicLink(from)) {
      Trees.delete(to);
      Files.copy(from, to, NOFOLLOW_LINKS);
    }
  }
}
