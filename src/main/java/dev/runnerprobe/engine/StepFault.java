package dev.runnerprobe.engine;

/** A step cannot be done as the workflow says. */
final class StepFault extends RuntimeException {
  StepFault(String message) {
    super(message, null, false, false);
  }

  static StepFault unavailable(Uses uses) {
    return new StepFault(
        "a local run does not have the action "
            + uses.written()
            + "; leave it out with --skip-action "
            + uses.name());
  }
}
