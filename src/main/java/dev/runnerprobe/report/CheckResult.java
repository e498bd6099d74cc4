package dev.runnerprobe.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one test case, or a user's own Job, came out on one machine.
 *
 * @param reason why it failed or was skipped, in a sentence
 * @param warnings about its file
 * @param log last lines that belong to no step; they are shown whatever the status
 */
public record CheckResult(
    String id,
    String status,
    @Nullable String name,
    @Nullable String suite,
    @Nullable String file,
    @Nullable String reason,
    @Nullable Long durationMs,
    @Nullable Criteria criteria,
    List<String> warnings,
    List<Step> steps,
    List<String> log) {
  public static final String PASSED = "passed";
  public static final String FAILED = "failed";
  public static final String SKIPPED = "skipped";

  public CheckResult {
    warnings = Lists.clean(warnings);
    steps = Lists.clean(steps);
    log = Lists.clean(log);
  }

  /** A case's prose, which nothing here can judge. */
  public record Criteria(String text, String status) {
    public static Criteria notJudged(String text) {
      return new Criteria(text, "not judged");
    }
  }

  /**
   * A step that ran.
   *
   * @param exitCode null where it timed out or did not run
   * @param problems why it failed
   * @param warnings what did not fail it, such as a capture that found nothing
   */
  public record Step(
      String name,
      String status,
      @Nullable Integer exitCode,
      long durationMs,
      List<String> problems,
      List<String> warnings,
      List<String> lastLines) {
    public Step {
      problems = Lists.clean(problems);
      warnings = Lists.clean(warnings);
      lastLines = Lists.clean(lastLines);
    }

    public boolean failed() {
      return status.equals(FAILED);
    }
  }

  public boolean hasWarning() {
    return !warnings.isEmpty() || steps.stream().anyMatch(step -> !step.warnings().isEmpty());
  }

  public boolean passed() {
    return status.equals(PASSED);
  }

  public boolean failed() {
    return status.equals(FAILED);
  }
}
