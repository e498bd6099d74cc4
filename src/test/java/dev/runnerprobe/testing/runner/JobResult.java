package dev.runnerprobe.testing.runner;

import java.util.List;
import java.util.Map;

/**
 * What the runner reported of a job.
 *
 * @param conclusion as the REST API spells it, such as {@code success} or {@code failure}
 * @param log as the runner uploaded it
 * @param summary the summaries of all steps, in order
 * @param steps with the runner's own, such as "Set up job"
 */
public record JobResult(
    String conclusion, String log, String summary, Map<String, String> outputs, List<Step> steps) {

  public record Step(String name, String conclusion, List<Annotation> annotations) {}

  /** Where a step names no file, the runner gives {@code .github} and a line of the log. */
  public record Annotation(String level, String title, String message, String file, int line) {}

  /** Each as {@code level title: message}. */
  public List<String> annotations() {
    return steps.stream()
        .flatMap(step -> step.annotations.stream())
        .map(each -> "%s %s: %s".formatted(each.level, each.title, each.message))
        .toList();
  }
}
