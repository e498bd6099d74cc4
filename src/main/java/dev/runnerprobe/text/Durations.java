package dev.runnerprobe.text;

import java.time.Duration;
import java.time.format.DateTimeParseException;

/** Durations as people type them: {@code 90s}, {@code 10m}, {@code 1h}, {@code 1m30s}. */
public final class Durations {
  private static final Duration LONGEST = Duration.ofHours(100_000);

  private Durations() {}

  /** Reads a duration above zero, or throws {@link InputException}. */
  public static Duration parse(String text) {
    String refusal = "'" + text + "' is not a duration above zero, like 90s, 10m or 1h";
    try {
      Duration duration = Duration.parse("PT" + text.strip());
      if (duration.toSeconds() < 1 || duration.compareTo(LONGEST) > 0) {
        throw new InputException(refusal);
      }
      return duration;
    } catch (DateTimeParseException e) {
      throw new InputException(refusal, e);
    }
  }

  /** Writes whole seconds in the form that {@link #parse} reads. */
  public static String format(Duration duration) {
    String text =
        part(duration.toHours(), "h")
            + part(duration.toMinutesPart(), "m")
            + part(duration.toSecondsPart(), "s");
    return text.isEmpty() ? "0s" : text;
  }

  private static String part(long amount, String unit) {
    return amount > 0 ? amount + unit : "";
  }
}
