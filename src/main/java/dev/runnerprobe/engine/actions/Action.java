package dev.runnerprobe.engine.actions;

import dev.runnerprobe.engine.git.RemoteRef;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A built-in action. One instance serves every step, from any thread. */
public interface Action {
  /**
   * Says why a step can never do here what it would do on GitHub, before anything runs.
   *
   * @param inputs the entries of the step's {@code with} that are known by then
   * @param environment the user's, with the run's {@code GITHUB_REPOSITORY} and {@code GITHUB_REF}
   * @return null where the step can run
   */
  default @Nullable String refusal(Map<String, String> inputs, Map<String, String> environment)
      throws InterruptedException {
    return null;
  }

  /**
   * What it would fetch from a forge; null for nothing. The arguments are those of {@link
   * #refusal}.
   */
  default @Nullable RemoteRef fetches(Map<String, String> inputs, Map<String, String> environment)
      throws InterruptedException {
    return null;
  }

  /** What {@link #main} does at the paths of the input {@code path}. A post step reads them. */
  default PathUse pathUse() {
    return PathUse.WRITES;
  }

  /** This decides which way files go, where a path is only in the job's container. */
  enum PathUse {
    READS,
    WRITES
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
