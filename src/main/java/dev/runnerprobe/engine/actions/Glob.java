package dev.runnerprobe.engine.actions;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A list of paths in the dialect of GitHub's own actions, where the last line that matches wins.
 */
final class Glob {
  enum Option {
    /** A folder that matches brings all that is under it. */
    DESCENDANTS,
    FOLLOW_LINKS,
    /** Leaves out each name with a leading dot, from where the search starts. */
    NO_HIDDEN
  }

  private final List<PathPattern> patterns = new ArrayList<>();
  private final Set<Option> options;

  Glob(String lines, Path workspace, Path home, Option... options) throws ActionFailure {
    this.options = Set.of(options);
    for (String line : lines.lines().map(String::strip).toList()) {
      if (!line.isEmpty() && !line.startsWith("#")) {
        patterns.add(PathPattern.of(line, workspace, home));
      }
    }
  }

  /** Where the search starts, in the order of the lines. None is under another. */
  List<Path> roots() {
    List<Path> all =
        patterns.stream().filter(each -> !each.excludes()).map(PathPattern::root).toList();
    return all.stream()
        .distinct()
        .filter(root -> all.stream().noneMatch(top -> !top.equals(root) && root.startsWith(top)))
        .toList();
  }

  /** Files and folders, depth first and in byte order, which the digest of hashFiles depends on. */
  List<Path> find() throws IOException {
    List<Path> found = new ArrayList<>();
    for (Path root : roots()) {
      search(root, new HashSet<>(), found);
    }
    return found;
  }

  private void search(Path path, Set<Path> above, List<Path> found) throws IOException {
    Trees.stopIfInterrupted();
    LinkOption[] links =
        options.contains(Option.FOLLOW_LINKS)
            ? new LinkOption[0]
            : new LinkOption[] {NOFOLLOW_LINKS};
    boolean hidden = String.valueOf(path.getFileName()).startsWith(".");
    if ((hidden && options.contains(Option.NO_HIDDEN)) || !Files.exists(path, links)) {
      return;
    }
    boolean folder = Files.isDirectory(path, links);
    boolean descendants = options.contains(Option.DESCENDANTS);
    boolean wanted = false;
    boolean leads = false;
    for (PathPattern pattern : patterns) {
      PathPattern.Match match = pattern.match(path);
      // With descendants GitHub adds "/**" to each line, which a file of that name matches too.
      boolean matches =
          descendants
              ? match.itself() || match.underMatch()
              : match.itself() && (folder || !pattern.foldersOnly());
      wanted = matches ? !pattern.excludes() : wanted;
      leads |= !pattern.excludes() && (match.leads() || (matches && descendants));
    }
    if (wanted) {
      found.add(path);
    }
    if (folder && leads && above.add(path.toRealPath())) {
      for (Path child : Trees.children(path)) {
        search(child, above, found);
      }
      above.remove(path.toRealPath());
    }
  }
}
