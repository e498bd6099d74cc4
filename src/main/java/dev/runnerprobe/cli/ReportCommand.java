package dev.runnerprobe.cli;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.report.DiagnoseRun;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "report",
    description = "Say why a run is red: the machine, the profile or the project.",
    customSynopsis = "runnerprobe report --run ID_OR_URL [OPTIONS]",
    sortOptions = false,
    footer = {
      "",
      "Where the log does not show the cause plainly, it is unknown.",
      "",
      "Examples:",
      "  runnerprobe report --run https://github.com/OWNER/NAME/actions/runs/123",
      "  runnerprobe report --run 123 --inventory fleet.json --comment 42"
    })
final class ReportCommand implements Callable<Integer> {
  private final CommandContext context;

  @Option(
      names = "--run",
      required = true,
      paramLabel = "ID_OR_URL",
      description = "A run's id, or the address of a run, an attempt or a job.")
  private String run = "";

  @Option(
      names = "--inventory",
      paramLabel = "REPORT",
      description = "A saved report of the machines, to name the profile that would work.")
  private @Nullable Path inventory;

  @Option(
      names = "--quiet-pass",
      description = "Where no job failed, update our comment but add none.")
  private boolean quietPass;

  @Mixin private SettingsFlags settings = new SettingsFlags();

  @Mixin private OutputFlags flags = new OutputFlags();

  ReportCommand(CommandContext context) {
    this.context = context;
  }

  @Override
  public Integer call() throws InterruptedException {
    return new DiagnoseRun(flags.applyTo(context, settings.profiles(List.of())))
        .run(run, inventory, quietPass);
  }
}
