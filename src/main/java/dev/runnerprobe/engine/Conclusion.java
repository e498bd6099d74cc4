package dev.runnerprobe.engine;

import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;

/** How a step, a job or a run ended. */
public enum Conclusion {
  SKIPPED,
  SUCCESS,
  CANCELLED,
  FAILURE;

  /** GitHub's word for it. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The combined conclusion: skipped only if all are. */
  static Conclusion of(Stream<Conclusion> parts) {
    return parts.max(Comparator.naturalOrder()).orElse(SKIPPED);
  }
}
