package dev.runnerprobe.text;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * The time that {@code --timeout} gives a whole command. After its end there is a short grace
 * period, in which the command cancels what it started and delivers what it has.
 */
public record TimeLimit(Clock clock, Instant end) {
  public static final TimeLimit NONE =
      new TimeLimit(Clock.systemUTC(), Instant.parse("9999-01-01T00:00:00Z"));

  private static final Duration GRACE = Duration.ofSeconds(8);

  /** How long a server that still answers may take for one request in the grace period. */
  private static final Duration PROMPT = Duration.ofMillis(2500);

  public static TimeLimit of(Duration timeout, Clock clock) {
    return new TimeLimit(clock, clock.instant().plus(timeout));
  }

  public boolean isOver() {
    return !clock.instant().isBefore(end);
  }

  /** The moment, or the end if that comes first. */
  public Instant cap(Instant moment) {
    return moment.isBefore(end) ? moment : end;
  }

  /** The wait, cut so that it ends with the limit. */
  public Duration cap(Duration wait) {
    return within(wait, end);
  }

  /** As {@link #cap}, for one short piece of work that may run in the grace period. */
  public Duration capWithGrace(Duration wait) {
    Duration prompt = within(wait.compareTo(PROMPT) < 0 ? wait : PROMPT, end.plus(GRACE));
    return Collections.max(List.of(cap(wait), prompt));
  }

  private Duration within(Duration wait, Instant moment) {
    Duration left = Duration.between(clock.instant(), moment);
    return left.isNegative() ? Duration.ZERO : Collections.min(List.of(wait, left));
  }
}
