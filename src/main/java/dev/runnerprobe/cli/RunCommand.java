package dev.runnerprobe.cli;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.workflow.RunOptions;
import dev.runnerprobe.app.workflow.RunWorkflow;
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

@Command(
    name = "run",
    description = "Run a workflow on this machine, with no Docker and no network.",
    customSynopsis = "runnerprobe workflow run FILE [OPTIONS]",
    sortOptions = false,
    footer = {
      "",
      "Steps run on your own machine, as you, with no sandbox: run only what you trust.",
      "Each job gets a fresh workspace outside your working tree, whatever its runs-on.",
      "Checkout, cache and the artifact actions are built in, and local composite",
      "actions run. Other actions, containers and services are refused at the start.",
      "",
      "Examples:",
      "  runnerprobe workflow run .github/workflows/ci.yml --job test",
      "  runnerprobe workflow run gpu.yml --skip-action actions/setup-python"
    })
final class RunCommand implements Callable<Integer> {
  private final CommandContext context;

  @Mixin private WorkflowFlags workflow = new WorkflowFlags();

  @Option(
      names = "--event",
      paramLabel = "NAME",
      description = "The event that starts it. Default: its only event, else push.")
  private @Nullable String event;

  @Option(
      names = "--event-file",
      paramLabel = "FILE",
      description = "The event's payload, as JSON.")
  private @Nullable Path eventFile;

  @Option(
      names = "--skip-action",
      paramLabel = "OWNER/NAME",
      description = "Leave out the steps that use this action. Repeatable.")
  private List<String> skipped = new ArrayList<>();

  @Option(
      names = "--secret",
      paramLabel = "K=V",
      description = "A secret; K alone takes it from your environment. Repeatable.")
  private List<String> secrets = new ArrayList<>();

  @Option(
      names = "--secret-file",
      paramLabel = "FILE",
      description = "Secrets, one K=V a line. Repeatable.")
  private List<Path> secretFiles = new ArrayList<>();

  @Option(
      names = "--var",
      paramLabel = "K=V",
      description = "An entry of the vars context. Repeatable.")
  private Map<String, String> vars = new LinkedHashMap<>();

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "The most jobs at once. Default: the cores, at least 4.")
  private @Nullable Integer parallel;

  @Mixin private SettingsFlags settings = new SettingsFlags();
  @Mixin private OutputFlags flags = new OutputFlags();

  RunCommand(CommandContext context) {
    this.context = context;
  }

  @Override
  public Integer call() throws InterruptedException {
    return new RunWorkflow(flags.applyTo(context, settings.profiles(List.of())))
        .run(
            workflow.file,
            new RunOptions(
                event,
                eventFile,
                workflow.inputs,
                workflow.jobs,
                skipped,
                secrets,
                secretFiles,
                vars,
                parallel));
  }
}
