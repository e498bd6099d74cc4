package dev.runnerprobe.cli;

import dev.runnerprobe.app.ProfileOptions;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that name the settings. */
final class SettingsFlags {
  @Option(
      names = "--profiles-from",
      paramLabel = "FILE",
      description =
          "A file of candidate profiles, or one that declares builds, such as pyproject.toml or a Dockerfile.")
  private @Nullable Path profilesFrom;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The settings. Default: .github/runnerprobe.yml.")
  private @Nullable Path config;

  @Option(
      names = "--fetch",
      negatable = true,
      description =
          "Whether an image's registry or an action's repository may be asked. Default: RUNNERPROBE_FETCH, else on, except in audit.")
  private @Nullable Boolean fetch;

  ProfileOptions profiles(List<String> specs) {
    return new ProfileOptions(config, profilesFrom, specs, fetch);
  }
}
