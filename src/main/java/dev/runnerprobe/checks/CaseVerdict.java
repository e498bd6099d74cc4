package dev.runnerprobe.checks;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a case came out on one machine.
 *
 * @param steps the steps that ran to their end
 * @param blocker the dependency for which it was not run
 * @param finished false where the transcript ends before the case does
 */
public record CaseVerdict(
    TestCase testCase, List<StepVerdict> steps, @Nullable String blocker, boolean finished) {
  /**
   * How a step came out.
   *
   * @param exitCode null where it timed out or did not run
   * @param problems empty where it passed
   */
  public record StepVerdict(
      String name,
      @Nullable Integer exitCode,
      long millis,
      List<String> problems,
      List<String> warnings,
      List<String> lastLines) {}
}
