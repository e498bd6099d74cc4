package dev.runnerprobe.engine.container;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Hands the files that a container's user made back to this machine's. */
final class FileOwners {
  /** The owner is read in the container, since a rootless engine has its own numbers for users. */
  private static final String SCRIPT = "chown -Rh \"$(stat -c %u:%g /__w)\" \"$@\"";

  private FileOwners() {}

  /**
   * It takes a container of its own, since the job's may have the user's volumes in those folders.
   * A tool cache that the user named may be shared with others, and is left alone.
   *
   * @param run the start of a {@code run} command
   */
  static void reclaim(ContainerFolders folders, DockerCall run, String image)
      throws InterruptedException {
    boolean tools = folders.ownsToolCache() && hasForeignFiles(folders.toolCache());
    if (tools || hasForeignFiles(folders.work())) {
      run.add("--rm", "--user", "0").mount(folders.work(), "/__w");
      if (tools) {
        run.mount(folders.toolCache(), "/__t");
      }
      run.add("--entrypoint", "sh", image, "-c", SCRIPT, "sh", "/__w")
          .add(tools ? List.of("/__t") : List.of())
          .succeeds();
    }
  }

  private static boolean hasForeignFiles(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      Object owner = Files.getAttribute(folder, "unix:uid");
      for (Path file : (Iterable<Path>) files::iterator) {
        if (!Files.getAttribute(file, "unix:uid", NOFOLLOW_LINKS).equals(owner)) {
          return true;
        }
      }
      return false;
    } catch (IOException | UncheckedIOException unreadable) {
      return true;
    }
  }
}
