package dev.runnerprobe.checks;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a transcript shows of one step. It is filled as the lines come. */
final class StepRun {
  private static final int LAST_LINES = 20;
  private static final int LONGEST_LINE = 400;
  private static final Pattern ANSI =
      Pattern.compile("\\e(?:\\[[0-?]*+[ -/]*+[@-~]|\\][^\\a\\e\\n]*+(?:\\a|\\e\\\\)|\\([A-Z0-9])");

  final StringBuilder out = new StringBuilder();
  final StringBuilder err = new StringBuilder();

  /** Each a kind and a variable's name. */
  final Set<List<String>> warnings = new LinkedHashSet<>();

  /** Whether some of the output was not sent. */
  boolean gap;

  /** Null where it timed out. */
  @Nullable Integer exitCode;

  long millis;
  boolean ended;

  /** What patterns are held against. */
  String output() {
    return plain(out) + "\n" + plain(err);
  }

  /** The end of its standard output, then that of its standard error. */
  List<String> lastLines() {
    List<String> errors = lastLines(err, out.length() > 1 ? LAST_LINES / 2 : LAST_LINES);
    return Stream.concat(lastLines(out, LAST_LINES - errors.size()).stream(), errors.stream())
        .toList();
  }

  /** As a terminal would leave the line, and no longer than is worth reading. */
  static String shown(String line) {
    String last = line.stripTrailing();
    last = last.substring(last.lastIndexOf('\r') + 1);
    return last.length() > LONGEST_LINE ? last.substring(0, LONGEST_LINE) + "…" : last;
  }

  private static List<String> lastLines(StringBuilder stream, int most) {
    String text = plain(stream).stripTrailing();
    Deque<String> lines = new ArrayDeque<>();
    for (int end = text.length(); end > 0 && lines.size() < most; ) {
      int start = text.lastIndexOf('\n', end - 1);
      lines.push(shown(text.substring(start + 1, end)));
      end = start;
    }
    return List.copyOf(lines);
  }

  /** The script adds a line end to each stream, so that it shows whether there was one. */
  private static String plain(StringBuilder stream) {
    String text = stream.substring(0, Math.max(0, stream.length() - 1));
    return ANSI.matcher(text.replace('␍', '\r').replace("##␣[", "##[")).replaceAll("");
  }
}
