package dev.runnerprobe.parse;

/** Tells the lines that test cases printed, which say nothing of the machine, from all others. */
final class StepLines {
  static final String KEYWORD = "== std";

  private boolean open;

  /** Without its section's start, as in a log's tail, a heading may be another tool's. */
  private boolean certain;

  /** Whether the line is a step's, given those before it. */
  boolean take(String line) {
    String text = line.strip();
    certain |= text.equals(TranscriptLines.SECTION + "checks");
    open |= certain || text.equals(KEYWORD + "out") || text.equals(KEYWORD + "err");
    boolean marked = text.startsWith("|") || text.startsWith("== ");
    if (text.startsWith("runnerprobe-") || !(certain || marked)) {
      close();
    }
    return open;
  }

  boolean isOpen() {
    return open;
  }

  void close() {
    open = false;
    certain = false;
  }
}
