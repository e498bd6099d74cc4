package dev.runnerprobe.cli;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.probe.Analyze;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "analyze",
    description = "Give the same answer from a saved log or a pasted nvidia-smi.",
    customSynopsis = "runnerprobe analyze (FILE... | -) [OPTIONS]",
    sortOptions = false,
    footer = {
      "",
      "Each file is one machine.",
      "",
      "Examples:",
      "  runnerprobe analyze job.log",
      "  nvidia-smi -q | runnerprobe analyze - --profile nvidia-cuda128"
    })
final class AnalyzeCommand implements Callable<Integer> {
  private final CommandContext context;

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "A log, a tool's output or a run's log zip; - for standard input.")
  private List<String> files = new ArrayList<>();

  @Option(
      names = "--label",
      paramLabel = "LABEL",
      description =
          "The runner label to compare the machines with. Default: the one that a probe's log states.")
  private @Nullable String label;

  @Mixin private ReportFlags flags = new ReportFlags();

  AnalyzeCommand(CommandContext context) {
    this.context = context;
  }

  @Override
  public Integer call() {
    return new Analyze(flags.applyTo(context)).run(files, label);
  }
}
