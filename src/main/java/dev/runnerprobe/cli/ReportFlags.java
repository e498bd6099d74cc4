package dev.runnerprobe.cli;

import dev.runnerprobe.app.ForgeOptions;
import dev.runnerprobe.app.OutputOptions;
import dev.runnerprobe.app.ProfileOptions;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of every command that judges machines and gives a report. */
final class ReportFlags {
  @Option(
      names = "--profile",
      paramLabel = "SPEC",
      description =
          "A candidate: nvidia-cuda128, torch==2.10.0+cu128, an nvidia/cuda image or a name from the settings. Repeatable.")
  private List<String> specs = new ArrayList<>();

  @Mixin private SettingsFlags settings = new SettingsFlags();

  @Mixin private OutputFlags output = new OutputFlags();

  ProfileOptions profiles() {
    return settings.profiles(specs);
  }

  OutputOptions output() {
    return output.output();
  }

  ForgeOptions forge() {
    return output.forge();
  }
}
