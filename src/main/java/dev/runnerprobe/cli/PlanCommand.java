package dev.runnerprobe.cli;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ProfileOptions;
import dev.runnerprobe.app.workflow.PlanWorkflow;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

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
  private final CommandContext context;

  @Mixin private WorkflowFlags workflow = new WorkflowFlags();

  @Option(
      names = "--event",
      paramLabel = "NAME",
      description = "The event that starts it. Default: its only event, or any.")
  private @Nullable String event;

  @Option(
      names = "--skip-action",
      paramLabel = "OWNER/NAME",
      description = "Has no effect here: a plan runs no action.")
  List<String> skipped = new ArrayList<>();

  @Option(
      names = "--fetch",
      negatable = true,
      description =
          "Whether to fetch the workflows that it calls. Default: RUNNERPROBE_FETCH, else only with --actions-url.")
  private @Nullable Boolean fetch;

  @Mixin private OutputFlags flags = new OutputFlags();

  PlanCommand(CommandContext context) {
    this.context = context;
  }

  @Override
  public Integer call() throws InterruptedException {
    return PlanWorkflow.run(
        workflow.file,
        event,
        workflow.inputs,
        workflow.jobs,
        workflow.actionsUrl,
        flags.applyTo(context, new ProfileOptions(null, null, List.of(), fetch)));
  }
}
