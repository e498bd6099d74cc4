package dev.runnerprobe.log;

/**
 * One line of a log, without its line break.
 *
 * @param open whether its end may be missing, as where the input stops without a line break. A
 *     value that runs up to the end of an open line may be only the start of the true one
 */
public record Line(String text, boolean open) {

  public Line with(String other) {
    return new Line(other, open);
  }

  /** The line with no space at either end, and one for each run of them. */
  public Line collapsed() {
    StringBuilder out = new StringBuilder(text.length());
    boolean gap = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c <= ' ') {
        gap = !out.isEmpty();
      } else {
        if (gap) {
          out.append(' ');
        }
        out.append(c);
        gap = false;
      }
    }
    return with(out.toString());
  }
}
