package dev.runnerprobe.engine;

import dev.runnerprobe.workflow.Contexts;
import dev.runnerprobe.workflow.Workflow;
import dev.runnerprobe.workflow.expression.Value;
import java.util.List;
import java.util.Map;

/**
 * One workflow file in a run: the one that was started, or one call of another.
 *
 * @param contexts {@code github}, {@code vars} and {@code inputs}
 */
record WorkflowInvocation(
    Workflow workflow,
    Contexts contexts,
    Map<String, String> secrets,
    Caller caller,
    Cancellation cancellation) {
  /**
   * The leg that called it. The id and the name end with their separators, so that a job's own can
   * follow.
   */
  record Caller(String id, String name, String place, List<String> needs) {
    static final Caller NONE = new Caller("", "", "", List.of());
  }

  Contexts withSecrets(Contexts others) {
    return others.with("secrets", Value.texts(secrets));
  }
}
