package dev.runnerprobe.diagnosis;

/**
 * A sign, and the line that showed it.
 *
 * @param at how many lines of output the step had printed by then
 */
record FailureMatch(FailurePattern sign, Weight weight, String line, long at) {

  /** How closely the line is tied to the failure, from least to most. */
  enum Weight {
    /** What printed it was tried again. */
    RETRIED,
    /** A warning, or an error that the step outlived. */
    PASSING,
    ERROR,
    /** It is why a test failed. */
    FAILED_TEST
  }

  FailureMatch as(Weight other, long when) {
    return new FailureMatch(sign, other, line, when);
  }
}
