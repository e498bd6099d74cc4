package dev.runnerprobe.text;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Streams a log as the lines that programs printed: without colours, the prefixes that a CI system
 * or a quote adds, or the script that Actions echoes before it runs a step.
 */
public final class Logs {
  /** A table of 16 GPUs joined into one line has 10,000 characters, and its XML 700,000. */
  static final int LINE_LIMIT = 8_000_000;

  static final int UNPACKED_LIMIT_MIB = 1024;
  static final int ENTRY_LIMIT = 20_000;

  /** Takes the lines. */
  public interface Sink {
    void line(Line line);

    /** Follows the last line of each text; a zip holds several. */
    void end();
  }

  private Logs() {}

  /**
   * Reads plain text, gzip, or each file of a zip. It does not close {@code bytes}.
   *
   * @param name what messages call the input
   * @throws InputException if it cannot be read or is over a limit
   */
  public static void read(String name, InputStream bytes, Sink sink) {
    read(name, bytes, sink, UNPACKED_LIMIT_MIB);
  }

  static void read(String name, InputStream bytes, Sink sink, int limitMib) {
    try {
      InputStream in = new BufferedInputStream(CloseShieldInputStream.wrap(bytes), 1 << 16);
      in.mark(4);
      String magic = HexFormat.of().formatHex(in.readNBytes(4));
      in.reset();
      if (magic.equals("504b0304")) {
        unzip(name, in, sink, limitMib);
      } else if (magic.startsWith("1f8b08")) {
        try (InputStream gzip = new GZIPInputStream(in, 1 << 16)) {
          split(name, Decoding.reader(limited(name, gzip, limitMib)), sink);
        }
      } else {
        split(name, Decoding.reader(in), sink);
      }
    } catch (EOFException e) {
      throw new InputException(name + " is an archive that is cut short; download it again", e);
    } catch (IOException e) {
      throw InputException.cannot("read", name, e);
    }
  }

  /** Like the other {@code read}, for text that is in memory. */
  public static void read(String name, String text, Sink sink) {
    try {
      split(name, new StringReader(text), sink);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private static void unzip(String name, InputStream in, Sink sink, int limitMib)
      throws IOException {
    // Latin-1 accepts any file name; entries that say they are UTF-8 are still read as that.
    try (ZipInputStream zip =
        new ZipInputStream(in, java.nio.charset.StandardCharsets.ISO_8859_1)) {
      InputStream unpacked = limited(name, zip, limitMib);
      int count = 0;
      for (ZipEntry entry = next(zip); entry != null; entry = next(zip)) {
        if (++count > ENTRY_LIMIT) {
          throw new InputException(
              name + " has more than the limit of " + ENTRY_LIMIT + " files; give one job's log");
        }
        if (entry.getSize() > (long) limitMib << 20) {
          throw tooLarge(name, limitMib);
        }
        split(name, Decoding.reader(unpacked), sink);
      }
    }
  }

  private static @Nullable ZipEntry next(ZipInputStream zip) throws IOException {
    try {
      return zip.getNextEntry();
    } catch (IllegalArgumentException e) {
      throw new IOException("a file name in the zip is damaged", e);
    }
  }

  private static InputStream limited(String name, InputStream in, int limitMib) throws IOException {
    return BoundedInputStream.builder()
        .setInputStream(in)
        .setMaxCount(((long) limitMib << 20) + 1)
        .setOnMaxCount(
            (max, count) -> {
              throw tooLarge(name, limitMib);
            })
        .get();
  }

  private static InputException tooLarge(String name, int limitMib) {
    return new InputException(
        name
            + " unpacks to more than the limit of "
            + limitMib
            + " MiB; unpack it and give the log");
  }

  private static void split(String name, Reader reader, Sink sink) throws IOException {
    ScriptEcho echo = new ScriptEcho(sink::line);
    LinePrefix prefix = new LinePrefix();
    char[] buffer = new char[1 << 14];
    StringBuilder rest = new StringBuilder();
    boolean plain = true;
    for (int size = reader.read(buffer); size >= 0; size = reader.read(buffer)) {
      int start = 0;
      for (int i = 0; i < size; i++) {
        char c = buffer[i];
        if (c >= ' ' && c < 0x7f && c != '[') {
          continue;
        }
        if (c == '\n' || c == '\r') {
          String text = new String(buffer, start, i - start);
          if (!rest.isEmpty()) {
            text = within(name, rest.append(text)).toString();
            rest.setLength(0);
          }
          clean(new Line(text, false), plain, prefix, echo);
          start = i + 1;
          plain = true;
        } else {
          plain = false;
        }
      }
      within(name, rest.append(buffer, start, size - start));
    }
    clean(new Line(rest.toString(), true), plain, prefix, echo);
    echo.end();
    sink.end();
  }

  private static StringBuilder within(String name, StringBuilder line) {
    if (line.length() > LINE_LIMIT) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "%s has a line over the limit of %,d characters; give a text log, or remove that line",
              name,
              LINE_LIMIT));
    }
    return line;
  }

  private static void clean(Line line, boolean plain, LinePrefix prefix, ScriptEcho echo) {
    String text = prefix.strip(plain ? line.text() : Controls.strip(line.text()));
    if (!text.isBlank()) {
      echo.line(line.with(text), !plain && ScriptEcho.hasScriptColour(line.text()));
    }
  }
}
