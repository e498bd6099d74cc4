package dev.runnerprobe.checks;

import dev.runnerprobe.log.Logs;
import java.io.IOException;
import java.io.Reader;
import java.util.regex.Matcher;

/** Streams the lines of a check's transcript, in bounded memory however long one is. */
final class TranscriptReader {
  private static final int PIECE = 1 << 16;

  /** No colour code is longer, so a long line is not split within this distance after an escape. */
  private static final int LONGEST_ESCAPE = 256;

  /** Takes the lines. */
  interface Sink {
    /** Any line, as the log has it; of a long one, only the start. */
    void line(String stamped, String line);

    /**
     * Follows a line that is behind a bar: its text as the step printed it, in one or more pieces.
     */
    void text(String piece, boolean startsLine);
  }

  private TranscriptReader() {}

  static void read(Reader log, Sink sink) throws IOException {
    char[] buffer = new char[PIECE];
    StringBuilder pending = new StringBuilder();
    boolean startsLine = true;
    boolean barred = false;
    for (int count = log.read(buffer); count >= 0; count = log.read(buffer)) {
      for (int from = 0, to = 0; from < count; from = ++to) {
        while (to < count && buffer[to] != '\n') {
          to++;
        }
        pending.append(buffer, from, to - from);
        boolean ends = to < count;
        if (ends || pending.length() >= PIECE) {
          int end = ends ? pending.length() : splitPoint(pending);
          barred = take(pending.substring(0, end), startsLine, barred, sink);
          pending.delete(0, end);
          startsLine = ends;
        }
      }
    }
    if (!pending.isEmpty()) {
      take(pending.toString(), startsLine, barred, sink);
    }
  }

  /** Before the last escape or {@code ##}, if that is near the end. */
  private static int splitPoint(StringBuilder text) {
    for (int at = text.length() - 1; at >= text.length() - LONGEST_ESCAPE; at--) {
      if (text.charAt(at) == 0x1b || (text.charAt(at) == '#' && text.charAt(at - 1) != '#')) {
        return at;
      }
    }
    return text.length();
  }

  /** Returns whether the line is behind a bar. */
  private static boolean take(String stamped, boolean startsLine, boolean barred, Sink sink) {
    String piece = stamped.endsWith("\r") ? stamped.substring(0, stamped.length() - 1) : stamped;
    if (startsLine) {
      Matcher stamp = Logs.ACTIONS_TIME_STAMP.matcher(piece);
      String line = stamp.lookingAt() ? piece.substring(stamp.end()) : piece;
      sink.line(stamped, line);
      if (!line.startsWith("|")) {
        return false;
      }
      piece = line.substring(Math.min(2, line.length()));
    } else if (!barred) {
      return false;
    }
    sink.text(piece.replace('␍', '\r').replace("##␣[", "##["), startsLine);
    return true;
  }
}
