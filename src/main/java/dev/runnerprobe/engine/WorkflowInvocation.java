package dev.runnerprobe.engine;

import dev.runnerprobe.engine.cancel.Cancellation;
import dev.runnerprobe.workflow.Contexts;
import dev.runnerprobe.workflow.Uses;
import dev.runnerprobe.workflow.Workflow;
import dev.runnerprobe.workflow.expression.Value;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One workflow file in a run: the one that was started, or one call of another.
 *
 * @param origin null for a workflow of the user's own
 * @param contexts {@code github}, {@code vars} and {@code inputs}
 */
record WorkflowInvocation(
    Workflow workflow,
    @Nullable Uses origin,
    Contexts contexts,
    Map<String, String> secrets,
    Caller caller,
    Cancellation cancellation) {
  /**
   * The leg that called it. The id and the name end with their separators, so that a job's own can
   * follow.
   *
   * @param fetched the commit of each workflow of another repository on the way here
   */
  record Caller(
      String id, String name, String place, List<String> needs, Map<String, String> fetched) {
    static final Caller NONE = new Caller("", "", "", List.of(), Map.of());
  }

  Contexts withSecrets(Contexts others) {
    return others.with("secrets", Value.texts(secrets));
  }
}
