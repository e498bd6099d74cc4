package dev.runnerprobe.cli;

import dev.runnerprobe.app.PlanWorkflow;
import dev.runnerprobe.app.Surroundings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "plan",
    description = "Show a workflow's stages, matrix legs, labels and conditions.",
    customSynopsis = "runnerprobe workflow plan FILE [OPTIONS]",
    sortOptions = false,
    footer = {
      "",
      "Nothing is run. What only a run can know is shown as unknown.",
      "",
      "Examples:",
      "  runnerprobe workflow plan .github/workflows/ci.yml --event pull_request",
      "  runnerprobe workflow plan gpu.yml --input runner=h100 --format markdown"
    })
final class PlanCommand implements Callable<Integer> {
  private final Surroundings surroundings;

  @Parameters(paramLabel = "FILE", description = "The workflow.")
  private Path file = Path.of("");

  @Option(
      names = "--event",
      paramLabel = "NAME",
      description = "What starts it. Default: its only event, or any.")
  private @Nullable String event;

  @Option(
      names = "--input",
      paramLabel = "K=V",
      description = "An input that it declares. Repeatable.")
  private Map<String, String> inputs = new LinkedHashMap<>();

  @Option(
      names = "--job",
      paramLabel = "ID",
      description = "Only this job and those that it needs. Repeatable.")
  private List<String> jobs = new ArrayList<>();

  @Option(
      names = "--skip-action",
      paramLabel = "OWNER/NAME",
      description = "Has no effect here: a plan runs no action.")
  List<String> skipped = new ArrayList<>();

  @Mixin private OutputFlags flags = new OutputFlags();

  PlanCommand(Surroundings surroundings) {
    this.surroundings = surroundings;
  }

  @Override
  public Integer call() {
    return PlanWorkflow.run(file, event, inputs, jobs, flags.output(), flags.forge(), surroundings);
  }
}
