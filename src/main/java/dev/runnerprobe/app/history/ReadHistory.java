package dev.runnerprobe.app.history;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.NoAnswerException;
import dev.runnerprobe.diagnosis.CausePattern;
import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.history.JobFigures;
import dev.runnerprobe.history.KeptRuns;
import dev.runnerprobe.publish.Dashboard;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.transport.Progress;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Brings the history of a repository's jobs up to date. */
public final class ReadHistory {
  private final HistoryOptions options;
  private final CommandContext context;
  private final @Nullable KeptRuns baseline;
  private @Nullable Dashboard dashboard;
  private boolean dashboardFailed;

  /** Throws {@link InputException} for a baseline that cannot be read. */
  public ReadHistory(HistoryOptions options, CommandContext context) {
    this.options = options;
    this.context = context;
    this.baseline = HistoryFiles.baseline(options.baseline(), context);
  }

  /**
   * Reads what is new. With {@code keep}, the dashboard gets the new state, where there is to be
   * one. Where the quota, the time or the forge ends the reading, the result is not complete.
   *
   * @throws NoAnswerException if there is no token, or the dashboard cannot be read
   */
  public Result.History update(boolean keep) throws InterruptedException {
    List<CausePattern> patterns = context.settings().causes();
    Client client = context.forge().ask("read the history", connected -> connected);
    Instant now = context.clock().instant();
    Allowance allowance = new Allowance(client, context.timeLimit());
    Progress progress = context.progress();
    RunReading reading =
        new RunReading(
            start(client.repository().toString(), now),
            allowance,
            new EndedJobs(allowance, patterns, context.masks()),
            progress::note);
    Runnable done = progress.during("reading the runs and their jobs");
    KeptRuns kept;
    try {
      kept = reading.read(now.getEpochSecond());
    } finally {
      done.run();
    }
    ForgeException failure = reading.failure();
    if (failure != null) {
      context.printError(
          new NoAnswerException("cannot read every run: " + failure.explanation(), failure));
    }
    Result.History report =
        JobFigures.of(kept, now, failure == null ? null : failure.finding().message());
    if (keep && options.dashboard()) {
      publish(new DashboardHistory(kept, report, context.masks()));
    }
    return report;
  }

  /** Whether {@link #update} could not edit the dashboard. It has said why. */
  public boolean dashboardFailed() {
    return dashboardFailed;
  }

  /**
   * Comments on the dashboard, once for each key, where there is to be one.
   *
   * @throws NoAnswerException if it cannot be posted
   */
  public void announce(String key, String markdown) {
    if (options.dashboard()) {
      Dashboard issue = dashboard();
      context.forge().ask("comment on the dashboard", client -> issue.comment(key, markdown));
    }
  }

  /** The later of the two states, for this run's period. */
  private KeptRuns start(String repository, Instant now) {
    if (baseline != null && !baseline.repository().equalsIgnoreCase(repository)) {
      throw new InputException(
          "%s holds the history of %s, not of %s; give each repository its own file"
              .formatted(options.baseline(), baseline.repository(), repository));
    }
    long from = Math.max(0, now.minus(options.since()).getEpochSecond());
    KeptRuns stored = options.dashboard() ? onDashboard() : null;
    if (stored == null || (baseline != null && baseline.readAt() >= stored.readAt())) {
      return requireNonNullElse(baseline, KeptRuns.none(repository)).since(from);
    }
    // Runs that did not fit would otherwise be read again every time.
    boolean full = stored.shortened() && stored.from() > from && options.baseline() == null;
    return (full ? stored : stored.since(from)).of(repository);
  }

  private @Nullable KeptRuns onDashboard() {
    Dashboard issue = dashboard();
    KeptRuns stored =
        context
            .forge()
            .ask(
                "read the dashboard",
                client -> Optional.ofNullable(DashboardHistory.latest(issue.histories())))
            .orElse(null);
    if (stored == null && issue.histories().stream().anyMatch(state -> !state.text().isEmpty())) {
      context.err().println("An edit has damaged the dashboard's history, so it is read again.");
    }
    return stored;
  }

  private Dashboard dashboard() {
    if (dashboard == null) {
      dashboard = context.forge().dashboard();
    }
    return dashboard;
  }

  private void publish(DashboardHistory history) {
    try {
      String address =
          context.forge().ask("update the dashboard", client -> dashboard().publish(history));
      context.err().println(Escape.terminal("Dashboard: " + address));
    } catch (NoAnswerException e) {
      context.printError(e);
      dashboardFailed = true;
    }
  }
}
