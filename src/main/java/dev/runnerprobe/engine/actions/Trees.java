package dev.runnerprobe.engine.actions;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.attribute.PosixFilePermission.OWNER_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Copies and removes folders, and never follows a link under them. */
public final class Trees {
  private Trees() {}

  static void stopIfInterrupted() throws InterruptedIOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("the step was ended");
    }
  }

  /** In byte order. */
  static List<Path> children(Path folder) throws IOException {
    try (Stream<Path> children = Files.list(folder)) {
      return children.sorted().toList();
    } catch (UncheckedIOException error) {
      throw error.getCause();
    }
  }

  /**
   * Lays a file, link or folder over the target as tar would, with modes and times. Sockets and
   * pipes are left out.
   *
   * @return the bytes of the files
   */
  static long copy(Path from, Path to) throws IOException {
    return copy(from, to, (source, target) -> {});
  }

  /** Is told of each file or link that a copy is about to replace. */
  interface Replacing {
    void before(Path source, Path target) throws IOException;
  }

  static long copy(Path from, Path to, Replacing replacing) throws IOException {
    stopIfInterrupted();
    PosixFileAttributes source =
        Files.readAttributes(from, PosixFileAttributes.class, NOFOLLOW_LINKS);
    if (source.isOther()) {
      return 0;
    }
    if (Files.exists(to, NOFOLLOW_LINKS) && !Files.isDirectory(to, NOFOLLOW_LINKS)) {
      replacing.before(from, to);
    }
    if (!source.isDirectory()) {
      replace(from, to);
      return source.size();
    }
    makeFolder(to);
    long bytes = 0;
    for (Path child : children(from)) {
      bytes += copy(child, to.resolve(child.getFileName()), replacing);
    }
    Files.setPosixFilePermissions(to, source.permissions());
    Files.setLastModifiedTime(to, source.lastModifiedTime());
    return bytes;
  }

  /** Jobs share a home, so another may be using the file: it is never missing or half written. */
  private static void replace(Path from, Path to) throws IOException {
    if (Files.isDirectory(to, NOFOLLOW_LINKS)) {
      Files.delete(to);
    }
    Path draft = to.resolveSibling(".runnerprobe-" + UUID.randomUUID());
    try {
      Files.copy(from, draft, NOFOLLOW_LINKS, StandardCopyOption.COPY_ATTRIBUTES);
      Files.move(draft, to, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Leaves a real folder that can be written to, in place of any file or link. */
  static void makeFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder, NOFOLLOW_LINKS)) {
      Files.deleteIfExists(folder);
      Files.createDirectories(folder);
    }
    // Go's module cache, for one, has folders that are read-only.
    Set<PosixFilePermission> mode = new HashSet<>(Files.getPosixFilePermissions(folder));
    if (mode.addAll(Set.of(OWNER_READ, OWNER_WRITE, OWNER_EXECUTE))) {
      Files.setPosixFilePermissions(folder, mode);
    }
  }

  /** Makes real folders from the root down to the path's parent. */
  static void makeParents(Path root, Path path) throws IOException {
    for (int depth = root.getNameCount() + 1; depth < path.getNameCount(); depth++) {
      makeFolder(path.getRoot().resolve(path.subpath(0, depth)));
    }
  }

  /** Read-only folders go too. */
  public static void delete(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      empty(path);
    }
    Files.deleteIfExists(path);
  }

  static void empty(Path folder) throws IOException {
    makeFolder(folder);
    for (Path child : children(folder)) {
      delete(child);
    }
  }

  /** Where a path leads once its links are followed. It need not exist. */
  static Path real(Path path) throws IOException {
    Path parent = path.getParent();
    return Files.exists(path) || parent == null
        ? path.toRealPath()
        : real(parent).resolve(path.getFileName());
  }
}
