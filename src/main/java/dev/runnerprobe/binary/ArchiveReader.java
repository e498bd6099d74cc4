package dev.runnerprobe.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.util.Objects.requireNonNullElse;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.runnerprobe.text.ZipStreams;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.ar.ArArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;

/**
 * Reads wheels, conda packages, tar files and static archives. An ELF file has its table of
 * sections at its end, so each is copied to one temporary file; no member's name is used as a path.
 */
final class ArchiveReader {
  /** A tar file's mark is in its first block. */
  static final int START = 512;

  private static final int BUFFER = 1 << 16;

  private final ContentsCollector collector;
  private long expanded;

  /** A fault that already names the member that has it. */
  private static final class MemberException extends IOException {
    MemberException(String path, IOException cause) {
      super(path + ": " + requireNonNullElse(cause.getMessage(), "it is cut or malformed"), cause);
    }
  }

  ArchiveReader(ContentsCollector collector) {
    this.collector = collector;
  }

  static boolean matches(byte[] start) {
    return ZipStreams.isZip(start)
        || isStaticArchive(start)
        || TarArchiveInputStream.matches(start, start.length)
        || GzipCompressorInputStream.matches(start, start.length)
        || BZip2CompressorInputStream.matches(start, start.length)
        || ZstdUtils.matches(start, start.length);
  }

  static boolean isStaticArchive(byte[] start) {
    return ArArchiveInputStream.matches(start, start.length);
  }

  /** Whether a file's name is that of a wheel or a conda package. */
  static boolean isPackage(String name) {
    return name.endsWith(".whl") || name.endsWith(".conda");
  }

  /**
   * Reads a file of which {@link #matches} holds.
   *
   * @param isAlone false where the build has other files, so that its members are named after it
   */
  void read(String path, Path file, boolean isAlone) throws IOException {
    collector.addOpened(path);
    try (InputStream content = Files.newInputStream(file)) {
      BufferedInputStream buffered = new BufferedInputStream(content, BUFFER);
      if (ZipStreams.isZip(peek(buffered))) {
        zip(file, isAlone ? "" : path + "/", 1);
      } else {
        stream(path, buffered, "", 1);
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      // So the libraries report some malformed headers.
      throw new IOException("it is malformed: " + e.getMessage(), e);
    }
  }

  private void zip(Path file, String owner, int depth) throws IOException {
    ReadLimits.NESTING.check(depth);
    try (ZipFile zip = new ZipFile(file.toFile(), ISO_8859_1)) {
      ReadLimits.FILES.check(zip.size());
      expanded += zip.stream().mapToLong(ZipEntry::getSize).sum();
      ReadLimits.EXPANDED_BYTES.check(expanded);
      for (Enumeration<? extends ZipEntry> entries = zip.entries(); entries.hasMoreElements(); ) {
        ZipEntry entry = entries.nextElement();
        try (InputStream content = zip.getInputStream(entry)) {
          member(owner, entry.getName(), entry.getSize(), content, depth);
        }
      }
    } catch (ZipException e) {
      throw new IOException("it is a cut or malformed zip file: " + e.getMessage(), e);
    }
  }

  /** A tar file or a static archive, which may be compressed. */
  private void stream(String path, BufferedInputStream content, String owner, int depth)
      throws IOException {
    ReadLimits.NESTING.check(depth);
    byte[] start = peek(content);
    if (isStaticArchive(start)) {
      members(new ArArchiveInputStream(content), owner, path + "(", ")", depth);
    } else if (TarArchiveInputStream.matches(start, start.length)) {
      members(new TarArchiveInputStream(content), owner, "", "", depth);
    } else if (matches(start) && !ZipStreams.isZip(start)) {
      try (InputStream plain = expand(content, start)) {
        stream(path, new BufferedInputStream(plain, BUFFER), owner, depth + 1);
      }
    } else if (start.length < START || !new String(start, ISO_8859_1).replace("\0", "").isEmpty()) {
      // An empty tar file, as of a conda package that has only metadata, is blocks of zeros.
      throw new IOException("it is compressed, but holds no tar file");
    }
  }

  private static InputStream expand(InputStream content, byte[] start) throws IOException {
    if (ZstdUtils.matches(start, start.length)) {
      return new ZstdInputStreamNoFinalizer(content);
    }
    return BZip2CompressorInputStream.matches(start, start.length)
        ? new BZip2CompressorInputStream(content, true)
        : new GZIPInputStream(content, BUFFER);
  }

  private void members(
      ArchiveInputStream<?> archive, String owner, String before, String after, int depth)
      throws IOException {
    for (ArchiveEntry entry = archive.getNextEntry();
        entry != null;
        entry = archive.getNextEntry()) {
      expanded += entry.getSize();
      ReadLimits.EXPANDED_BYTES.check(expanded);
      member(owner, before + entry.getName() + after, entry.getSize(), archive, depth);
    }
  }

  private void member(String owner, String path, long size, InputStream content, int depth)
      throws IOException {
    collector.addName(owner + path);
    try {
      ReadLimits.MEMBER_BYTES.check(size);
      BufferedInputStream buffered =
          new BufferedInputStream(CloseShieldInputStream.wrap(content), START);
      byte[] start = peek(buffered);
      boolean atRoot = depth == 1 && !path.contains("/");
      if (PackageMetadata.isFile(path)) {
        collector.addMetadata(path, buffered);
      } else if (ContentsCollector.isBinary(start)) {
        boolean essential = ContentsCollector.isLibrary(path) || path.endsWith(")");
        withCopy(buffered, size, copy -> collector.addBinary(owner + path, copy, essential));
      } else if (atRoot && isPackage(path)) {
        collector.addOpened(owner + path);
        withCopy(buffered, size, copy -> zip(copy, owner + path + "/", depth + 1));
      } else if ((isStaticArchive(start) && path.endsWith(".a"))
          || path.matches("(?:pkg|info)-[^/]*\\.tar\\.zst")) {
        collector.addOpened(owner + path);
        stream(path, buffered, owner, isStaticArchive(start) ? depth : depth + 1);
      }
    } catch (MemberException named) {
      throw named;
    } catch (IOException e) {
      throw new MemberException(path, e);
    }
  }

  /** What to do with a member's copy. */
  private interface CopyReader {
    void read(Path copy) throws IOException;
  }

  private void withCopy(InputStream content, long size, CopyReader reader) throws IOException {
    Path copy = Files.createTempFile("runnerprobe-", ".member");
    try {
      try (OutputStream out = Files.newOutputStream(copy, TRUNCATE_EXISTING)) {
        if (IOUtils.copyLarge(content, out, 0, size + 1, new byte[BUFFER]) != size) {
          throw new IOException(
              "it is cut or malformed: its size is not the stated " + size + " bytes");
        }
      }
      reader.read(copy);
    } finally {
      Files.delete(copy);
    }
  }

  private static byte[] peek(BufferedInputStream content) throws IOException {
    content.mark(START);
    byte[] start = content.readNBytes(START);
    content.reset();
    return start;
  }
}
