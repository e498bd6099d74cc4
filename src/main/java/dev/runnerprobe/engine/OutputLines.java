package dev.runnerprobe.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.runnerprobe.process.Pipes;
import java.util.Arrays;

/**
 * Cuts a step's output into lines, in bounded memory. Past a limit it reads only commands, and
 * keeps the end.
 */
final class OutputLines implements Pipes.Sink {
  private static final int LONGEST_LINE = 2 << 20;
  private static final int MOST_SHOWN_MIB = 32;

  /** What a line counts for beyond its bytes, so that short ones reach the limit too. */
  private static final int LINE_COST = 32;

  private static final int END_KEPT = 64 << 10;

  private final JobLog log;
  private final Commands commands;

  /** The kept end of a flood, then the unfinished line from {@code lineStart}. */
  private byte[] held = new byte[256];

  private int lineStart;
  private int size;
  private long room = (long) MOST_SHOWN_MIB << 20;
  private boolean afterReturn;

  /** Sees each line first. */
  interface Commands {
    /**
     * Returns false for a line that is only text.
     *
     * @param flooded whether the log is full, so that only a few more lines can be shown
     */
    boolean take(String line, boolean flooded);
  }

  OutputLines(JobLog log, Commands commands) {
    this.log = log;
    this.commands = commands;
  }

  @Override
  public void accept(byte[] bytes, int count) {
    int needed = Math.min(size + count, lineStart + count + LONGEST_LINE) + 1;
    if (needed > held.length) {
      held = Arrays.copyOf(held, 2 * needed);
    }
    for (int at = 0; at < count; ) {
      int end = at;
      while (end < count && bytes[end] != '\n' && bytes[end] != '\r') {
        end++;
      }
      int taken = Math.min(end - at, LONGEST_LINE - (size - lineStart));
      System.arraycopy(bytes, at, held, size, taken);
      size += taken;
      boolean secondHalf = afterReturn && end == at && bytes[at] == '\n';
      afterReturn = end < count && bytes[end] == '\r';
      if (end < count && !secondHalf) {
        endLine();
      }
      at = end + 1;
    }
    dropOldLines();
    log.flush();
  }

  private void endLine() {
    if (room > 0) {
      String line = line();
      if (!commands.take(line, false)) {
        log.line(line);
      }
      room -= size + LINE_COST;
      size = 0;
      if (room <= 0) {
        log.say(
            "… the step has printed over "
                + MOST_SHOWN_MIB
                + " MiB, or a million lines; of the rest, only its end is shown");
      }
    } else if (mayBeCommand() && commands.take(line(), true)) {
      size = lineStart;
    } else {
      held[size++] = '\n';
      lineStart = size;
    }
  }

  private boolean mayBeCommand() {
    int at = lineStart;
    while (at < size && held[at] == ' ') {
      at++;
    }
    return at + 1 < size && held[at] == held[at + 1] && (held[at] == ':' || held[at] == '#');
  }

  private String line() {
    return new String(held, lineStart, size - lineStart, UTF_8);
  }

  /** Only whole lines go, so that no secret is cut in two. */
  private void dropOldLines() {
    if (lineStart > 2 * END_KEPT) {
      int from = lineStart - END_KEPT;
      while (held[from - 1] != '\n') {
        from++;
      }
      System.arraycopy(held, from, held, 0, size - from);
      lineStart -= from;
      size -= from;
    }
  }

  /** After the last output. */
  void finish() {
    if (size > lineStart) {
      endLine();
    }
    new String(held, 0, size, UTF_8).lines().forEach(log::line);

    log.flush();
  }
}
