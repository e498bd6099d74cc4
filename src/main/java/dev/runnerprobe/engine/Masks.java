package dev.runnerprobe.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.runnerprobe.workflow.Value;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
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
    texts.add(URLEncoder.encode(secret, UTF_8).replace("+", "%20"));
    texts.add(
        secret
            .replace("&", "&amp;")
            .replace("<", "&lt;")
            .replace(">", "&gt;")
            .replace("\"", "&quot;")
            .replace("'", "&apos;"));
    byte[] bytes = secret.getBytes(UTF_8);
    texts.add(Base64.getEncoder().encodeToString(bytes));
    // Within a longer text, base64 may start at any of three places, and only whole triples keep
    // their form.
    for (int from = 0; from < 3 && bytes.length - from >= SHORTEST_ENCODED; from++) {
      texts.add(
          Base64.getEncoder()
              .encodeToString(
                  Arrays.copyOfRange(bytes, from, bytes.length - (bytes.length - from) % 3)));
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
