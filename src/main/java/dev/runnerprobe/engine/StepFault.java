package dev.runnerprobe.engine;

/** A step cannot be done as the workflow says. */
final class StepFault extends RuntimeException {
  StepFault(String message) {
    super(message, null, false, false);
  }
}
