package dev.runnerprobe.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import okhttp3.ResponseBody;
import okio.Okio;
import org.apache.commons.io.IOUtils;

/** Turns bytes into text: UTF-8, or what a byte order mark says. Bad bytes become U+FFFD. */
public final class Decoding {
  private Decoding() {}

  /** Closing the reader closes {@code bytes}. */
  public static Reader reader(InputStream bytes) {
    return ResponseBody.create(Okio.buffer(Okio.source(bytes)), null, -1).charStream();
  }

  public static String text(byte[] bytes) {
    try {
      return ResponseBody.create(bytes, null).string();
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
    try {
      return IOUtils.toString(owner.getResource(name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
