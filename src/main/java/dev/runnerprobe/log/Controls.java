package dev.runnerprobe.log;

/** Removes what a terminal would not show. */
final class Controls {
  private static final char ESCAPE = 0x1b;
  private static final char BELL = 0x07;

  /** What editors and web pages show in place of the escape character. */
  private static final String ESCAPE_STAND_INS = "\ufffd\u241b\u2190";

  private static final int LONGEST_SEQUENCE = 200;

  private Controls() {}

  /** Whether {@link #strip} keeps a character as it is. */
  static boolean stays(char c) {
    if (c < 0xa0) {
      return (c >= ' ' && c < 0x7f) || c == '\t';
    }
    int type = Character.getType(c);
    return type != Character.FORMAT && type != Character.SPACE_SEPARATOR;
  }

  /** Works in place and returns the new length. Tabs stay, and other spaces become plain ones. */
  static int strip(char[] text) {
    int size = 0;
    int i = 0;
    while (i < text.length) {
      char c = text[i];
      int end = c == ESCAPE ? sequenceEnd(text, i) : c == '[' ? colourEnd(text, i) : i;
      if (end > i) {
        size -= c == '[' ? standIn(text, size) : 0;
        i = end;
        continue;
      }
      if ((c >= ' ' && c < 0x7f) || stays(c)) {
        text[size++] = c;
      } else if (Character.isSpaceChar(c)) {
        text[size++] = ' ';
      }
      i++;
    }
    return size;
  }

  private static int sequenceEnd(char[] text, int start) {
    int limit = Math.min(text.length, start + LONGEST_SEQUENCE);
    char kind = start + 1 < limit ? text[start + 1] : ' ';
    if (kind == '(') {
      return Math.min(start + 3, limit);
    }
    for (int i = start + 2; i < limit && (kind == '[' || kind == ']' || kind == '_'); i++) {
      char c = text[i];
      if (kind == '[' ? c >= '@' : (c == BELL || (c == '\\' && text[i - 1] == ESCAPE))) {
        return i + 1;
      }
    }
    return start + 1;
  }

  /** A colour code that lost its escape character in a paste, such as {@code [36;1m}. */
  private static int colourEnd(char[] text, int start) {
    int i = start + 1;
    while (i < text.length && (text[i] == ';' || (text[i] >= '0' && text[i] <= '9'))) {
      i++;
    }
    if (i == start + 1 || i == text.length || text[i] != 'm') {
      return start;
    }
    // Not a duration, such as [5m] or [5ms].
    String next = new String(text, i, Math.min(3, text.length - i));
    return (next.startsWith("m]") || next.equals("ms]")) ? start : i + 1;
  }

  /** How many of the first {@code size} characters, at their end, represent an escape. */
  private static int standIn(char[] text, int size) {
    if (size > 1 && text[size - 2] == '^' && text[size - 1] == '[') {
      return 2;
    }
    return (size > 0 && ESCAPE_STAND_INS.indexOf(text[size - 1]) >= 0) ? 1 : 0;
  }
}
