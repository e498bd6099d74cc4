package dev.runnerprobe.workflow;

import dev.runnerprobe.text.Position;

/** A file's text, to find where a piece of a value appears in it. */
public record Source(String name, String text) {
  /**
   * The place of {@code piece}, the one at {@code offset} in the value that starts at {@code
   * start}. Quotes, folding and indentation make a value differ from its text, so the piece is
   * searched for.
   */
  Position locate(Position start, String value, int offset, String piece) {
    int at = 0;
    for (int line = 1; line < start.line(); line++) {
      at = text.indexOf('\n', at) + 1;
    }
    int from = at + start.column() - 1;
    int found = from - 1;
    for (int seen = value.indexOf(piece);
        seen >= 0 && seen <= offset;
        seen = value.indexOf(piece, seen + 1)) {
      found = piece.isEmpty() ? -1 : text.indexOf(piece, found + 1);
      if (found < 0) {
        return start;
      }
    }
    if (found < from) {
      return start;
    }
    int lines = (int) text.substring(from, found).chars().filter(c -> c == '\n').count();
    return new Position(name, start.line() + lines, found - text.lastIndexOf('\n', found));
  }
}
