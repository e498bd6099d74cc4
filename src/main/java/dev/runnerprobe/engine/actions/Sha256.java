package dev.runnerprobe.engine.actions;

import dev.runnerprobe.text.Digest;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;

/** SHA-256 digests of files. */
final class Sha256 {
  private Sha256() {}

  /** The digest of the files' digests, each as its 32 bytes. */
  static String ofFiles(List<Path> files) throws IOException {
    MessageDigest all = Digest.start();
    for (Path file : files) {
      Trees.stopIfInterrupted();
      MessageDigest one = Digest.start();
      try (InputStream bytes = new DigestInputStream(Files.newInputStream(file), one)) {
        bytes.transferTo(OutputStream.nullOutputStream());
      }
      all.update(one.digest());
    }
    return HexFormat.of().formatHex(all.digest());
  }
}
