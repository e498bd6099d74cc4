package dev.runnerprobe.engine.actions;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One line of a list of paths.
 *
 * @param root the folder or file that the line names before its first wildcard
 * @param rest the names after that
 */
record PathPattern(boolean excludes, Path root, List<Wildcard> rest, boolean foldersOnly) {
  private static final Wildcard ANY_DEPTH = Wildcard.of("**");

  /** How a path relates to a pattern; {@code leads} where something under it may match. */
  record Match(boolean itself, boolean underMatch, boolean leads) {}

  static PathPattern of(String line, Path workspace, Path home) throws ActionFailure {
    String text = line;
    boolean excludes = false;
    while (text.startsWith("!")) {
      excludes = !excludes;
      text = text.substring(1).strip();
    }
    List<String> names =
        Stream.of(text.split("/"))
            .filter(name -> !name.isEmpty())
            .collect(Collectors.toCollection(ArrayList::new));
    Path root = text.startsWith("/") ? Path.of("/") : workspace;
    if (text.matches("[.~](/.*)?")) {
      root = names.remove(0).equals("~") ? home : workspace;
    }
    List<Wildcard> rest = new ArrayList<>();
    for (String name : names) {
      Wildcard part = name.equals("**") ? ANY_DEPTH : Wildcard.of(name);
      String literal = part.literal();
      if (".".equals(literal) || "..".equals(literal)) {
        throw new ActionFailure(
            "the pattern '%s' has a '%s' folder, which GitHub's patterns do not allow"
                .formatted(line, literal));
      }
      if (literal != null && rest.isEmpty()) {
        root = resolve(root, literal);
      } else {
        rest.add(part);
      }
    }
    if (text.isEmpty()) {
      throw new ActionFailure("the pattern '" + line + "' names no path");
    }
    return new PathPattern(excludes, root, rest, text.endsWith("/"));
  }

  /** As {@link Path#resolve}, with a step's error for a name that this system cannot have. */
  static Path resolve(Path folder, String name) throws ActionFailure {
    try {
      return folder.resolve(name);
    } catch (InvalidPathException error) {
      throw new ActionFailure("'" + name + "' is not a valid path here: " + error.getReason());
    }
  }

  Match match(Path path) {
    if (!path.startsWith(root)) {
      return new Match(false, false, root.startsWith(path));
    }
    // Each bit is a number of the pattern's names that the path so far can have used up.
    BitSet used = new BitSet();
    reach(used, 0);
    boolean underMatch = false;
    for (int depth = root.getNameCount(); depth < path.getNameCount(); depth++) {
      underMatch |= used.get(rest.size());
      used = step(used, path.getName(depth).toString());
    }
    return new Match(used.get(rest.size()), underMatch, !used.get(0, rest.size()).isEmpty());
  }

  private BitSet step(BitSet used, String name) {
    BitSet next = new BitSet();
    for (int i = used.nextSetBit(0); i >= 0 && i < rest.size(); i = used.nextSetBit(i + 1)) {
      if (rest.get(i).equals(ANY_DEPTH)) {
        reach(next, i);
      } else if (rest.get(i).matches(name)) {
        reach(next, i + 1);
      }
    }
    return next;
  }

  private void reach(BitSet used, int index) {
    used.set(index);
    if (index < rest.size() && rest.get(index).equals(ANY_DEPTH)) {
      reach(used, index + 1);
    }
  }
}
