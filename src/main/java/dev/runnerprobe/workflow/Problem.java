package dev.runnerprobe.workflow;

import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.text.Position;

/** Something wrong in a workflow file. An error is one that GitHub refuses. */
public record Problem(Position position, boolean error, FindingKind kind, String message) {
  @Override
  public String toString() {
    return position + ": " + (error ? "" : "warning: ") + message + " [" + kind.id() + "]";
  }
}
