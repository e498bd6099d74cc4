package dev.runnerprobe.cli;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ExitCode;
import dev.runnerprobe.app.probe.Fleet;
import dev.runnerprobe.app.probe.FleetOptions;
import dev.runnerprobe.text.InputException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "fleet",
    description = "Probe every runner label, and say what has changed.",
    customSynopsis = "runnerprobe fleet [TARGET]... [OPTIONS]",
    sortOptions = false,
    footer = {
      "",
      "With no target, the labels are those of the settings and, where the token may",
      "list runners, their custom labels. A busy label is not a failure here.",
      "",
      "Examples:",
      "  runnerprobe fleet --dashboard",
      "  runnerprobe fleet --baseline fleet.json --save fleet.json",
      "  runnerprobe fleet --runner h100 --samples 4"
    })
final class FleetCommand implements Callable<Integer> {
  private static final int MOST_SAMPLES = 256;

  private final CommandContext context;

  @Option(
      names = "--baseline",
      paramLabel = "REPORT",
      description = "A saved report to find drift against.")
  private @Nullable Path baseline;

  @Option(
      names = "--dashboard",
      description = "Keep one issue with a table of all labels, and comment on it when one drifts.")
  private boolean dashboard;

  @Option(
      names = "--samples",
      paramLabel = "N",
      description = "Probe each label this many times. Default: 1.")
  private int samples = 1;

  @Mixin private ProbeFlags probeFlags = new ProbeFlags();

  @Mixin private ReportFlags flags = new ReportFlags();

  FleetCommand(CommandContext context) {
    this.context = context;
  }

  @Override
  public Integer call() throws InterruptedException {
    if (samples < 1 || samples > MOST_SAMPLES) {
      throw new InputException("--samples " + samples + " is not from 1 to " + MOST_SAMPLES);
    }
    Fleet fleet =
        new Fleet(
            new FleetOptions(baseline, dashboard, samples),
            flags.applyTo(context).withTimeout(probeFlags.targets().timeouts().commandLimit()));
    if (probeFlags.isDryRun()) {
      fleet.describe(probeFlags.targets());
      return ExitCode.OK;
    }
    return fleet.run(probeFlags.targets());
  }
}
