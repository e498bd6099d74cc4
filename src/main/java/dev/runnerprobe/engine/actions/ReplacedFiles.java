package dev.runnerprobe.engine.actions;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;

/**
 * Keeps a copy of each of the user's files that restoring a cache would change. A job's {@code ~}
 * is the real home, so a cached {@code ~/.m2} may be older than the one that the user works with.
 */
final class ReplacedFiles implements Trees.Replacing {
  private final Path folder;
  private int count;

  /** The copies go into a new folder beside the store. */
  ReplacedFiles(CacheStore store) {
    this.folder =
        store
            .folder()
            .resolveSibling("replaced")
            .resolve(Instant.now().toString().replace(':', '-'));
  }

  @Override
  public void before(Path source, Path target) throws IOException {
    if (!isSame(source, target)) {
      Path copy = folder.resolve(target.subpath(0, target.getNameCount()));
      Files.createDirectories(
          requireNonNull(copy.getParent()),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      Trees.copy(target, copy);
      count++;
    }
  }

  void report(ActionCall call) {
    if (count > 0) {
      call.warn()
          .accept(
              "The cache replaced "
                  + count
                  + " of your own files; copies of them are in "
                  + folder);
    }
  }

  private static boolean isSame(Path source, Path target) throws IOException {
    if (Files.isSymbolicLink(source) && Files.isSymbolicLink(target)) {
      return Files.readSymbolicLink(source).equals(Files.readSymbolicLink(target));
    }
    return Files.isRegularFile(source, LinkOption.NOFOLLOW_LINKS)
        && Files.isRegularFile(target, LinkOption.NOFOLLOW_LINKS)
        && Files.mismatch(source, target) < 0;
  }
}
