package dev.runnerprobe.publish;

import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Timing;
import java.time.Duration;
import java.util.Optional;

/** Makes a comment or an issue once, though a request whose answer was lost may have made it. */
final class Creation {
  private static final int TRIES = 3;
  private static final Duration SETTLE = Duration.ofSeconds(2);

  interface Request<T> {
    T send() throws InterruptedException;
  }

  private Creation() {}

  /**
   * After a passing fault it asks {@code made} before it tries again. Throws {@link
   * ForgeException}.
   */
  static <T> T once(Timing timing, Request<T> create, Request<Optional<T>> made)
      throws InterruptedException {
    for (int tries = 1; ; tries++) {
      try {
        return create.send();
      } catch (ForgeException e) {
        if (!e.isOutage()) {
          throw e;
        }
        timing.sleep(SETTLE);
        Optional<T> found = made.send();
        if (found.isPresent()) {
          return found.get();
        }
        if (tries == TRIES || !e.isTransient()) {
          throw e;
        }
      }
    }
  }
}
