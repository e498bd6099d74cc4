package dev.runnerprobe.engine;

import org.jspecify.annotations.Nullable;

/** How a step ended, before {@code continue-on-error}. Only a failed one has a failure. */
record StepOutcome(Conclusion outcome, JobResult.@Nullable Failure failure) {
  static final StepOutcome SUCCESS = new StepOutcome(Conclusion.SUCCESS, null);
  static final StepOutcome SKIPPED = new StepOutcome(Conclusion.SKIPPED, null);
  static final StepOutcome CANCELLED = new StepOutcome(Conclusion.CANCELLED, null);

  static StepOutcome failed(JobResult.Kind kind, String step, String text) {
    return new StepOutcome(Conclusion.FAILURE, new JobResult.Failure(kind, step, text));
  }

  /** Logs a fault in the workflow, which fails the step. */
  static StepOutcome fault(JobLog log, String step, String message) {
    log.error(message);
    return failed(JobResult.Kind.WORKFLOW, step, message);
  }
}
