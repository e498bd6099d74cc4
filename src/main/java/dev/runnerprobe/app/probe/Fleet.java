package dev.runnerprobe.app.probe;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ExitCode;
import dev.runnerprobe.app.NoAnswerException;
import dev.runnerprobe.app.ReportSender;
import dev.runnerprobe.publish.Dashboard;
import dev.runnerprobe.report.FleetState;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.transport.Capture;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Probes every label, and says what has changed. */
public final class Fleet {
  private final FleetOptions options;
  private final CommandContext context;
  private final Prober prober;
  private final ReportSender sender;
  private final FleetFiles files;
  private int exitCode = ExitCode.OK;

  public Fleet(FleetOptions options, CommandContext context) {
    this.options = options;
    this.context = context;
    this.prober = new Prober(context);
    this.sender = context.sender();
    this.files = new FleetFiles(options.baseline(), context);
  }

  /** Returns the exit code. */
  public int run(ProbeRequest flags) throws InterruptedException {
    if (options.dashboard()) {
      context.forge();
    }
    FleetLabels labels = flags.namesNoTarget() ? labels(flags) : null;
    List<List<Capture>> captures =
        prober.run(labels == null ? flags : flags.withLabels(labels.all()), options.samples());

    Dashboard dashboard = dashboard();
    if (dashboard != null && dashboard.lostItsState()) {
      context
          .err()
          .println(
              "An edit has damaged the dashboard's state, so it starts again with no history.");
    }
    FleetState onDashboard = dashboard == null ? FleetState.EMPTY : dashboard.state();
    Result.Machines found = prober.reports().report(captures, files.known().merged(onDashboard));
    found = sender.mask(labels == null ? found : found.withListed(labels.listed()));
    Result.Fleet report = files.update(found, onDashboard, sender::write);
    if (labels != null) {
      printUnprobed(report, onDashboard.merged(FleetState.of(report)));
    }
    exitCode = Math.max(exitCode, sender.comment(report, "fleet"));
    try {
      if (dashboard != null) {
        context
            .err()
            .println(Escape.terminal("Dashboard: " + context.forge().publish(dashboard, report)));
      }
    } catch (NoAnswerException e) {
      failed(e);
    }
    return exitCode;
  }

  /** Prints what {@link #run} would do. */
  public void describe(ProbeRequest flags) throws InterruptedException {
    prober.describe(
        flags.namesNoTarget() ? flags.withLabels(labels(flags).all()) : flags, options.samples());
    sender.describe(context.out());
    if (options.dashboard()) {
      context.out().println("Would keep the dashboard issue up to date");
    }
  }

  private FleetLabels labels(ProbeRequest flags) {
    FleetLabels labels = FleetLabels.find(flags, known(), context);
    exitCode = labels.listFailed() ? ExitCode.NO_ANSWER : exitCode;
    return labels;
  }

  /** A dashboard that cannot be read is reported when it is read again, after the probes. */
  private FleetState known() {
    FleetState saved = requireNonNullElse(files.state(), FleetState.EMPTY);
    try {
      return options.dashboard() ? saved.merged(context.forge().dashboard().state()) : saved;
    } catch (NoAnswerException unreadable) {
      return saved;
    }
  }

  /** Null where none is kept, or it cannot be read. */
  private @Nullable Dashboard dashboard() {
    try {
      return options.dashboard() ? context.forge().dashboard() : null;
    } catch (NoAnswerException e) {
      failed(e);
      return null;
    }
  }

  private void printUnprobed(Result report, FleetState known) {
    List<String> unprobed =
        known.labels(false).stream()
            .filter(
                label ->
                    report.nodes().stream()
                        .noneMatch(node -> node.qualifiedName().equalsIgnoreCase(label)))
            .toList();
    if (!unprobed.isEmpty()) {
      context
          .err()
          .println(
              Escape.terminal(
                  "These labels were not probed, and keep their last known state. Neither the settings nor a runner list that this token can read names them: "
                      + String.join(", ", unprobed)));
    }
  }

  private void failed(NoAnswerException cause) {
    context.printError(cause);
    exitCode = ExitCode.NO_ANSWER;
  }
}
