package dev.runnerprobe.github;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Waits. Tests pass one that moves their clock instead. */
@FunctionalInterface
public interface Sleeper {
  Sleeper REAL = time -> TimeUnit.NANOSECONDS.sleep(time.toNanos());

  void sleep(Duration time) throws InterruptedException;
}
