package dev.runnerprobe.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.InputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;

/** Opens zip archives as GitHub writes them. */
public final class ZipStreams {
  private ZipStreams() {}

  /**
   * An artifact of {@code compression-level: 0} has stored entries that state their size after
   * their data. Names are read as Latin-1, which accepts any.
   */
  public static ZipArchiveInputStream open(InputStream zip) {
    return new ZipArchiveInputStream(zip, ISO_8859_1.name(), false, true);
  }

  public static boolean isZip(byte[] start) {
    return ZipArchiveInputStream.matches(start, start.length);
  }
}
