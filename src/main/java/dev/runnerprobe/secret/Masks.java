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

  /** A secret this long does not appear in a name or a version by chance. */
  private static final int LONG = 16;

  /** Each form slows all masking, so a program's output may add only so many. */
  private static final int MOST_FORMS = 5000;

  private final Set<String> texts;
  private final int shortest;

  public Masks() {
    this(ConcurrentHashMap.newKeySet(), 1);
  }

  private Masks(Set<String> texts, int shortest) {
    this.texts = texts;
    this.shortest = shortest;
  }

  /**
   * A view for text that a program reads, such as a status or a version. It leaves short secrets
   * alone, since a password such as "error" or "580" must not change that text.
   */
  public Masks longOnly() {
    return new Masks(texts, LONG);
  }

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

  /** Adds the secret variables that a line of output shows, so that later lines are masked too. */
  public void addPrinted(String line) {
    for (PrintedSecret printed : PrintedSecret.in(line)) {
      if (texts.size() < MOST_FORMS && !texts.contains(printed.value())) {
        add(printed.value());
      }
    }
  }

  public String apply(String text) {
    return apply(text, text.length());
  }

  /** For lines that follow one another, so that a private key is found too. */
  public List<String> apply(List<String> lines) {
    return PrivateKeyLines.apply(lines.stream().map(this::apply).toList());
  }

  /** The text up to an index. Secrets that overlap, or that cross that index, are masked whole. */
  public String apply(String text, int end) {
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
    for (PrintedSecret printed : PrintedSecret.in(text)) {
      if (printed.value().length() >= shortest) {
        hidden.set(printed.from(), printed.to());
      }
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
