package dev.runnerprobe.facts;

import java.util.Locale;

/** How a machine's output reached us. */
public enum TransportKind {
  ACTIONS,
  LOCAL,
  SSH,
  KUBERNETES,
  FILE;

  /** The value of {@code transport} in a report. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }
}
