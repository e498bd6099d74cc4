package dev.runnerprobe.cli;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ExitCode;
import dev.runnerprobe.app.probe.Dispatch;
import dev.runnerprobe.app.probe.ProbeRequest;
import dev.runnerprobe.text.InputException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "dispatch",
    description = "Probe machines, and say which profile fits each.",
    customSynopsis = "runnerprobe dispatch TARGET... [OPTIONS]",
    sortOptions = false,
    footer = {
      "",
      "--runner needs the workflow that init installs, pushed to the default branch,",
      "and a token: from gh auth login, or in GH_TOKEN or GITEA_TOKEN.",
      "",
      "Examples:",
      "  runnerprobe dispatch --local",
      "  runnerprobe dispatch --runner h100 --comment 42",
      "  runnerprobe dispatch --runner h100 --profile cu128 --profile cu126"
    })
final class DispatchCommand implements Callable<Integer> {
  private final CommandContext context;

  @Mixin private ProbeFlags probeFlags = new ProbeFlags();

  @Mixin private ReportFlags flags = new ReportFlags();

  DispatchCommand(CommandContext context) {
    this.context = context;
  }

  @Override
  public Integer call() throws InterruptedException {
    ProbeRequest targets = probeFlags.targets();
    if (targets.namesNoTarget()) {
      throw new InputException(
          "name a target: --runner LABEL, --ssh HOST, --kube-node NAME, or --local for this machine");
    }
    Dispatch dispatch =
        new Dispatch(flags.applyTo(context).withTimeout(targets.timeouts().commandLimit()));
    if (probeFlags.isDryRun()) {
      dispatch.describe(targets);
      return ExitCode.OK;
    }
    return dispatch.run(targets);
  }
}
