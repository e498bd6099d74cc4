package dev.runnerprobe.github;

import dev.runnerprobe.text.TimeLimit;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/** The passing of time, as all waiting code sees it. */
public record Timing(Clock clock, Sleeper sleeper, TimeLimit limit) {

  /** The end of a wait that starts now, or of the command's time if that comes first. */
  public Instant deadline(Duration wait) {
    return limit.cap(after(wait));
  }

  public Instant now() {
    return clock.instant();
  }

  public Instant after(Duration time) {
    return now().plus(time);
  }

  public boolean reached(Instant moment) {
    return !now().isBefore(moment);
  }

  public void sleep(Duration time) throws InterruptedException {
    sleepUntil(after(time));
  }

  /** Notices an interrupt even where the moment has passed. */
  public void sleepUntil(Instant moment) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (!reached(moment)) {
      sleeper.sleep(Duration.between(now(), moment));
    }
  }
}
