package dev.runnerprobe.workflow;

import dev.runnerprobe.text.Position;

/** Something wrong in a workflow file. An error is one that GitHub refuses. */
public record Problem(Position position, boolean error, String id, String message) {
  @Override
  public String toString() {
    return position + ": " + (error ? "" : "warning: ") + message + " [" + id + "]";
  }
}
