package dev.runnerprobe.app.probe;

import dev.runnerprobe.checks.CaseVerdict;
import dev.runnerprobe.checks.CaseVerdict.StepVerdict;
import dev.runnerprobe.checks.TestCase;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.report.CheckResult;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the verdicts on one machine into a report's entries. */
final class CheckResults {
  private CheckResults() {}

  static CheckResult of(CaseVerdict verdict) {
    TestCase testCase = verdict.testCase();
    List<CheckResult.Step> steps = verdict.steps().stream().map(CheckResults::of).toList();
    String reason =
        steps.stream()
            .filter(CheckResult.Step::failed)
            .map(step -> step.name() + ": " + String.join("; ", step.problems()))
            .findFirst()
            .orElse(null);
    String status = reason == null ? CheckResult.PASSED : CheckResult.FAILED;
    if (verdict.blocker() != null) {
      status = CheckResult.SKIPPED;
      reason = "It was not run, since its dependency " + verdict.blocker() + " did not pass.";
    } else if (reason == null && !verdict.finished()) {
      status = CheckResult.SKIPPED;
      reason = "The machine gave no result for it.";
    }
    return new CheckResult(
        testCase.id(),
        status,
        testCase.name(),
        testCase.suite(),
        testCase.position().file(),
        reason,
        steps.isEmpty() ? null : steps.stream().mapToLong(CheckResult.Step::durationMs).sum(),
        testCase.criteria() == null ? null : CheckResult.Criteria.notJudged(testCase.criteria()),
        testCase.warnings(),
        steps,
        List.of());
  }

  /** Says why a machine that answered has no result for some case. */
  static Optional<Finding> unfinished(List<CaseVerdict> verdicts, @Nullable String lacking) {
    if (lacking != null) {
      return Optional.of(
          FindingKind.CHECKS_UNFINISHED.found(
              "No test case could be run.",
              "missing: " + lacking,
              "The target needs cat, mkdir, rm, sed, sleep, tail, tr and a writable /tmp."));
    }
    return verdicts.stream()
        .filter(verdict -> !verdict.finished())
        .findFirst()
        .map(
            first ->
                FindingKind.CHECKS_UNFINISHED.found(
                    "The output stops before the end of " + first.testCase().id() + ".",
                    null,
                    "See whether a step ends its shell or the machine, or prints very much."
                        + " Run that case alone, with --id."));
  }

  private static CheckResult.Step of(StepVerdict step) {
    return new CheckResult.Step(
        step.name(),
        step.problems().isEmpty() ? CheckResult.PASSED : CheckResult.FAILED,
        step.exitCode(),
        step.millis(),
        step.problems(),
        step.warnings(),
        step.lastLines());
  }
}
