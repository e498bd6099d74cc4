package dev.runnerprobe.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Gives what the Docker action makes to the owner of the workspace. The action runs as root, and a
 * self-hosted runner could not clear a folder of root's at its next checkout.
 */
public record WorkspaceOwner(Path workspace) {
  /** File times are coarser than the clock. */
  private static final Duration MARGIN = Duration.ofSeconds(1);

  /** Changes nothing outside the workspace, and follows no link. */
  public void take(Path path) {
    try {
      Path folder = requireNonNull(path.getParent());
      if (folder.toRealPath().startsWith(workspace.toRealPath())) {
        for (String id : List.of("unix:gid", "unix:uid")) {
          Files.setAttribute(
              path, id, Files.getAttribute(workspace, id), LinkOption.NOFOLLOW_LINKS);
        }
      }
    } catch (IOException | UnsupportedOperationException notRoot) {
      // Only root may give a file away, and only root's files are in the runner's way.
    }
  }

  /** For what the steps of test cases have made, of which we have no list. */
  public void takeAllSince(Instant start) {
    try {
      Files.walkFileTree(
          workspace,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
                throws IOException {
              return visitFile(folder, attributes);
            }

            @Override
            public FileVisitResult visitFile(Path path, BasicFileAttributes attributes)
                throws IOException {
              Map<String, Object> unix =
                  Files.readAttributes(path, "unix:uid,ctime", LinkOption.NOFOLLOW_LINKS);
              if (Objects.equals(unix.get("uid"), 0)
                  && unix.get("ctime") instanceof FileTime changed
                  && changed.toInstant().isAfter(start.minus(MARGIN))) {
                take(path);
              }
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path path, IOException gone) {
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (IOException | UnsupportedOperationException unreadable) {
      // The step's result does not depend on this.
    }
  }
}
