package dev.runnerprobe.engine;

import dev.runnerprobe.workflow.Contexts;
import dev.runnerprobe.workflow.expression.ExpressionException;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.workflow.expression.Value;
import org.jspecify.annotations.Nullable;

/** What the status functions answer at one place. */
record Status(boolean success, boolean failure, boolean cancelled) {
  /** Throws {@link ExpressionException} where the condition cannot be evaluated. */
  boolean allows(@Nullable Template condition, Contexts contexts) {
    return condition == null
        ? success
        : contexts
            .withFunction("success", any -> Value.of(success))
            .withFunction("failure", any -> Value.of(failure))
            .withFunction("cancelled", any -> Value.of(cancelled))
            .holds(condition);
  }

  /**
   * Whether work that has started goes on when it is cancelled: GitHub evaluates its condition
   * again.
   */
  static boolean outlivesCancel(@Nullable Template condition, Contexts contexts) {
    try {
      return new Status(false, false, true).allows(condition, contexts);
    } catch (ExpressionException e) {
      return false;
    }
  }
}
