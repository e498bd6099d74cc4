package dev.runnerprobe.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Tells someone who mistyped a word what they may have meant. */
public final class Spelling {
  private static final Pattern INVISIBLE =
      Pattern.compile("[\\p{Cf}\\p{Cc}\\p{Z}\\ufe00-\\ufe0f&&[^ \\t\\r\\n]]");

  private Spelling() {}

  /** A clause that names the first character that cannot be seen; empty if there is none. */
  public static String invisible(String typed) {
    Matcher found = INVISIBLE.matcher(typed);
    if (!found.find()) {
      return "";
    }
    int character = typed.codePointAt(found.start());
    return "; it holds the invisible character U+%04X (%s), so type it again"
        .formatted(character, Character.getName(character));
  }

  /** The rest of a sentence: the nearest word if one is near, then all that are allowed. */
  public static String choices(String typed, Collection<String> allowed) {
    return hint(typed, allowed) + " Allowed: " + String.join(", ", allowed);
  }

  /** The rest of a sentence, where the allowed words are too many to list. */
  public static String hint(String typed, Collection<String> allowed) {
    String invisible = invisible(typed);
    if (!invisible.isEmpty()) {
      return invisible + ".";
    }
    String word = typed.toLowerCase(Locale.ROOT);
    return allowed.stream()
        .filter(choice -> Math.abs(choice.length() - word.length()) <= choice.length())
        .min(Comparator.comparingInt(choice -> distance(word, choice)))
        .filter(choice -> distance(word, choice) <= Math.max(2, choice.length() / 3))
        .map(choice -> "; did you mean \"" + choice + "\"?")
        .orElse(".");
  }

  private static int distance(String a, String b) {
    return LevenshteinDistance.getDefaultInstance().apply(a, b);
  }
}
