package dev.runnerprobe.cli;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ExitCode;
import dev.runnerprobe.app.probe.CaseSelection;
import dev.runnerprobe.app.probe.Check;
import dev.runnerprobe.app.probe.Dispatch;
import dev.runnerprobe.app.probe.ProbeRequest;
import dev.runnerprobe.text.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "Run your YAML test cases on machines.",
    customSynopsis = "runnerprobe check PATH... [TARGET]... [OPTIONS]",
    sortOptions = false,
    footer = {
      "",
      "With no target, the steps run on this machine, as you, in the repository's root.",
      "--runner needs the workflow that init writes from the cases. A case's criteria",
      "are shown, and not judged. With no --timeout, a target has 30m more than the",
      "steps' own limits.",
      "",
      "Examples:",
      "  runnerprobe check tests/gpu",
      "  runnerprobe check tests/gpu --suite runtime --ssh gpu-01 --ssh gpu-02",
      "  runnerprobe check tests/gpu --runner h100 --comment 42"
    })
final class CheckCommand implements Callable<Integer> {
  private final CommandContext context;

  @Parameters(paramLabel = "PATH", description = "A test case, or a folder with .yml files.")
  private List<Path> paths = new ArrayList<>();

  @Option(names = "--suite", paramLabel = "S", description = "Run this suite. Repeatable.")
  private List<String> suites = new ArrayList<>();

  @Option(names = "--id", paramLabel = "ID", description = "Run this case. Repeatable.")
  private List<String> ids = new ArrayList<>();

  @Option(names = "--tag", paramLabel = "T", description = "Run cases with this tag. Repeatable.")
  private List<String> tags = new ArrayList<>();

  /** Taken so that one list of flags serves every command; check never launches the canary. */
  @Option(names = "--no-canary", hidden = true)
  boolean noCanary;

  @Mixin private TargetFlags targetFlags = new TargetFlags();
  @Mixin private ReportFlags flags = new ReportFlags();

  CheckCommand(CommandContext context) {
    this.context = context;
  }

  @Override
  public Integer call() throws InterruptedException {
    ProbeRequest targets = targetFlags.targets();
    if (targets.kube() != null && targets.kube().job() != null) {
      return runJob(targets);
    }
    if (paths.isEmpty()) {
      throw new InputException("name a test case, or a folder of them: runnerprobe check PATH");
    }
    Check check =
        new Check(
            new CaseSelection(paths, suites, ids, tags),
            flags.applyTo(context).withTimeout(targets.timeouts().commandLimit()));
    if (targetFlags.isDryRun()) {
      check.describe(targets);
      return ExitCode.OK;
    }
    return check.run(targets);
  }

  private int runJob(ProbeRequest targets) throws InterruptedException {
    if (!Stream.of(paths, suites, ids, tags, targets.labels(), targets.hosts())
            .allMatch(List::isEmpty)
        || targets.local()) {
      throw new InputException(
          "check --kube-job runs that Job alone, on Kubernetes nodes; run test cases and other targets in a command of their own");
    }
    Dispatch dispatch =
        new Dispatch(flags.applyTo(context).withTimeout(targets.timeouts().commandLimit()));
    if (targetFlags.isDryRun()) {
      dispatch.describe(targets);
      return ExitCode.OK;
    }
    return dispatch.run(targets, "check");
  }
}
