package dev.runnerprobe.engine.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A commit of another repository, on this machine.
 *
 * @param ref the full name that led to it, or empty
 * @param repository a bare one, which never changes
 */
public record CachedCommit(String id, String ref, Path repository) {
  /** Writes its files to a new folder. */
  public void export(Path folder, Map<String, String> environment)
      throws IOException, InterruptedException {
    Files.createDirectories(folder);
    Path index = folder.resolveSibling(folder.getFileName() + ".index");
    try {
      new Git(repository, environment)
          .with(
              List.of("core.autocrlf=false", "core.eol=lf", "core.sparseCheckout=false"),
              Map.of(
                  "GIT_DIR",
                  repository.toString(),
                  "GIT_WORK_TREE",
                  folder.toString(),
                  "GIT_INDEX_FILE",
                  index.toString()))
          .run("read-tree", "--reset", "-u", id);
    } finally {
      Files.deleteIfExists(index);
    }
  }
}
