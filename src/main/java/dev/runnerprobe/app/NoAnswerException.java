package dev.runnerprobe.app;

/** The forge refused or failed. The message names the cause and the fix. */
public final class NoAnswerException extends RuntimeException {
  public NoAnswerException(String message, Throwable cause) {
    super(message, cause);
  }
}
