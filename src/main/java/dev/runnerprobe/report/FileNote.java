package dev.runnerprobe.report;

import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.text.Position;
import org.jspecify.annotations.Nullable;

/** A finding on a line of a file. */
public record FileNote(
    String id,
    String severity,
    String message,
    @Nullable String evidence,
    @Nullable String fix,
    String file,
    int line,
    int column) {

  public static FileNote of(Finding finding, Position position) {
    return new FileNote(
        finding.id(),
        finding.severity().id(),
        finding.message(),
        finding.evidence(),
        finding.fix(),
        position.file(),
        position.line(),
        position.column());
  }

  public boolean isError() {
    return severity.equals(MachineEntry.ERROR);
  }

  public boolean isWarning() {
    return severity.equals(MachineEntry.WARNING);
  }
}
