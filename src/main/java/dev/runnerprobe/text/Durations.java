package dev.runnerprobe.text;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people type them: {@code 90s}, {@code 10m}, {@code 1h}, {@code 1m30s}. */
public final class Durations {
  private static final Pattern FORM =
      Pattern.compile("(?:(\\d{1,5})h)?(?:(\\d{1,6})m)?(?:(\\d{1,7})s)?");

  private Durations() {}

  /** Reads a duration above zero, or throws {@link InputException}. */
  public static Duration parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    long seconds = 0;
    if (parts.matches()) {
      for (int group = 1; group <= 3; group++) {
        seconds = seconds * 60 + Long.parseLong(requireNonNullElse(parts.group(group), "0"));
      }
    }
    if (seconds == 0) {
      throw new InputException("'" + text + "' is not a duration above zero, like 90s, 10m or 1h");
    }
    return Duration.ofSeconds(seconds);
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
