package dev.runnerprobe.app.workflow;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.InputException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a run's secrets. No message repeats what may be one. */
final class Secrets {
  private static final int LIMIT_MIB = 4;
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w-]*");
  private static final Pattern START =
      Pattern.compile("[ \\t]*(?:export[ \\t]+)?(" + NAME + ")[ \\t]*=[ \\t]*");
  private static final Pattern NOTHING = Pattern.compile("[ \\t]*(?:#[^\\n]*)?(?:\\n|\\z)");

  private Secrets() {}

  /**
   * Flags override files, and a later value overrides an earlier one. As on GitHub, the case of a
   * name does not count.
   */
  static Map<String, String> of(List<String> flags, List<Path> files, CommandContext context) {
    Map<String, String> secrets = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Path file : files) {
      read(
          file.toString(),
          Decoding.read(context.workingFolder().resolve(file), file.toString(), LIMIT_MIB),
          secrets);
    }
    for (String flag : flags) {
      String[] pair = flag.split("=", 2);
      String value = pair.length == 2 ? pair[1] : context.environment().get(flag);
      if (value == null || !NAME.matcher(pair[0]).matches()) {
        throw new InputException(
            "--secret takes NAME=VALUE, or the NAME of a variable that is set; number "
                + (flags.indexOf(flag) + 1)
                + " is neither");
      }
      secrets.put(pair[0], value);
    }
    return secrets;
  }

  /** The form of a {@code .env} file: comments, {@code export}, and quotes that may span lines. */
  private static void read(String file, String content, Map<String, String> secrets) {
    String text = content.replaceAll("\r\n?", "\n");
    Matcher start = START.matcher(text);
    Matcher nothing = NOTHING.matcher(text);
    for (int at = 0; at < text.length(); at = nothing.end()) {
      if (start.region(at, text.length()).lookingAt()) {
        StringBuilder value = new StringBuilder();
        int end = value(text, start.end(), value);
        if (end < 0) {
          throw fault(file, text, at, "the quote is not closed");
        }
        secrets.put(start.group(1), value.toString());
        at = end;
      }
      if (!nothing.region(at, text.length()).lookingAt()) {
        throw fault(
            file, text, at, "write each secret as NAME=VALUE, and quote a value of several lines");
      }
    }
  }

  /** Returns where the value ends, or -1. */
  private static int value(String text, int from, StringBuilder value) {
    char quote = from < text.length() ? text.charAt(from) : ' ';
    if (quote != '"' && quote != '\'') {
      int end = (text + "\n").indexOf('\n', from);
      value.append(text.substring(from, end).replaceFirst("[ \\t]#.*", "").stripTrailing());
      return end;
    }
    for (int at = from + 1; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == quote) {
        return at + 1;
      }
      int escape =
          quote == '"' && c == '\\' && at + 1 < text.length()
              ? "n\"\\".indexOf(text.charAt(at + 1))
              : -1;
      value.append(escape < 0 ? c : "\n\"\\".charAt(escape));
      at += escape < 0 ? 0 : 1;
    }
    return -1;
  }

  private static InputException fault(String file, String text, int at, String message) {
    return new InputException(
        file
            + ":"
            + (text.substring(0, at).chars().filter(c -> c == '\n').count() + 1)
            + ": "
            + message);
  }
}
