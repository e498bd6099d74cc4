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

  /** Each annotation reads {@code level title: message}. */
  public record Step(String name, String conclusion, List<String> annotations) {}

  public List<String> annotations() {
    return steps.stream().flatMap(step -> step.annotations.stream()).toList();
  }
}
