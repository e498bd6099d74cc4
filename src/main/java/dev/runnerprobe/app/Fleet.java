package dev.runnerprobe.app;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.publish.Dashboard;
import dev.runnerprobe.report.FleetState;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.text.Escape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Probes every label, and says what has changed. */
public final class Fleet {
  private final FleetOptions options;
  private final Surroundings surroundings;
  private final Survey survey;
  private final Delivery delivery;
  private final FleetFiles files;
  private int exitCode = ExitCode.OK;

  public Fleet(
      FleetOptions options,
      ProfileOptions profiles,
      OutputOptions output,
      ForgeOptions forge,
      Surroundings surroundings) {
    this(options, output, new Survey(profiles, forge, surroundings), surroundings);
  }

  Fleet(FleetOptions options, OutputOptions output, Survey survey, Surroundings surroundings) {
    this.options = options;
    this.surroundings = surroundings;
    this.survey = survey;
    this.delivery = new Delivery(output, surroundings);
    this.files = new FleetFiles(options.baseline(), output, surroundings);
  }

  /** Returns the exit code. */
  public int run(ProbeRequest flags) throws InterruptedException {
    if (options.dashboard()) {
      survey.forge();
    }
    FleetLabels labels = flags.namesNoTarget() ? labels(flags) : null;
    Report found =
        survey.run(labels == null ? flags : flags.withLabels(labels.all()), options.samples());
    found =
        delivery.mask(labels == null ? found : found.withListed(labels.listed()), survey::forge);
    Dashboard dashboard = dashboard();
    if (dashboard != null && dashboard.lostItsState()) {
      surroundings.err().println("An edit has damaged the dashboard's state, so it starts afresh.");
    }
    FleetState onDashboard = dashboard == null ? FleetState.EMPTY : dashboard.state();
    Report report = files.update(found, onDashboard, delivery::write);
    if (labels != null) {
      sayUnprobed(report, onDashboard.merged(FleetState.of(report)));
    }
    exitCode = Math.max(exitCode, delivery.comment(report, "fleet", survey::forge));
    try {
      if (dashboard != null) {
        surroundings
            .err()
            .println(Escape.terminal("Dashboard: " + survey.forge().publish(dashboard, report)));
      }
    } catch (NoAnswerException e) {
      failed(e);
    }
    return exitCode;
  }

  /** Prints what {@link #run} would do. */
  public void describe(ProbeRequest flags) {
    survey.describe(
        flags.namesNoTarget() ? flags.withLabels(labels(flags).all()) : flags, options.samples());
    delivery.describe();
    if (options.dashboard()) {
      surroundings.out().println("Would keep the dashboard issue up to date");
    }
  }

  private FleetLabels labels(ProbeRequest flags) {
    FleetLabels labels = FleetLabels.find(flags, survey, this::known, surroundings);
    exitCode = labels.listFailed() ? ExitCode.NO_ANSWER : exitCode;
    return labels;
  }

  private FleetState known() {
    Dashboard dashboard = dashboard();
    return requireNonNullElse(files.state(), FleetState.EMPTY)
        .merged(dashboard == null ? FleetState.EMPTY : dashboard.state());
  }

  /** Null where none is kept, or it cannot be read. */
  private @Nullable Dashboard dashboard() {
    try {
      return options.dashboard() ? survey.forge().dashboard() : null;
    } catch (NoAnswerException e) {
      failed(e);
      return null;
    }
  }

  private void sayUnprobed(Report report, FleetState known) {
    List<String> unprobed =
        known.labels(false).stream()
            .filter(
                label ->
                    report.nodes().stream().noneMatch(node -> node.place().equalsIgnoreCase(label)))
            .toList();
    if (!unprobed.isEmpty()) {
      surroundings
          .err()
          .println(
              Escape.terminal(
                  "Kept as last known, since neither the settings nor a runner list that this token can read name them: "
                      + String.join(", ", unprobed)));
    }
  }

  private void failed(NoAnswerException cause) {
    surroundings.complain(cause);
    exitCode = ExitCode.NO_ANSWER;
  }
}
