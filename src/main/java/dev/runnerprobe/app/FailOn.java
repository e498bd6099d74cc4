package dev.runnerprobe.app;

import dev.runnerprobe.report.MachineEntry;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.report.RunInfo;

/** The least severity that is bad news. */
public enum FailOn {
  ERROR,
  WARNING,
  NEVER;

  int exitCode(Report report) {
    RunInfo run = report.run();
    if (run != null) {
      return ofRun(run, report.hasFailedRun());
    }
    boolean badFile =
        report.fileNotes().stream()
            .anyMatch(note -> note.isError() || (this == WARNING && note.isWarning()));
    return Math.max(badFile && this != NEVER ? ExitCode.BAD_NEWS : ExitCode.OK, ofNodes(report));
  }

  /** A run that was cancelled, or awaits approval, says nothing either way. */
  private int ofRun(RunInfo run, boolean failed) {
    if (!run.hasEnded() || !run.complete() || !(failed || run.hasPassed())) {
      return ExitCode.NO_ANSWER;
    }
    return failed && this != NEVER ? ExitCode.BAD_NEWS : ExitCode.OK;
  }

  private int ofNodes(Report report) {
    // In a fleet's report, which alone has drift, a label at work is no failure.
    return report.nodes().stream()
        .filter(node -> report.drift() == null || !node.status().equals(MachineEntry.BUSY))
        .mapToInt(this::exitCode)
        .max()
        .orElse(ExitCode.OK);
  }

  private int exitCode(MachineEntry node) {
    if (!node.reached() || node.hasUnfinishedChecks()) {
      return ExitCode.NO_ANSWER;
    }
    if (node.status().equals(MachineEntry.ERROR) || node.nothingFits() || node.hasFailedCheck()) {
      return this == NEVER ? ExitCode.OK : ExitCode.BAD_NEWS;
    }
    // Checks answer their own question, whether or not the facts show a profile.
    if (node.recommended() == null && node.checks() == null) {
      return ExitCode.NO_ANSWER;
    }
    return this == WARNING && node.hasWarning() ? ExitCode.BAD_NEWS : ExitCode.OK;
  }
}
