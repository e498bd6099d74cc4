package dev.runnerprobe.app;

/** The program's exit codes. Over several machines, the highest wins. */
public final class ExitCode {
  public static final int OK = 0;
  public static final int BAD_NEWS = 1;
  public static final int BAD_INPUT = 2;
  public static final int NO_ANSWER = 3;
  public static final int INTERRUPTED = 130;

  private ExitCode() {}
}
