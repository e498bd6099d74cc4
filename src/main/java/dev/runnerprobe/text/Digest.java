package dev.runnerprobe.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Checksums of text. */
public final class Digest {
  private Digest() {}

  /** In lower-case hex. */
  public static String sha256(String text) {
    return HexFormat.of().formatHex(start().digest(text.getBytes(UTF_8)));
  }

  /** A new SHA-256 digest. */
  public static MessageDigest start() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
