package dev.runnerprobe.engine.actions;

import static java.util.stream.Collectors.joining;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** One name of a pattern: {@code *}, {@code ?} and {@code [a-z]}, with a backslash as escape. */
final class Wildcard {
  private static final Pattern SET = Pattern.compile("^\\[([!^]?)(\\]?(?:\\\\.|[^\\]\\\\])*)\\]");

  private final @Nullable String literal;
  private final Pattern regex;

  private Wildcard(@Nullable String literal, String regex) {
    this.literal = literal;
    this.regex = Pattern.compile(regex, Pattern.DOTALL);
  }

  static Wildcard exactly(String name) {
    return new Wildcard(name, Pattern.quote(name));
  }

  static Wildcard of(String text) {
    StringBuilder regex = new StringBuilder();
    StringBuilder plain = new StringBuilder();
    boolean wild = false;
    int at = 0;
    while (at < text.length()) {
      char next = text.charAt(at);
      var set = SET.matcher(text.substring(at));
      if (next == '*' || next == '?') {
        regex.append(next == '*' ? ".*" : ".");
        wild = true;
        at++;
      } else if (next == '[' && set.find() && !set.group(2).isEmpty()) {
        regex.append(characterClass(!set.group(1).isEmpty(), set.group(2)));
        wild |= set.end() > 3;
        plain.append(set.group(2));
        at += set.end();
      } else {
        at += next == '\\' && at + 1 < text.length() ? 1 : 0;
        String character = Character.toString(text.codePointAt(at));
        regex.append(Pattern.quote(character));
        plain.append(character);
        at += character.length();
      }
    }
    try {
      return new Wildcard(wild ? null : plain.toString(), regex.toString());
    } catch (PatternSyntaxException backwardsRange) {
      return exactly(text);
    }
  }

  private static String characterClass(boolean negated, String members) {
    return members
        .replaceAll("\\\\(.)", "$1")
        .codePoints()
        .mapToObj(point -> point == '-' ? "-" : "\\x{" + Integer.toHexString(point) + "}")
        .collect(joining("", negated ? "[^" : "[", "]"));
  }

  /** The only name that matches, or null where several can. */
  @Nullable String literal() {
    return literal;
  }

  boolean matches(String name) {
    return literal == null ? regex.matches(name) : literal.equals(name);
  }
}
