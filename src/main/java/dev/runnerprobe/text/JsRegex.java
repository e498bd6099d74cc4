package dev.runnerprobe.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rewrites a JavaScript regular expression with no flags, so that Java and RE2 read it alike. */
public final class JsRegex {
  private static final String SPACES =
      "\\t-\\r \\x{a0}\\x{1680}\\x{2000}-\\x{200a}\\x{2028}\\x{2029}\\x{202f}\\x{205f}\\x{3000}\\x{feff}";
  private static final String ALL = "\\x{0}-\\x{10ffff}";
  private static final Pattern COUNT = Pattern.compile("\\{\\d+(?:,\\d*)?\\}");
  private static final Pattern NAME = Pattern.compile("<([\\w$]+)>");
  private static final Pattern CODE =
      Pattern.compile("x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|c([A-Za-z])|(0[0-7]{0,2})");

  private final String source;
  private final StringBuilder out = new StringBuilder();
  private final List<String> groups = new ArrayList<>();
  private int at;

  private JsRegex(String source) {
    this.source = source;
  }

  public static String toJava(String source) {
    JsRegex regex = new JsRegex(source);
    while (regex.at < source.length()) {
      regex.term();
    }
    return regex.out.toString();
  }

  private void term() {
    Matcher count = next(COUNT);
    if (count != null) {
      out.append(count.group());
      return;
    }
    char c = source.charAt(at++);
    switch (c) {
      case '\\' -> out.append(escape(false));
      case '[' -> characterClass();
      case '(' -> group();
      case '.' -> out.append("[^\\n\\r\\x{2028}\\x{2029}]");
      case '$' -> out.append("\\z");
      case '{', '}', ']' -> out.append('\\').append(c);
      default -> out.append(c);
    }
  }

  /** Java allows fewer names than JavaScript, so named groups go by number. */
  private void group() {
    out.append('(');
    if (!skip("?")) {
      groups.add("");
      return;
    }
    Matcher name = next(NAME);
    if (name == null) {
      out.append('?');
    } else {
      groups.add(name.group(1));
    }
  }

  private void characterClass() {
    boolean negated = skip("^");
    if (skip("]")) {
      out.append(negated ? "[" : "[^").append(ALL).append(']');
      return;
    }
    out.append(negated ? "[^" : "[");
    while (at < source.length() && source.charAt(at) != ']') {
      boolean set = isAtSet();
      out.append(member());
      if (source.startsWith("-", at) && at + 1 < source.length() && source.charAt(at + 1) != ']') {
        at++;
        // Beside a set such as \w, a hyphen is itself.
        out.append(set || isAtSet() ? "\\-" : "-").append(member());
      }
    }
    out.append(skip("]") ? "]" : "");
  }

  private boolean isAtSet() {
    return source.startsWith("\\", at)
        && at + 1 < source.length()
        && "dDwWsS".indexOf(source.charAt(at + 1)) >= 0;
  }

  private String member() {
    char c = source.charAt(at++);
    return c == '\\' ? escape(true) : literal(c);
  }

  private String escape(boolean inClass) {
    Matcher code = next(CODE);
    if (code != null) {
      return "\\x{" + Integer.toHexString(value(code)) + "}";
    }
    if (at == source.length()) {
      return "\\";
    }
    char c = source.charAt(at++);
    return switch (c) {
      case 'd', 'D', 'w', 'W', 't', 'n', 'r', 'f' -> "\\" + c;
      case 's' -> inClass ? SPACES : "[" + SPACES + "]";
      case 'S' -> inClass ? "\\S" : "[^" + SPACES + "]";
      case 'v' -> "\\x{b}";
      case 'b' -> inClass ? "\\x{8}" : "\\b";
      case 'B' -> inClass ? "B" : "\\B";
      case 'k' -> inClass || groups.stream().allMatch(String::isEmpty) ? "k" : namedReference();
      default -> c >= '1' && c <= '9' && !inClass ? "\\" + c : literal(c);
    };
  }

  private String namedReference() {
    Matcher name = next(NAME);
    int number = name == null ? 0 : groups.indexOf(name.group(1)) + 1;
    return number == 0 ? "\\k" : "(?:\\" + number + ")";
  }

  private static int value(Matcher code) {
    if (code.group(3) != null) {
      return code.group(3).charAt(0) % 32;
    }
    return code.group(4) != null
        ? Integer.parseInt(code.group(4), 8)
        : Integer.parseInt(code.group().substring(1), 16);
  }

  private static String literal(char c) {
    return c < 0x80 && !Character.isLetterOrDigit(c)
        ? "\\x{" + Integer.toHexString(c) + "}"
        : String.valueOf(c);
  }

  private boolean skip(String text) {
    boolean found = source.startsWith(text, at);
    at += found ? text.length() : 0;
    return found;
  }

  private @Nullable Matcher next(Pattern pattern) {
    Matcher matcher = pattern.matcher(source).region(at, source.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    at = matcher.end();
    return matcher;
  }
}
