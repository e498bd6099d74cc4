package dev.runnerprobe.engine.actions;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The expression function {@code hashFiles}. */
public final class HashFiles {
  private static final String FOLLOW = "--follow-symbolic-links";

  private HashFiles() {}

  /**
   * The digest of the workspace's files that match, or the empty string where none does.
   *
   * @throws IOException for a bad pattern or a file that cannot be read, as on GitHub
   */
  public static String of(Path workspace, List<String> patterns) throws IOException {
    boolean flagged = !patterns.isEmpty() && patterns.get(0).startsWith("--");
    if (flagged && !patterns.get(0).equalsIgnoreCase(FOLLOW)) {
      throw new ActionFailure(
          "hashFiles has no option %s; its only one is %s".formatted(patterns.get(0), FOLLOW));
    }
    String lines = String.join("\n", patterns.subList(flagged ? 1 : 0, patterns.size()));
    Path home = Path.of(System.getProperty("user.home"));
    Glob glob =
        flagged
            ? new Glob(lines, workspace, home, Glob.Option.DESCENDANTS, Glob.Option.FOLLOW_LINKS)
            : new Glob(lines, workspace, home, Glob.Option.DESCENDANTS);
    List<Path> files =
        glob.find().stream()
            .filter(path -> path.startsWith(workspace))
            .filter(path -> Files.isRegularFile(path) || !Files.exists(path))
            .toList();
    return files.isEmpty() ? "" : Sha256.ofFiles(files);
  }
}
