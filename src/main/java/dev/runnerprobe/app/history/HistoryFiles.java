package dev.runnerprobe.app.history;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.SavedReports;
import dev.runnerprobe.history.KeptRuns;
import dev.runnerprobe.history.KeptRunsCodec;
import dev.runnerprobe.report.HistoryState;
import dev.runnerprobe.report.PackedState;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The history in saved reports. Each fault is an {@link InputException}. */
final class HistoryFiles {
  private HistoryFiles() {}

  /**
   * The history in {@code --baseline}; null where there is no such flag, the file is still to be
   * made, or it is a report with no history. Refuses a {@code --save} that would replace what
   * probes have found.
   */
  static @Nullable KeptRuns baseline(@Nullable Path file, CommandContext context) {
    SavedReports reports = new SavedReports(context);
    Report replaced = reports.atStart();
    if (replaced != null && !replaced.nodes().isEmpty()) {
      throw new InputException(
          context.outputOptions().save()
              + " holds a report on machines, which --save would lose; give history its own file");
    }
    Report report = file == null ? null : reports.baseline(file);
    if (report == null) {
      return null;
    }
    HistoryState history = report.history();
    PackedState state = history == null ? null : history.state();
    if (state == null) {
      context.err().println(Escape.terminal(file + " holds no history, so every run is read."));
      return null;
    }
    if (state.version() > KeptRunsCodec.VERSION) {
      throw new InputException(
          "a later release wrote the history in " + file + "; upgrade runnerprobe");
    }
    KeptRuns kept = KeptRunsCodec.decode(state);
    if (kept == null) {
      throw new InputException(
          "history.state in " + file + " is damaged; delete the file to read every run again");
    }
    return kept;
  }
}
