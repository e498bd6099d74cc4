package dev.runnerprobe.finding;

import org.jspecify.annotations.Nullable;

/**
 * Something that a user should know, and how to fix it.
 *
 * @param evidence the line or value that shows it, if there is one
 */
public record Finding(
    FindingKind kind, Severity severity, String message, @Nullable String evidence, String fix) {
  public String id() {
    return kind.id();
  }

  public Finding at(Severity level) {
    return new Finding(kind, level, message, evidence, fix);
  }

  /** Lowers a finding that needs no action to information. */
  public Finding infoIf(boolean harmless) {
    return harmless ? at(Severity.INFO) : this;
  }

  /** The message, evidence and fix as one text. */
  public String explanation() {
    return message + (evidence == null ? " " : " (" + evidence + ") ") + fix;
  }
}
