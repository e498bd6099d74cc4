package dev.runnerprobe.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.runnerprobe.workflow.Value;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The texts that must not be shown: each secret, its lines, and its usual encodings. */
final class Masks {
  /** Less of a secret than this, in base64, would match by chance. */
  private static final int SHORTEST_ENCODED = 6;

  private final Set<String> texts = new HashSet<>();

  Masks copy() {
    Masks copy = new Masks();
    copy.texts.addAll(texts);
    return copy;
  }

  void add(String secret) {
    if (secret.isBlank()) {
      return;
    }
    texts.add(secret);
    secret.lines().map(String::strip).filter(line -> !line.isEmpty()).forEach(texts::add);
    String json = Value.of(secret).toJson();
    texts.add(json.substring(1, json.length() - 1));
    // As "set -x" quotes it, as a command line does, and as an expression does.
    texts.add(secret.replace("'", "'\\''"));
    texts.add(secret.replace("\"", "\\\""));
    texts.add(secret.replace("'", "''"));
    texts.add(URLEncoder.encode(secret, UTF_8).replace("+", "%20"));
    texts.add(
        secret
            .replace("&", "&amp;")
            .replace("<", "&lt;")
            .replace(">", "&gt;")
            .replace("\"", "&quot;")
            .replace("'", "&apos;"));
    addBase64(secret.getBytes(UTF_8));
    addBase64((secret + "\n").getBytes(UTF_8));
  }

  /**
   * Within a longer text, base64 may start at any of three places, and unless the text ends with
   * the secret, only whole triples keep their form.
   */
  private void addBase64(byte[] bytes) {
    Base64.Encoder encoder = Base64.getEncoder();
    texts.add(encoder.encodeToString(bytes));
    for (int from = 0; from < 3 && bytes.length - from >= SHORTEST_ENCODED; from++) {
      for (int to : List.of(bytes.length, bytes.length - (bytes.length - from) % 3)) {
        texts.add(encoder.encodeToString(Arrays.copyOfRange(bytes, from, to)));
      }
    }
  }

  boolean foundIn(String text) {
    return texts.stream().anyMatch(text::contains);
  }

  String apply(String text) {
    return apply(text, text.length());
  }

  /** The text up to an index. Secrets that overlap, or that cross that index, are hidden whole. */
  String apply(String text, int end) {
    BitSet hidden = null;
    for (String secret : texts) {
      for (int at = text.indexOf(secret); at >= 0 && at < end; at = text.indexOf(secret, at + 1)) {
        hidden = hidden == null ? new BitSet() : hidden;
        hidden.set(at, at + secret.length());
      }
    }
    if (hidden == null) {
      return text.substring(0, end);
    }
    StringBuilder shown = new StringBuilder();
    int at = 0;
    for (int from = hidden.nextSetBit(0); from >= 0; from = hidden.nextSetBit(at)) {
      shown.append(text, at, from).append("***");
      at = hidden.nextClearBit(from);
    }
    return shown.append(text, Math.min(at, end), end).toString();
  }

  Map<String, String> apply(Map<String, String> values) {
    Map<String, String> shown = new LinkedHashMap<>();
    values.forEach((key, value) -> shown.put(apply(key), apply(value)));
    return shown;
  }
}
