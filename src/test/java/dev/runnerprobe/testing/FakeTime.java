package dev.runnerprobe.testing;

import dev.runnerprobe.github.Sleeper;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A clock that moves only when someone sleeps on it. */
public final class FakeTime extends Clock implements Sleeper {
  private static final Instant START = Instant.parse("2026-03-01T12:00:00Z");

  private final TreeMap<Instant, List<Runnable>> events = new TreeMap<>();
  private volatile Instant now = START;

  /** Runs an event on the sleeping thread, once this much time has passed since the start. */
  public void at(Duration elapsed, Runnable event) {
    events.computeIfAbsent(START.plus(elapsed), moment -> new ArrayList<>()).add(event);
  }

  /** Interrupts the sleeping thread then, as Ctrl-C does. */
  public void interruptAt(Duration elapsed) {
    at(elapsed, () -> Thread.currentThread().interrupt());
  }

  public Duration elapsed() {
    return Duration.between(START, now);
  }

  @Override
  public void sleep(Duration time) throws InterruptedException {
    Instant end = now.plus(time);
    while (!events.isEmpty() && !events.firstKey().isAfter(end)) {
      Map.Entry<Instant, List<Runnable>> due = events.pollFirstEntry();
      now = Collections.max(List.of(now, due.getKey()));
      due.getValue().forEach(Runnable::run);
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }
    now = end;
  }

  @Override
  public Instant instant() {
    return now;
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    return this;
  }
}
