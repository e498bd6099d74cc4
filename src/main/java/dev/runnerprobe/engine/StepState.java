package dev.runnerprobe.engine;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.workflow.expression.Template;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one stage of a step has set so far. */
final class StepState {
  private final StepHistory history;
  private final int index;
  private final Map<String, String> outputs = new LinkedHashMap<>();
  private @Nullable String fault;

  /** The step has this index among those of the history. */
  StepState(StepHistory history, int index) {
    this.history = history;
    this.index = index;
  }

  Map<String, String> outputs() {
    return outputs;
  }

  /** What its stages leave for one another. */
  Map<String, String> saved() {
    return history.saved(index);
  }

  /** For the steps of its composite action. */
  StepHistory inner() {
    return history.inner(index);
  }

  void askForPost(Template condition) {
    history.posts().putIfAbsent(index, condition);
  }

  /**
   * The first workflow command or file that was refused, which fails the step whatever its exit
   * code.
   */
  @Nullable String fault() {
    return fault;
  }

  void fail(String message) {
    fault = requireNonNullElse(fault, message);
  }
}
