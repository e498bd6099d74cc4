package dev.runnerprobe.advice;

import org.jspecify.annotations.Nullable;

/** What the settings say that a label should be. */
public record Expectation(@Nullable String profile, @Nullable String gpu, @Nullable Integer count) {
  public static final Expectation NONE = new Expectation(null, null, null);
}
