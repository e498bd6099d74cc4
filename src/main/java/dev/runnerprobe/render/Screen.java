package dev.runnerprobe.render;

/** Where text is shown. */
public record Screen(boolean colour, int columns) {
  /** A file or a pipe: lines stay whole, so that they can be searched. */
  public static final Screen NONE = new Screen(false, Integer.MAX_VALUE);
}
