package dev.runnerprobe.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The forms in which programs usually print a secret. */
public final class Encodings {
  /** Less of a secret than this, in base64, would match by chance. */
  private static final int SHORTEST_ENCODED = 6;

  private Encodings() {}

  /** The secret itself, its lines, and its quoted and encoded forms. None for a blank one. */
  public static Set<String> of(String secret) {
    Set<String> forms = new HashSet<>();
    if (secret.isBlank()) {
      return forms;
    }
    forms.add(secret);
    forms.add(secret.strip());
    // A line such as "}" in a file of credentials gives nothing away.
    secret
        .lines()
        .map(String::strip)
        .filter(line -> line.chars().anyMatch(Character::isLetterOrDigit))
        .forEach(forms::add);
    forms.add(new String(JsonStringEncoder.getInstance().quoteAsString(secret)));
    // As "set -x" quotes it, as a command line does, and as an expression does.
    forms.add(secret.replace("'", "'\\''"));
    forms.add(secret.replace("\"", "\\\""));
    forms.add(secret.replace("'", "''"));
    // As a form, a query and a path encode it.
    String encoded = URLEncoder.encode(secret, UTF_8);
    forms.add(encoded);
    forms.add(encoded.replace("+", "%20"));
    forms.add(
        encoded.replace("+", "%20").replace("%2F", "/").replace("*", "%2A").replace("%7E", "~"));
    forms.add(
        secret
            .replace("&", "&amp;")
            .replace("<", "&lt;")
            .replace(">", "&gt;")
            .replace("\"", "&quot;")
            .replace("'", "&apos;"));
    addBase64(secret.getBytes(UTF_8), forms);
    addBase64((secret + "\n").getBytes(UTF_8), forms);
    return forms;
  }

  /**
   * Within a longer text, base64 may start at any of three places, and unless the text ends with
   * the secret, only whole triples keep their form.
   */
  private static void addBase64(byte[] bytes, Set<String> forms) {
    Base64.Encoder encoder = Base64.getEncoder();
    forms.add(encoder.encodeToString(bytes));
    for (int from = 0; from < 3 && bytes.length - from >= SHORTEST_ENCODED; from++) {
      for (int to : List.of(bytes.length, bytes.length - (bytes.length - from) % 3)) {
        forms.add(encoder.encodeToString(Arrays.copyOfRange(bytes, from, to)));
      }
    }
  }
}
