package dev.runnerprobe.report;

import org.jspecify.annotations.Nullable;

/**
 * The run that a report is about.
 *
 * @param conclusion null until it has ended
 * @param complete false where the forge failed to give a log or annotations
 */
public record RunInfo(
    String id,
    String repository,
    String workflow,
    @Nullable Integer attempt,
    @Nullable String commit,
    @Nullable String url,
    String status,
    @Nullable String conclusion,
    boolean complete) {

  public boolean hasEnded() {
    return status.equals("completed");
  }

  /** Whether it ended with nothing wrong. */
  public boolean hasPassed() {
    return hasEnded() && conclusion != null && conclusion.matches("success|skipped|neutral");
  }

  public boolean hasFailed() {
    return conclusion != null && conclusion.matches("failure|timed_out|startup_failure");
  }
}
