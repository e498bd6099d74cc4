package dev.runnerprobe.engine.actions;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** SHA-256 digests. */
final class Sha256 {
  private Sha256() {}

  static String ofText(String text) {
    return HexFormat.of().formatHex(start().digest(text.getBytes(UTF_8)));
  }

  /** The digest of the files' digests, each as its 32 bytes. */
  static String ofFiles(List<Path> files) throws IOException {
    MessageDigest all = start();
    for (Path file : files) {
      Trees.stopIfInterrupted();
      MessageDigest one = start();
      try (InputStream bytes = new DigestInputStream(Files.newInputStream(file), one)) {
        bytes.transferTo(OutputStream.nullOutputStream());
      }
      all.update(one.digest());
    }
    return HexFormat.of().formatHex(all.digest());
  }

  private static MessageDigest start() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException inEveryJdk) {
      throw new IllegalStateException(inEveryJdk);
    }
  }
}
