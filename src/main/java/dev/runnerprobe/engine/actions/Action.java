package dev.runnerprobe.engine.actions;

import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A built-in action. One instance serves every step, from any thread. */
public interface Action {
  /**
   * Says why a step can never do here what it would do on GitHub, before anything runs.
   *
   * @param inputs the entries of the step's {@code with} that hold no expression
   * @param environment the user's, with the run's {@code GITHUB_REPOSITORY} and {@code GITHUB_REF}
   * @return null where the step can run
   */
  default @Nullable String refusal(Map<String, String> inputs, Map<String, String> environment)
      throws InterruptedException {
    return null;
  }

  /**
   * Does the step's work on the calling thread. An interrupt ends it.
   *
   * @throws IOException if the step fails; {@link ActionFailure#describe} words the error
   */
  void main(ActionCall call) throws IOException, InterruptedException;

  /** The action's {@code post-if} as a bare expression, or null where it has no post step. */
  default @Nullable String postCondition() {
    return null;
  }

  /** Runs at the job's end, with the state that {@link #main} left. It fails as that does. */
  default void post(ActionCall call) throws IOException, InterruptedException {}
}
