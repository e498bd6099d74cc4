package dev.runnerprobe.text;

/** Removes what a terminal would not show. */
final class Controls {
  private static final char ESCAPE = 0x1b;
  private static final char BELL = 0x07;

  /** What editors and web pages show in place of the escape character. */
  private static final String ESCAPE_STAND_INS = "\ufffd\u241b\u2190";

  private static final String INVISIBLE = "\u007f\u200b\u200e\u200f\u2060\ufeff";
  private static final int LONGEST_SEQUENCE = 200;

  private Controls() {}

  /** Tabs stay, and other kinds of space become plain ones. */
  static String strip(String text) {
    StringBuilder out = new StringBuilder(text.length());
    int i = 0;
    while (i < text.length()) {
      char c = text.charAt(i);
      int end = c == ESCAPE ? sequenceEnd(text, i) : c == '[' ? colourEnd(text, i) : i;
      if (end > i) {
        if (c == '[') {
          dropStandIn(out);
        }
        i = end;
        continue;
      }
      if (c < 0x7f ? c >= ' ' || c == '\t' : INVISIBLE.indexOf(c) < 0) {
        out.append(c > 0x7f && Character.isSpaceChar(c) ? ' ' : c);
      }
      i++;
    }
    return out.toString();
  }

  private static int sequenceEnd(String text, int start) {
    int limit = Math.min(text.length(), start + LONGEST_SEQUENCE);
    char kind = start + 1 < limit ? text.charAt(start + 1) : ' ';
    if (kind == '(') {
      return Math.min(start + 3, limit);
    }
    for (int i = start + 2; i < limit && "[]_".indexOf(kind) >= 0; i++) {
      char c = text.charAt(i);
      if (kind == '[' ? c >= '@' : c == BELL || (c == '\\' && text.charAt(i - 1) == ESCAPE)) {
        return i + 1;
      }
    }
    return start + 1;
  }

  /** A colour code that lost its escape character in a paste, such as {@code [36;1m}. */
  private static int colourEnd(String text, int start) {
    int i = start + 1;
    while (i < text.length() && (text.charAt(i) == ';' || Character.isDigit(text.charAt(i)))) {
      i++;
    }
    boolean colour = i > start + 1 && text.startsWith("m", i);
    // Not a duration, such as [5ms] or [1m30s].
    return colour && !text.startsWith("ms]", i) && !text.startsWith("m]", i) ? i + 1 : start;
  }

  private static void dropStandIn(StringBuilder out) {
    int size = out.length();
    if (size > 1 && out.charAt(size - 2) == '^' && out.charAt(size - 1) == '[') {
      out.setLength(size - 2);
    } else if (size > 0 && ESCAPE_STAND_INS.indexOf(out.charAt(size - 1)) >= 0) {
      out.setLength(size - 1);
    }
  }
}
