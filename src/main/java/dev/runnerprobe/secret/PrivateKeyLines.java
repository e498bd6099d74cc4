package dev.runnerprobe.secret;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Masks the body of a PEM private key, in text that is read line by line. */
public final class PrivateKeyLines {
  private static final Pattern BODY = Pattern.compile("[A-Za-z0-9+/=]{16,}");

  private boolean inKey;

  /** The next line, masked if it is part of a key. */
  public String apply(String line) {
    if (!inKey && !line.contains("PRIVATE KEY")) {
      return line;
    }
    String masked = BODY.matcher(line).replaceAll(Masks.MASK);
    inKey =
        line.lastIndexOf("-----END") < line.lastIndexOf("-----BEGIN")
            || (inKey && !line.contains("-----END") && !masked.equals(line));
    return masked;
  }

  /** The lines may start within a key, as the last lines of a log do. */
  static List<String> apply(List<String> lines) {
    PrivateKeyLines reader = new PrivateKeyLines();
    List<String> masked = new ArrayList<>();
    for (String line : lines) {
      if (!reader.inKey && line.contains("-----END") && line.contains("PRIVATE KEY")) {
        masked.replaceAll(earlier -> BODY.matcher(earlier).matches() ? Masks.MASK : earlier);
      }
      masked.add(reader.apply(line));
    }
    return masked;
  }
}
