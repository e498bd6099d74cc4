package dev.runnerprobe.engine.container;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Stream;

/** Hands the files that root made in a container back to the user. */
final class FileOwners {
  /** The owner is read in the container, since a rootless engine has its own numbers for users. */
  private static final String SCRIPT =
      "o=$(stat -c %u:%g /__w) && for d in /__w /__t; do"
          + " find $d -xdev -user 0 -exec chown -h $o {} + || chown -Rh $o $d; done";

  private FileOwners() {}

  /**
   * @param asRoot runs a script in a container that has a job's mounts
   */
  static void reclaim(ContainerFolders folders, Function<String, DockerCall> asRoot)
      throws InterruptedException {
    if (hasForeignFiles(folders.work()) || hasForeignFiles(folders.toolCache())) {
      asRoot.apply(SCRIPT).succeeds();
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
