package dev.runnerprobe.engine.cancel;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** When a step's time is up, by {@link System#nanoTime}. */
public record Deadline(long at, Duration limit) {
  /**
   * The earlier of an enclosing step's deadline and a limit that starts now; null where there is
   * neither.
   */
  public static @Nullable Deadline within(@Nullable Deadline outer, @Nullable Duration limit) {
    return limit == null || (outer != null && outer.left().compareTo(limit) < 0)
        ? outer
        : new Deadline(System.nanoTime() + limit.toNanos(), limit);
  }

  public Duration left() {
    return Duration.ofNanos(at - System.nanoTime());
  }

  public boolean hasPassed() {
    return at - System.nanoTime() <= 0;
  }
}
