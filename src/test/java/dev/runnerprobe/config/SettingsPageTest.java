package dev.runnerprobe.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.runnerprobe.advice.Expectation;
import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.testing.ManualPage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsPageTest {
  private static final ManualPage PAGE = ManualPage.of("reference/settings.md");

  @Test
  void itsTablesAreThoseOfTheSchema() throws IOException {
    JsonNode schema = new ObjectMapper().readTree(Path.of("docs/settings.schema.json").toFile());
    PAGE.checkTables(
        "| Key | Meaning |",
        Stream.of("", "/$defs/profile", "/$defs/runner").map(level -> rows(schema.at(level))));
  }

  private static Stream<List<String>> rows(JsonNode level) {
    return level
        .get("properties")
        .propertyStream()
        .map(key -> List.of("`" + key.getKey() + "`", key.getValue().get("description").asText()));
  }

  @Test
  void theManualsExamplesLoadTogether(@TempDir Path root) throws IOException {
    Iterator<String> examples = PAGE.blocks("yaml|json").iterator();
    Files.createDirectory(root.resolve(".github"));
    for (String name : List.of(SettingsFile.NAME, "backends.yaml", ".github/backends.json")) {

      Files.writeString(root.resolve(name), examples.next());
    }
    Settings settings = SettingsFile.load(root, null, null);
    assertThat(settings.profiles())
        .extracting(ProfileDefinition::name)
        .containsExactly("nvidia-cuda128", "nvidia-cuda133", "legacy", "serving");
    assertThat(settings.expectation("H100"))
        .isEqualTo(new Expectation("nvidia-cuda128", "H100", 8));

    Files.writeString(root.resolve(SettingsFile.NAME), examples.next());
    assertThat(SettingsFile.load(root, null, null).placements())
        .containsOnlyKeys("big", "h100-serving");
  }
}
