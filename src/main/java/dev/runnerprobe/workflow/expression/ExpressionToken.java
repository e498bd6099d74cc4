package dev.runnerprobe.workflow.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One word or sign of an expression. The last one is empty. */
public record ExpressionToken(String text, int offset) {
  /** With the flag, {@code \s} is the runner's white space, a no-break space included. */
  private static final Pattern FORM =
      Pattern.compile(
          "'(?:[^']++|'')*+'?|[!=<>]=|&&|\\|\\||[()\\[\\],*!<>]|[-+.0-9][^\\s()\\[\\],!<>=&|]*+|\\S[^\\s()\\[\\],.!<>=&|]*+",
          Pattern.UNICODE_CHARACTER_CLASS);

  private static final Pattern OUTER_SPACE =
      Pattern.compile("^\\s++|(?<!\\s)\\s++\\z", Pattern.UNICODE_CHARACTER_CLASS);

  /** The text without what the runner takes for white space at its ends. */
  public static String trim(String text) {
    return OUTER_SPACE.matcher(text).replaceAll("");
  }

  static List<ExpressionToken> split(String expression) {
    List<ExpressionToken> tokens = new ArrayList<>();
    Matcher next = FORM.matcher(expression);
    int at = 0;
    while (next.find(at)) {
      // After a value a dot takes a property; elsewhere it opens a number.
      boolean dot =
          expression.charAt(next.start()) == '.'
              && !tokens.isEmpty()
              && tokens.get(tokens.size() - 1).endsValue();
      at = dot ? next.start() + 1 : next.end();
      tokens.add(new ExpressionToken(expression.substring(next.start(), at), next.start()));
    }
    tokens.add(new ExpressionToken("", expression.length()));
    return tokens;
  }

  private boolean endsValue() {
    return "([,!<>=&|".indexOf(text.charAt(0)) < 0;
  }
}
