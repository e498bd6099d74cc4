package dev.runnerprobe.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.advice.Expectation;
import dev.runnerprobe.profile.ProfileDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsPageTest {
  @Test
  void theManualsExamplesLoadTogether(@TempDir Path root) throws IOException {
    Matcher example =
        Pattern.compile("(?s)```(?:yaml|json)\n(.*?)```")
            .matcher(Files.readString(Path.of("docs/settings.md")));
    Files.createDirectory(root.resolve(".github"));
    for (String name : List.of(SettingsFile.NAME, "backends.yaml", ".github/backends.json")) {
      assertThat(example.find()).isTrue();
      Files.writeString(root.resolve(name), example.group(1));
    }
    Settings settings = SettingsFile.load(root, null, null);
    assertThat(settings.profiles())
        .extracting(ProfileDefinition::name)
        .containsExactly("nvidia-cuda128", "nvidia-cuda133", "legacy", "serving");
    assertThat(settings.expectation("H100"))
        .isEqualTo(new Expectation("nvidia-cuda128", "H100", 8));
    assertThat(example.find()).isTrue();
    Files.writeString(root.resolve(SettingsFile.NAME), example.group(1));
    assertThat(SettingsFile.load(root, null, null).placements())
        .containsOnlyKeys("big", "h100-serving");
  }
}
