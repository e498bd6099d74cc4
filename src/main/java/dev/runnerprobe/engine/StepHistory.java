package dev.runnerprobe.engine;

import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.workflow.expression.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What the steps of a job, or of one use of a composite action, keep from one stage to the next.
 */
final class StepHistory {
  private final Map<String, Value> ended = new LinkedHashMap<>();
  private final Map<Integer, Map<String, String>> saved = new HashMap<>();
  private final Map<Integer, StepHistory> inner = new HashMap<>();
  private final Map<Integer, Template> posts = new LinkedHashMap<>();

  /** The {@code steps} context. */
  Map<String, Value> ended() {
    return ended;
  }

  void end(String id, Map<String, String> outputs, Conclusion outcome, Conclusion conclusion) {
    Map<String, Value> entry = new LinkedHashMap<>();
    entry.put("outputs", Value.texts(outputs));
    entry.put("outcome", Value.of(outcome.id()));
    entry.put("conclusion", Value.of(conclusion.id()));
    ended.put(id, Value.object(entry));
  }

  /** The state that the step with this index has saved. */
  Map<String, String> saved(int step) {
    return saved.computeIfAbsent(step, any -> new LinkedHashMap<>());
  }

  /** That of the step's composite action. */
  StepHistory inner(int step) {
    return inner.computeIfAbsent(step, any -> new StepHistory());
  }

  /** The condition of each post step by its step's index, in the order that they were asked for. */
  Map<Integer, Template> posts() {
    return posts;
  }
}
