package dev.runnerprobe.engine;

import org.jspecify.annotations.Nullable;

/** How a step ended, before {@code continue-on-error}. Only a failed one has a failure. */
record StepEnd(Conclusion outcome, JobResult.@Nullable Failure failure) {
  static final StepEnd SUCCESS = new StepEnd(Conclusion.SUCCESS, null);
  static final StepEnd SKIPPED = new StepEnd(Conclusion.SKIPPED, null);
  static final StepEnd CANCELLED = new StepEnd(Conclusion.CANCELLED, null);

  static StepEnd failed(JobResult.Kind kind, String step, String text) {
    return new StepEnd(Conclusion.FAILURE, new JobResult.Failure(kind, step, text));
  }

  /** Logs a fault in the workflow, which fails the step. */
  static StepEnd fault(JobLog log, String step, String message) {
    log.error(message);
    return failed(JobResult.Kind.WORKFLOW, step, message);
  }
}
