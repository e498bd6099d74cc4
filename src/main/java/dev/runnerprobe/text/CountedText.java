package dev.runnerprobe.text;

/** A text that can be read only so often, which bounds the backtracking of a search in it. */
public final class CountedText implements CharSequence {
  private final CharSequence text;
  private long left;

  /** Ends a search. */
  public static final class TooManyReads extends RuntimeException {}

  public CountedText(CharSequence text, long reads) {
    this.text = text;
    this.left = reads;
  }

  @Override
  public char charAt(int index) {
    if (--left < 0) {
      throw new TooManyReads();
    }
    return text.charAt(index);
  }

  @Override
  public int length() {
    return text.length();
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.subSequence(start, end);
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
