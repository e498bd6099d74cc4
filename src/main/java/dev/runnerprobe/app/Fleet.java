package dev.runnerprobe.app;

import dev.runnerprobe.config.Settings;
import dev.runnerprobe.publish.Dashboard;
import dev.runnerprobe.report.FleetState;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.report.ReportJson;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Probes every label, and says what has changed. */
public final class Fleet {
  private final FleetOptions options;
  private final Surroundings surroundings;
  private final Survey survey;
  private final Delivery delivery;
  private final @Nullable FleetState baseline;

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
    this.baseline = options.baseline() == null ? null : baseline(options.baseline());
  }

  /** Returns the exit code. */
  public int run(ProbeRequest flags) throws InterruptedException {
    if (options.dashboard()) {
      survey.forge();
    }
    Report report = survey.run(targets(flags), options.samples());
    Dashboard dashboard = null;
    int exitCode = ExitCode.OK;
    try {
      dashboard = options.dashboard() ? survey.forge().dashboard() : null;
    } catch (NoAnswerException e) {
      exitCode = failed(e);
    }
    if (dashboard != null && dashboard.lostItsState()) {
      surroundings.err().println("An edit has damaged the dashboard's state, so it starts afresh.");
    }
    FleetState before =
        baseline != null ? baseline : dashboard != null ? dashboard.state() : FleetState.EMPTY;
    report = before.compare(report);
    exitCode = Math.max(exitCode, delivery.send(report, "fleet", survey::forge));
    try {
      if (dashboard != null) {
        surroundings
            .err()
            .println(Escape.terminal("Dashboard: " + survey.forge().publish(dashboard, report)));
      }
    } catch (NoAnswerException e) {
      exitCode = failed(e);
    }
    return exitCode;
  }

  /** Prints what {@link #run} would do. */
  public void describe(ProbeRequest flags) throws InterruptedException {
    survey.describe(targets(flags), options.samples());
    delivery.describe();
    if (options.dashboard()) {
      surroundings.out().println("Would keep the dashboard issue up to date");
    }
  }

  private int failed(NoAnswerException cause) {
    surroundings.complain(cause);
    return ExitCode.NO_ANSWER;
  }

  private ProbeRequest targets(ProbeRequest flags) throws InterruptedException {
    if (!flags.namesNoTarget()) {
      return flags;
    }
    Settings settings = survey.settings();
    List<String> labels = new ArrayList<>(settings.runners().keySet());
    survey.forge().runners().listedLabels(flags.runnerRequest(settings, 1)).stream()
        .filter(label -> !settings.isDisabled(label))
        .forEach(labels::add);
    if (labels.isEmpty()) {
      labels.addAll(new WorkflowFiles(surroundings).labels());
    }
    if (labels.isEmpty()) {
      throw new InputException(
          "no labels to probe: pass --runner, or list them under runners: in the settings. No workflow"
              + " names one, and the forge's runner list needs a token with administration: read");
    }
    return flags.withLabels(labels);
  }

  private FleetState baseline(Path file) {
    Path path = surroundings.workingFolder().resolve(file);
    if (!Files.exists(path) && delivery.writes(file)) {
      surroundings
          .err()
          .println(Escape.terminal("There is no " + file + " yet; this run makes it."));
      return FleetState.EMPTY;
    }
    return FleetState.of(ReportJson.read(path, file.toString()));
  }
}
