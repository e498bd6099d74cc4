package dev.runnerprobe.text;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;

/** Keeps text from users and machines as text, wherever it is shown. */
public final class Escape {
  private static final Pattern LINE_BREAKS = Pattern.compile("[\\t\\n\\r\\u0085\\u2028\\u2029]+");
  private static final Pattern CONTROLS =
      Pattern.compile("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069]");
  private static final Pattern MARKUP =
      Pattern.compile("[\\\\`*\\[\\]|~$]|(?<![\\p{Alnum}])_|_(?![\\p{Alnum}])");
  private static final Pattern REFERENCE =
      Pattern.compile("[@#]|:(?=//|[\\w+-]+:)|(?<=(?i:www))\\.|(?<=(?i:gh))-(?=\\d)");
  private static final Pattern BACKTICKS = Pattern.compile("`+");
  private static final String ZERO_WIDTH_SPACE = "\u200b";

  private Escape() {}

  /** One line that can neither move the cursor nor run as a workflow command. */
  public static String terminal(String text) {
    String line = LINE_BREAKS.matcher(text).replaceAll(" ");
    line = CONTROLS.matcher(line).replaceAll("\ufffd").replace("##[", "## [");
    return line.stripLeading().startsWith("::") ? line.replaceFirst("::", ": :") : line;
  }

  /** One line of Markdown prose that holds no markup, link, mention or issue reference. */
  public static String markdown(String text) {
    String plain = MARKUP.matcher(terminal(text)).replaceAll("\\\\$0");
    plain = plain.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    return REFERENCE.matcher(plain).replaceAll("$0" + ZERO_WIDTH_SPACE);
  }

  /** A Markdown code block that none of its lines can end. */
  public static String block(String language, List<String> lines) {
    String text = lines.stream().map(Escape::terminal).collect(joining("\n"));
    int longest =
        BACKTICKS.matcher(text).results().mapToInt(run -> run.group().length()).max().orElse(0);
    String fence = "`".repeat(Math.max(3, longest + 1));
    return fence + language + "\n" + text + "\n" + fence;
  }

  /** A Markdown code span, safe in a table cell too. Text that could end one is set as prose. */
  public static String code(String text) {
    String line = terminal(text).strip();
    return line.isEmpty() || line.chars().anyMatch(c -> "`|<@".indexOf(c) >= 0)
        ? markdown(line)
        : "`" + line + "`";
  }
}
