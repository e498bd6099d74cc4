package dev.runnerprobe.app;

import dev.runnerprobe.config.Settings;
import dev.runnerprobe.config.SettingsFile;
import dev.runnerprobe.text.InputException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The flags that say which profiles to choose among; null or empty where not given. */
public record ProfileOptions(
    @Nullable Path config, @Nullable Path profilesFrom, List<String> specs) {
  /** Throws {@link InputException} for bad settings. */
  public Settings settings(CommandContext context) {
    Settings settings = SettingsFile.load(context.workingFolder(), config, profilesFrom);
    settings.files().forEach(context.files()::input);
    return settings;
  }
}
