package dev.runnerprobe.app.probe;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.SavedReports;
import dev.runnerprobe.file.FileUpdateLock;
import dev.runnerprobe.report.FleetState;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.report.ReportMasking;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.text.InputException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fleet's state in saved reports: the report of {@code --baseline}, and the one that {@code
 * --save} updates.
 */
final class FleetFiles {
  private final CommandContext context;
  private final SavedReports reports;
  private final @Nullable Path save;
  private final boolean hasBaseline;
  private final boolean savesToBaseline;
  private Result.@Nullable Fleet baseline;

  /** Throws {@link InputException} for a baseline that cannot be read. */
  FleetFiles(@Nullable Path baselineFile, CommandContext context) {
    this.context = context;
    this.save = context.outputOptions().save();
    this.hasBaseline = baselineFile != null;
    this.reports = new SavedReports(context);
    this.savesToBaseline = baselineFile != null && reports.savesTo(baselineFile);
    Report replaced = reports.atStart();
    if (replaced != null && replaced.history() != null) {
      throw new InputException(
          save + " holds the history of jobs, which --save would lose; give fleet its own file");
    }
    this.baseline = baselineFile == null ? null : fleet(reports.baseline(baselineFile));
  }

  /** Null without {@code --baseline}. */
  @Nullable FleetState state() {
    if (baseline != null) {
      return FleetState.of(baseline);
    }
    return hasBaseline ? FleetState.EMPTY : null;
  }

  /** What the baseline and the file of {@code --save} know of the machines. */
  FleetState known() {
    Result.Fleet saved = fleet(reports.current());
    FleetState state = requireNonNullElse(state(), FleetState.EMPTY);
    return saved == null ? state : state.merged(FleetState.of(saved));
  }

  /**
   * Adds the drift and what this run did not see to the report, and has it written. Another run may
   * have saved meanwhile, so the file is read again, under a lock.
   *
   * @param otherwise the state to find drift against where there is no baseline
   */
  Result.Fleet update(Result.Machines found, FleetState otherwise, Consumer<Result.Fleet> writer)
      throws InterruptedException {
    Supplier<Result.Fleet> update =
        () -> {
          Result.Fleet saved = fleet(reports.current());
          baseline = savesToBaseline && saved != null ? saved : baseline;
          Result.Fleet report = requireNonNullElse(state(), otherwise).compare(found);
          for (Result.Fleet earlier :
              Stream.concat(Stream.ofNullable(saved), Stream.ofNullable(baseline)).toList()) {
            report = FleetState.carryOver(earlier, report);
          }
          report = ReportMasking.apply(report, context.masks());
          writer.accept(report);
          return report;
        };
    return save == null
        ? update.get()
        : FileUpdateLock.hold(context.outputFile(save), context.timeLimit(), update);
  }

  private static Result.@Nullable Fleet fleet(@Nullable Report report) {
    return report == null ? null : report.toFleet();
  }
}
