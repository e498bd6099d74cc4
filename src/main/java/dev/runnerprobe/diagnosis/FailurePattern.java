package dev.runnerprobe.diagnosis;

import java.util.List;

/**
 * What one line of a log may say of a failure.
 *
 * @param cause unknown for an error that could have any cause
 */
record FailurePattern(String rule, Cause cause, Scope scope, String message, String fix) {

  /** What a sign is about, which decides how it weighs against others. */
  enum Scope {
    /** A driver or GPU that is broken. */
    DRIVER,
    /** No GPU was found, which most other GPU faults also lead to. */
    NO_GPU,
    BUILD,
    HOST,
    /** It counts only while the code is fetched. */
    CHECKOUT,
    /** From the settings. */
    CUSTOM,
    ANY
  }

  boolean isAboutGpu() {
    return scope == Scope.DRIVER || scope == Scope.NO_GPU || scope == Scope.BUILD;
  }

  Diagnosis shownBy(List<String> lines) {
    return new Diagnosis(cause, rule, message, fix, null, lines);
  }
}
