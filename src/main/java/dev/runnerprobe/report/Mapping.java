package dev.runnerprobe.report;

import org.jspecify.annotations.Nullable;

/**
 * A profile that a file sends to a label.
 *
 * @param fit on that label's machine, or {@code not-probed}; null without an inventory
 */
public record Mapping(String label, String profile, @Nullable String fit, String file, int line) {
  public static final String NOT_PROBED = "not-probed";
}
