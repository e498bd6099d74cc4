package dev.runnerprobe.secret;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The secrets that one command knows of, and the masking of text by them and by each {@link
 * SecretFormat}. Several threads may use it. Mask text before cutting or escaping it, since half a
 * secret is not found.
 */
public final class Masks {
  static final String MASK = "***";

  /** A secret this long does not stand in a name or a version by chance. */
  private static final int LONG = 16;

  private final Set<String> texts = ConcurrentHashMap.newKeySet();

  public void add(String secret) {
    texts.addAll(Encodings.of(secret));
  }

  /** Adds the value of each variable that is named like a secret. */
  public void addVariables(Map<String, String> variables) {
    variables.forEach(
        (name, value) -> {
          if (SecretNames.holdsSecret(name, value)) {
            add(value);
          }
        });
  }

  public String apply(String text) {
    return apply(text, text.length());
  }

  /** The text up to an index. Secrets that overlap, or that cross that index, are masked whole. */
  public String apply(String text, int end) {
    return mask(text, end, 1);
  }

  /** For lines that follow one another, so that a private key is found too. */
  public List<String> apply(List<String> lines) {
    return PrivateKeyLines.apply(lines.stream().map(this::apply).toList());
  }

  /**
   * For text that a program reads, such as a status or a version. A password such as "error" or
   * "580" must not change that.
   */
  public String applyLongOnly(String text) {
    return mask(text, text.length(), LONG);
  }

  private String mask(String text, int end, int shortest) {
    BitSet hidden = new BitSet(0);
    for (String secret : texts) {
      int at = secret.length() < shortest ? -1 : text.indexOf(secret);
      for (; at >= 0 && at < end; at = text.indexOf(secret, at + 1)) {
        hidden.set(at, at + secret.length());
      }
    }
    for (SecretFormat format : SecretFormat.ALL) {
      format.mark(text, hidden);
    }
    if (hidden.isEmpty()) {
      return text.substring(0, end);
    }
    StringBuilder shown = new StringBuilder();
    int at = 0;
    for (int from = hidden.nextSetBit(0); from >= 0 && from < end; from = hidden.nextSetBit(at)) {
      shown.append(text, at, from).append(MASK);
      at = hidden.nextClearBit(from);
    }
    return shown.append(text, Math.min(at, end), end).toString();
  }
}
