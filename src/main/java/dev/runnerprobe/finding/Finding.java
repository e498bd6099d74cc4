package dev.runnerprobe.finding;

import org.jspecify.annotations.Nullable;

/**
 * Something to know about a machine.
 *
 * @param evidence what the input says, where one line or value shows it
 */
public record Finding(
    String id, Severity severity, String message, @Nullable String evidence, String fix) {

  public Finding at(Severity level) {
    return new Finding(id, level, message, evidence, fix);
  }

  /** Keeps a finding that needs no action here in the report, as information. */
  public Finding infoIf(boolean harmless) {
    return harmless ? at(Severity.INFO) : this;
  }
}
