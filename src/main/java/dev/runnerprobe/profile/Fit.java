package dev.runnerprobe.profile;

import java.util.Locale;

/** How a profile suits a machine. */
public enum Fit {
  NATIVE,
  FORWARD_COMPAT,
  MINOR_COMPAT,
  INCOMPATIBLE,
  UNKNOWN;

  /** The spelling in reports. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public boolean runs() {
    return this != INCOMPATIBLE && this != UNKNOWN;
  }
}
