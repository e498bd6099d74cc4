package dev.runnerprobe.cli;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.workflow.AuditWorkflows;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "audit",
    description = "Check which profile each workflow sends to each label.",
    customSynopsis = "runnerprobe audit [PATH...] [OPTIONS]",
    sortOptions = false,
    footer = {
      "",
      "A mapping that cannot be read with confidence gives no finding.",
      "",
      "Examples:",
      "  runnerprobe audit",
      "  runnerprobe fleet --save fleet.json",
      "  runnerprobe audit --inventory fleet.json"
    })
final class AuditCommand implements Callable<Integer> {
  private final CommandContext context;

  @Parameters(
      paramLabel = "PATH",
      description = "A workflow, a folder of them or a repository. Default: this repository.")
  private List<Path> paths = new ArrayList<>();

  @Option(
      names = "--inventory",
      paramLabel = "REPORT",
      description = "A saved report of the machines, to compare the profiles with.")
  private @Nullable Path inventory;

  @Mixin private SettingsFlags settings = new SettingsFlags();

  @Mixin private OutputFlags flags = new OutputFlags();

  AuditCommand(CommandContext context) {
    this.context = context;
  }

  @Override
  public Integer call() {
    return new AuditWorkflows(paths, flags.applyTo(context, settings.profiles(List.of())))
        .run(inventory);
  }
}
