package dev.runnerprobe.checks;

import dev.runnerprobe.secret.Masks;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a transcript shows of one step. It is filled as the lines come. */
final class StepOutput {
  private static final int LAST_LINES = 20;
  private static final int LONGEST_LINE = 400;

  /** So much of a line is masked before it is cut, so that no secret is cut in two. */
  private static final int MASKED_PART = 16 << 10;

  /** Of a step with no patterns the script sends 16 KiB, which is at least so many characters. */
  private static final int SHORTEST_CUT_STREAM = 4000;

  /** A line whose start was cut off may open with the end of a secret, so this much is left out. */
  private static final int LONGEST_SECRET = 1024;

  private static final Pattern ANSI =
      Pattern.compile("\\e(?:\\[[0-?]*+[ -/]*+[@-~]|\\][^\\a\\e\\n]*+(?:\\a|\\e\\\\)|\\([A-Z0-9])");

  /** What the script says of a variable, such as {@code no-value}. */
  record VariableNote(String kind, String name) {}

  /**
   * Standard output, a line end and standard error, without colours. Patterns are sought in this.
   */
  final ChunkedText output = new ChunkedText();

  /** The values of the names in its patterns. */
  final Map<String, String> values = new HashMap<>();

  final Set<VariableNote> warnings = new LinkedHashSet<>();

  /** By a pattern's id, whether the target found it in the real text. */
  final Map<String, Boolean> foundOnTarget = new HashMap<>();

  /** Whether some of the output was not sent. */
  boolean gap;

  /** Whether the target masked a secret in what it sent. */
  boolean masked;

  /** Null where it timed out or did not run. */
  @Nullable Integer exitCode;

  /** Why it did not run. */
  @Nullable VariableNote refusal;

  long millis;

  private final Set<Integer> afterGap = new HashSet<>();
  private @Nullable String valueName;
  private boolean inOutput;
  private boolean partIsEmpty;
  private int errorStart;

  /** Follows each marker line, which says what the text after it is. */
  void startPart(String kind, String name) {
    if (kind.equals("stderr") || kind.equals("gap")) {
      output.append("\n");
    }
    if (kind.equals("stderr")) {
      errorStart = output.length();
    } else if (kind.equals("gap")) {
      gap = true;
      afterGap.add(output.length());
    }
    inOutput = kind.matches("stdout|stderr|gap");
    valueName = kind.equals("value") ? name : null;
    partIsEmpty = true;
  }

  /** The script ends each part with a line end of its own, so line ends come only between lines. */
  void append(String piece, boolean startsLine) {
    String text = startsLine && !partIsEmpty ? "\n" + piece : piece;
    partIsEmpty = false;
    if (valueName != null) {
      values.merge(valueName, text, String::concat);
    } else if (inOutput) {
      output.append(text.indexOf(0x1b) < 0 ? text : ANSI.matcher(text).replaceAll(""));
    }
  }

  /**
   * The end of its standard output, then that of its standard error, masked.
   *
   * @param whole whether the script was to send all of each stream
   */
  List<String> lastLines(boolean whole, Masks masks) {
    int outputEnd = Math.max(0, errorStart - 1);
    List<String> errors =
        lastLines(
            errorStart, output.length(), outputEnd > 0 ? LAST_LINES / 2 : LAST_LINES, whole, masks);
    return Stream.concat(
            lastLines(0, outputEnd, LAST_LINES - errors.size(), whole, masks).stream(),
            errors.stream())
        .toList();
  }

  /** The line that holds a character of the output, masked. */
  String lineAt(int index, Masks masks) {
    int end = index;
    while (end < output.length() && output.charAt(end) != '\n') {
      end++;
    }
    int start = afterLast('\n', 0, index);
    return shown(start, end, afterGap.contains(start), masks);
  }

  private List<String> lastLines(int from, int to, int most, boolean whole, Masks masks) {
    boolean mayBeCut = !whole && to - from >= SHORTEST_CUT_STREAM;
    Deque<String> lines = new ArrayDeque<>();
    for (int end = stripped(from, to); end > from && lines.size() < most; ) {
      int start = afterLast('\n', from, end);
      lines.push(shown(start, end, afterGap.contains(start) || (start == from && mayBeCut), masks));
      end = start - 1;
    }
    return List.copyOf(lines);
  }

  /** As a terminal would leave the line, and no longer than is worth reading. */
  private String shown(int lineStart, int lineEnd, boolean startIsCut, Masks masks) {
    int end = stripped(lineStart, lineEnd);
    int start = afterLast('\r', lineStart, end);
    String line = masks.apply(output.subSequence(start, Math.min(end, start + MASKED_PART)));
    if (startIsCut && start == lineStart) {
      line = "…" + line.substring(Math.min(line.length(), LONGEST_SECRET));
    }
    return line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + "…" : line;
  }

  private int afterLast(char separator, int from, int to) {
    int start = to;
    while (start > from && output.charAt(start - 1) != separator) {
      start--;
    }
    return start;
  }

  private int stripped(int from, int to) {
    int end = to;
    while (end > from && Character.isWhitespace(output.charAt(end - 1))) {
      end--;
    }
    return end;
  }
}
