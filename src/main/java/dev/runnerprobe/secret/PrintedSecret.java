package dev.runnerprobe.secret;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The value of a secret variable in a program's output, as {@code env}, {@code export -p} and
 * {@code set -x} print it. {@code rp_find_secrets} in secrets.sh finds the same on a target.
 *
 * @param value without the shell's quoting
 */
record PrintedSecret(int from, int to, String value) {
  private static final int LONGEST_NAME = 100;

  /** What a shell prints before an assignment that has a line to itself. */
  private static final Pattern SHELL_PREFIX =
      Pattern.compile("(?:\\++ )?(?:(?:export|local|readonly|declare -[a-z-]+) )?");

  private static final int LONGEST_PREFIX = 32;
  private static final Pattern REST_OF_LINE = Pattern.compile("[^\\r\\n]++");

  /** A shell quotes a value that has spaces. */
  private static final Pattern SHELL_VALUE = Pattern.compile("[\"'$][^\\r\\n]*+|\\S++");

  private static final Pattern WORD = Pattern.compile("[\"']?([^\\s\"']{8,}+)");

  static List<PrintedSecret> in(String text) {
    List<PrintedSecret> found = new ArrayList<>();
    for (int sign = text.indexOf('='); sign >= 0; sign = text.indexOf('=', sign + 1)) {
      int start = sign;
      while (start > 0 && sign - start < LONGEST_NAME && isInName(text.charAt(start - 1))) {
        start--;
      }
      String name = text.substring(start, sign);
      int prefix = prefixLength(text, start);
      // Lower-case names are mostly a program's settings, such as "key=lambda".
      boolean upperCase = name.equals(name.toUpperCase(Locale.ROOT));
      if (!(upperCase || prefix > 0) || !SecretNames.isLikeSecret(name)) {
        continue;
      }
      Matcher line =
          (prefix > 0 ? SHELL_VALUE : REST_OF_LINE).matcher(text).region(sign + 1, text.length());
      if (prefix >= 0 && line.lookingAt()) {
        addIfSecret(name, unquoted(line.start(), line.group()), found);
      }
      Matcher word = WORD.matcher(text).region(sign + 1, text.length());
      if (upperCase && word.lookingAt()) {
        addIfSecret(name, new PrintedSecret(word.start(1), word.end(1), word.group(1)), found);
        sign = word.end() - 1;
      }
    }
    return found;
  }

  private static void addIfSecret(String name, PrintedSecret printed, List<PrintedSecret> found) {
    if (SecretNames.holdsSecret(name, printed.value)) {
      found.add(printed);
    }
  }

  private static boolean isInName(char letter) {
    return letter == '_' || (letter < 128 && Character.isLetterOrDigit(letter));
  }

  /** How far the name is from its line's start; -1 where other text than a shell's is before it. */
  private static int prefixLength(String text, int name) {
    int start = name;
    while (start > 0 && text.charAt(start - 1) != '\n' && text.charAt(start - 1) != '\r') {
      if (name - --start > LONGEST_PREFIX) {
        return -1;
      }
    }
    return SHELL_PREFIX.matcher(text).region(start, name).matches() ? name - start : -1;
  }

  private static PrintedSecret unquoted(int from, String printed) {
    char first = printed.charAt(0);
    int last = printed.length() - 1;
    if (last == 0 || (first != '\'' && first != '"') || printed.charAt(last) != first) {
      return new PrintedSecret(from, from + printed.length(), printed);
    }
    String inner = printed.substring(1, last);
    return new PrintedSecret(
        from + 1,
        from + last,
        first == '\'' ? inner.replace("'\\''", "'") : inner.replaceAll("\\\\([\"$`\\\\])", "$1"));
  }
}
