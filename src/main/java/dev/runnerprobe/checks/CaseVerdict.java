package dev.runnerprobe.checks;

import dev.runnerprobe.checks.CasePattern.Search;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a case came out on one machine.
 *
 * @param steps those that ran to their end
 * @param blocker the dependency for which it was not run
 * @param finished false where the transcript ends before the case does
 */
public record CaseVerdict(
    TestCase testCase, List<StepVerdict> steps, @Nullable String blocker, boolean finished) {
  /**
   * How a step came out.
   *
   * @param exitCode null where it timed out
   * @param problems empty where it passed
   */
  public record StepVerdict(
      String name,
      @Nullable Integer exitCode,
      long millis,
      List<String> problems,
      List<String> warnings,
      List<String> lastLines) {}

  public static CaseVerdict of(TestCase testCase, CheckTranscript transcript) {
    CheckTranscript.CaseRun run = transcript.of(testCase);
    if (run.skippedFor != null && run.skippedFor < testCase.dependencies().size()) {
      return new CaseVerdict(
          testCase, List.of(), testCase.dependencies().get(run.skippedFor).value(), true);
    }
    List<StepVerdict> steps = new ArrayList<>();
    int count = Math.min(run.steps.size(), testCase.steps().size());
    for (int index = 0; index < count && run.steps.get(index).ended; index++) {
      steps.add(judge(testCase.steps().get(index), run.steps.get(index)));
    }
    return new CaseVerdict(
        testCase, steps, null, run.done && steps.size() == testCase.steps().size());
  }

  private static StepVerdict judge(TestCase.Step step, StepRun run) {
    List<String> problems = new ArrayList<>();
    if (run.exitCode == null) {
      problems.add("it did not end within " + step.timeout().toMillis() + " ms");
    } else if (run.exitCode != 0) {
      problems.add("exit code " + run.exitCode);
    }
    String output = step.hasPatterns() ? run.output() : "";
    for (CasePattern pattern : step.expected()) {
      Search search = pattern.in(output);
      if (!(search instanceof Search.Found)) {
        problems.add(doubt(pattern, search, run).orElse("the expected " + pattern + " is missing"));
      }
    }
    for (CasePattern pattern : step.rejected()) {
      Search search = pattern.in(output);
      if (search instanceof Search.Found found) {
        problems.add("the rejected " + pattern + " is in \"" + StepRun.shown(found.line()) + "\"");
      } else {
        doubt(pattern, search, run).ifPresent(problems::add);
      }
    }
    return new StepVerdict(
        step.name(),
        run.exitCode,
        run.millis,
        problems,
        run.warnings.stream().map(each -> warning(each.get(0), each.get(1), step)).toList(),
        run.lastLines());
  }

  /** Why finding nothing proves nothing. Such a step must not pass. */
  private static Optional<String> doubt(CasePattern pattern, Search search, StepRun run) {
    if (search instanceof Search.Abandoned) {
      return Optional.of(pattern + " cannot be judged: it takes too long on this output");
    }
    return run.gap
        ? Optional.of(
            pattern + " cannot be judged: only the first 16 MiB and the last MiB were kept")
        : Optional.empty();
  }

  private static String warning(String kind, String name, TestCase.Step step) {
    return switch (kind) {
      case "no-value" -> "{{" + name + "}} has no value, and was left as it is";
      case "no-python" -> name + " was not captured: that needs python3 on the target";
      case "no-json" -> name + " was not captured: the output is not JSON";
      default -> name + " was not captured: there is no value at " + step.captures().get(name);
    };
  }
}
