package dev.runnerprobe.cli;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.workflow.RunOptions;
import dev.runnerprobe.app.workflow.RunWorkflow;
import dev.runnerprobe.workflow.LegFilter;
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
    description = "Run a workflow on this machine.",
    customSynopsis = "runnerprobe workflow run FILE [OPTIONS]",
    sortOptions = false,
    footer = {
      "",
      "Steps and fetched actions run on your machine, as you, with no sandbox: run only",
      "what you trust. github.token is empty unless you pass --secret GITHUB_TOKEN.",
      "Each job gets a fresh workspace outside your working tree, whatever its runs-on.",
      "JavaScript actions use your Node, and containers your docker or podman.",
      "",
      "Examples:",
      "  runnerprobe workflow run .github/workflows/ci.yml --dry-run",
      "  runnerprobe workflow run gpu.yml --job test --matrix cuda=13.0 --no-container"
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
      names = "--matrix",
      paramLabel = "K=V",
      description = "Only the legs whose matrix has this value. Repeatable.")
  private List<String> matrix = new ArrayList<>();

  @Option(
      names = "--dry-run",
      description = "List what would be fetched, started and run, and do none of it.")
  private boolean dryRun;

  @Option(
      names = "--no-container",
      description = "Run a container job's steps on this machine, and start no service.")
  private boolean noContainer;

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
      names = "--env",
      paramLabel = "K=V",
      description = "A variable for every step, over the workflow's and the job's. Repeatable.")
  private Map<String, String> env = new LinkedHashMap<>();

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
                LegFilter.of(matrix),
                skipped,
                secrets,
                secretFiles,
                vars,
                env,
                parallel,
                !noContainer,
                workflow.actionsUrl,
                dryRun));
  }
}
