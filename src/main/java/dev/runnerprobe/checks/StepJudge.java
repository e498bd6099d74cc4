package dev.runnerprobe.checks;

import dev.runnerprobe.checks.CasePattern.Search;
import dev.runnerprobe.secret.Masks;
import dev.runnerprobe.text.TimeLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Judges one step by what the transcript shows of it. */
final class StepJudge {
  private final TestCase.Step step;
  private final List<TestCase.Step> earlier;
  private final StepOutput run;
  private final Masks masks;
  private final TimeLimit limit;

  StepJudge(TestCase testCase, int index, StepOutput run, Masks masks, TimeLimit limit) {
    this.step = testCase.steps().get(index);
    this.earlier = testCase.steps().subList(0, index);
    this.run = run;
    this.masks = masks;
    this.limit = limit;
  }

  CaseVerdict.StepVerdict verdict() {
    List<String> problems = new ArrayList<>();
    if (run.refusal != null) {
      problems.add(refusal(run.refusal.kind(), run.refusal.name()));
    } else {
      exitProblem().ifPresent(problems::add);
      missedCaptures()
          .forEach(name -> problems.add("it ran with {{" + name + "}}, which was not captured"));
      step.expected().forEach(pattern -> ifExpected(pattern).ifPresent(problems::add));
      step.rejected().forEach(pattern -> ifRejected(pattern).ifPresent(problems::add));
    }
    return new CaseVerdict.StepVerdict(
        step.name(),
        run.exitCode,
        run.millis,
        problems,
        run.warnings.stream().map(each -> warning(each.kind(), each.name())).toList(),
        run.lastLines(step.hasPatterns(), masks));
  }

  private Optional<String> exitProblem() {
    if (run.exitCode == null) {
      return Optional.of("it did not end within " + step.timeout().toMillis() + " ms");
    }
    if (step.expectsError()) {
      return run.exitCode == 0
          ? Optional.of("exit code 0, where an error was expected")
          : Optional.empty();
    }
    return run.exitCode == 0 ? Optional.empty() : Optional.of("exit code " + run.exitCode);
  }

  /** The workflow that release 0.1.0 installed runs such a step, and only says so. */
  private Stream<String> missedCaptures() {
    return run.warnings.stream()
        .filter(warning -> warning.kind().equals("no-value"))
        .map(StepOutput.VariableNote::name)
        .filter(name -> earlier.stream().anyMatch(other -> other.captures().containsKey(name)));
  }

  private Optional<String> ifExpected(CasePattern pattern) {
    Search search = search(pattern);
    return search instanceof Search.Found
        ? Optional.empty()
        : doubt(pattern, search).or(() -> Optional.of("the expected " + pattern + " is missing"));
  }

  private Optional<String> ifRejected(CasePattern pattern) {
    Search search = search(pattern);
    if (search instanceof Search.Found found) {
      return Optional.of(
          "the rejected "
              + pattern
              + " is in "
              + (found.at() < 0
                  ? "text that was masked"
                  : "\"" + run.lineAt(found.at(), masks) + "\""));
    }
    return doubt(pattern, search);
  }

  /** Where the target masked its output, its own search of the real text counts. */
  private Search search(CasePattern pattern) {
    Boolean onTarget = run.foundOnTarget.get(pattern.id());
    if (Boolean.FALSE.equals(onTarget)) {
      return new Search.Absent();
    }
    Search here = pattern.with(run.values).in(run.output, limit);
    return onTarget == null || here instanceof Search.Found ? here : new Search.Found(-1);
  }

  /** Why finding nothing proves nothing. Such a step must not pass. */
  private Optional<String> doubt(CasePattern pattern, Search search) {
    String why = null;
    if (search instanceof Search.Abandoned) {
      why = "it takes too long on this output";
    } else if (run.gap) {
      why = "only the first 16 MiB and the last MiB were kept";
    } else if (run.masked && !run.foundOnTarget.containsKey(pattern.id())) {
      why =
          "a secret was masked, and the target did not search the real text. That needs grep -P there and, on a runner, init after a pattern has changed";
    }
    return Optional.ofNullable(why).map(reason -> pattern + " cannot be judged: " + reason);
  }

  private static String refusal(String kind, String name) {
    return kind.equals("no-capture")
        ? "it was not run, since {{" + name + "}} was not captured or is empty"
        : "it was not run, since bash would not take the value of {{"
            + name
            + "}} as text at that place in the command";
  }

  private String warning(String kind, String name) {
    return switch (kind) {
      case "no-value" -> "{{" + name + "}} has no value, and was left as it is";
      case "empty-variable" -> "{{" + name + "}} is empty on the target";
      case "no-python" -> name + " was not captured: that needs python3 on the target";
      case "no-json" -> name + " was not captured: the output is not JSON";
      case "empty" ->
          name + " was not captured: the value at " + step.captures().get(name) + " is empty";
      default -> name + " was not captured: there is no value at " + step.captures().get(name);
    };
  }
}
