package dev.runnerprobe.engine.actions;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The expression function {@code hashFiles}. */
public final class HashFiles {
  private HashFiles() {}

  /** The digest of the workspace's files that match, or the empty string where none does. */
  public static String of(Path workspace, List<String> patterns) throws IOException {
    throw new ActionFailure("hashFiles is not available yet");
  }
}
