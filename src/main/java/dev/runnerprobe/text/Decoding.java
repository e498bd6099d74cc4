package dev.runnerprobe.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Turns bytes into text: UTF-8, or what a byte order mark says. Bad bytes become U+FFFD. */
public final class Decoding {
  private Decoding() {}

  /** Closing the reader closes {@code bytes}. */
  public static Reader reader(InputStream bytes) throws IOException {
    BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    return new InputStreamReader(in, in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : UTF_8);
  }

  public static String text(byte[] bytes) {
    try (Reader reader = reader(new ByteArrayInputStream(bytes))) {
      StringWriter text = new StringWriter();
      reader.transferTo(text);
      return text.toString();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  /**
   * Reads a whole file.
   *
   * @param name what messages call the file
   * @throws InputException if it cannot be read or is over the limit
   */
  public static String read(Path file, String name, int limitMib) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(limitMib << 20);
      if (in.read() >= 0) {
        throw new InputException(name + " is over the limit of " + limitMib + " MiB");
      }
      return text(bytes);
    } catch (IOException e) {
      throw InputException.cannot("read", name, e);
    }
  }

  /** Reads a UTF-8 resource that ships beside {@code owner}. */
  public static String resource(Class<?> owner, String name) {
    try (InputStream in = requireNonNull(owner.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
