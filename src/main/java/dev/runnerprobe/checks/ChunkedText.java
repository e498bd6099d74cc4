package dev.runnerprobe.checks;

import java.util.ArrayList;
import java.util.List;

/** A long text in small pieces, so that growing it needs no second copy of it. */
final class ChunkedText implements CharSequence {
  private static final int SHIFT = 14;
  private static final int SIZE = 1 << SHIFT;

  private final List<String> full = new ArrayList<>();
  private final StringBuilder last = new StringBuilder();

  void append(CharSequence text) {
    for (int from = 0; from < text.length(); ) {
      int to = Math.min(text.length(), from + SIZE - last.length());
      last.append(text, from, to);
      from = to;
      if (last.length() == SIZE) {
        full.add(last.toString());
        last.setLength(0);
      }
    }
  }

  @Override
  public int length() {
    return (full.size() << SHIFT) + last.length();
  }

  @Override
  public char charAt(int index) {
    int chunk = index >> SHIFT;
    return chunk < full.size()
        ? full.get(chunk).charAt(index & (SIZE - 1))
        : last.charAt(index & (SIZE - 1));
  }

  @Override
  public String subSequence(int start, int end) {
    return new StringBuilder(end - start).append(this, start, end).toString();
  }

  @Override
  public String toString() {
    return subSequence(0, length());
  }
}
