package dev.runnerprobe.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The one way that a user's file is written. A reader finds the old text or the new, whole, even
 * after a full disk or a kill: the text goes to a new file, which then takes the old one's place.
 *
 * @param created told of each file and folder that did not exist before
 */
public record OutputFile(Path path, Consumer<Path> created) {
  private static final int MOST_LINKS = 40;

  /** Folders whose links represent open descriptors, as {@code /dev/stdout} leads to. */
  private static final Pattern DESCRIPTORS = Pattern.compile("/proc/.*/fd|/dev/fd");

  /** Makes the folders that are missing, follows links, and keeps a file's mode and owner. */
  public void write(String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    Path file = target();
    if (file == null) {
      Files.write(path, bytes, StandardOpenOption.APPEND);
    } else if (!Files.exists(file)) {
      replace(file, bytes);
      created.accept(file);
    } else if (!Files.isWritable(file)) {
      throw new AccessDeniedException(path.toString());
    } else if (canReplace(file)) {
      replace(file, bytes);
    } else {
      overwrite(file, bytes);
    }
  }

  /**
   * The file at the end of the links, with its folder made; null for a device, a pipe or a
   * descriptor.
   */
  @Nullable Path target() throws IOException {
    Path file = path.toAbsolutePath();
    for (int links = 0; links < MOST_LINKS; links++) {
      Path parent = requireNonNull(file.getParent());
      createFolders(parent);
      Path folder = parent.toRealPath();
      file = folder.resolve(file.getFileName());
      if (DESCRIPTORS.matcher(folder.toString()).matches()) {
        return null;
      }
      if (!Files.isSymbolicLink(file)) {
        return Files.exists(file) && !Files.isRegularFile(file) ? null : file;
      }
      file = folder.resolve(Files.readSymbolicLink(file));
    }
    throw new FileSystemException(path.toString(), null, "too many levels of links");
  }

  private void createFolders(Path folder) throws IOException {
    if (Files.isDirectory(folder)) {
      return;
    }
    if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      throw new FileSystemException(path.toString(), null, folder + " is not a folder");
    }
    createFolders(requireNonNull(folder.getParent()));
    created.accept(Files.createDirectories(folder));
  }

  /** False in a folder that is closed to us, and for a file that a container has mounted alone. */
  private static boolean canReplace(Path file) throws IOException {
    Path folder = requireNonNull(file.getParent());
    return Files.isWritable(folder) && Files.getFileStore(file).equals(Files.getFileStore(folder));
  }

  private static void replace(Path file, byte[] bytes) throws IOException {
    Path draft =
        file.resolveSibling(
            ".runnerprobe-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
    try {
      try (FileChannel channel =
          FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        copyAttributes(file, draft);
        writeAt(channel, 0, bytes);
        channel.force(true);
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static void copyAttributes(Path file, Path draft) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
    if (view == null || !Files.exists(file)) {
      return;
    }
    PosixFileAttributes old = Files.readAttributes(file, PosixFileAttributes.class);
    try {
      view.setPermissions(old.permissions());
      view.setGroup(old.group());
      view.setOwner(old.owner());
    } catch (FileSystemException notAllowed) {
      // Only root may give a file away, and some file systems have no modes.
    }
  }

  /** The file grows first, so that a full disk is met before any old text is lost. */
  private static void overwrite(Path file, byte[] bytes) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      long size = channel.size();
      try {
        writeAt(channel, size, new byte[(int) Math.max(0, bytes.length - size)]);
      } catch (IOException e) {
        channel.truncate(size);
        throw e;
      }
      writeAt(channel, 0, bytes);
      channel.truncate(bytes.length);
    }
  }

  private static void writeAt(FileChannel channel, long position, byte[] bytes) throws IOException {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    while (buffer.hasRemaining()) {
      channel.write(buffer, position + buffer.position());
    }
  }
}
