package dev.runnerprobe.finding;

import java.util.Locale;

/** How bad a finding is, least first. */
public enum Severity {
  INFO,
  WARNING,
  ERROR;

  /** The spelling in reports and settings. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }
}
