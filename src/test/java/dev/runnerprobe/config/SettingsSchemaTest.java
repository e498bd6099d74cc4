package dev.runnerprobe.config;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.testing.Golden;
import dev.runnerprobe.testing.ManualPage;
import dev.runnerprobe.text.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

/** The published schema and the reader accept the same settings. */
class SettingsSchemaTest {
  private static final Path FILE = Path.of("docs/settings.schema.json");
  private static final ObjectMapper MAPPER = new ObjectMapper();

  @TempDir Path root;
  private JsonNode document;
  private Schema schema;

  @BeforeEach
  void aRepositoryWithTheFilesThatExamplesName() throws IOException {
    document = MAPPER.readTree(FILE.toFile());
    schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12).getSchema(document);
    Files.createDirectory(root.resolve(".github"));
    Files.writeString(root.resolve("backends.yaml"), "backends: {nvidia-cuda128: }");
    Files.writeString(root.resolve(".github/backends.json"), "[]");
  }

  private boolean schemaAccepts(String settings) {
    Object loaded = new Yaml().load(settings);
    JsonNode tree = MAPPER.valueToTree(loaded);
    return schema.validate(tree).isEmpty();
  }

  private void read(String settings) throws IOException {
    Files.writeString(root.resolve(SettingsFile.NAME), settings);
    SettingsFile.load(root, null, null);
  }

  private void bothAccept(String settings) throws IOException {
    read(settings);
    assertThat(schemaAccepts(settings)).as(settings).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                 | profils: {}
      /$defs/profile                     | profiles: {a: {glib: 2.38}}
      /$defs/runner                      | runners: {a: {gpus: H100}}
      /$defs/runner/properties/container | runners: {a: {container: {image: b, option: c}}}
      /properties/causes                 | causes: {machines: a}
      """)
  void bothRefuseAMisspeltKeyAndAllowTheSameOnes(String level, String settings) {
    JsonNode properties = document.at(level + "/properties");
    List<String> keys = properties.propertyStream().map(Map.Entry::getKey).toList();
    assertThat(schemaAccepts(settings)).isFalse();
    assertThatThrownBy(() -> read(settings))
        .satisfies(
            refusal ->
                assertThat(refusal.getMessage().split("Allowed: ")[1].split(", "))
                    .containsExactlyInAnyOrderElementsOf(keys));
    assertThat(properties).allMatch(key -> key.hasNonNull("description"));
  }

  @Test
  void rulesTakesTheIdOfEveryFinding() throws IOException {
    String ids =
        FindingKind.configurableIds().stream()
            .sorted()
            .map(id -> "        \"" + id + "\"")
            .collect(joining(",\n"));
    Golden.check(
        FILE, Files.readString(FILE).replaceFirst("(?<=\"enum\": \\[\n)[^]]*", ids + "\n      "));
    bothAccept(
        FindingKind.configurableIds().stream()
            .map(id -> id + ": info")
            .collect(joining(", ", "rules: {", "}")));
  }

  @Test
  void bothAcceptTheManualsExamples() throws IOException {
    List<String> examples = new ArrayList<>();
    for (ManualPage page : ManualPage.all()) {
      page.blocks("yaml").stream()
          .filter(text -> document.get("properties").has(text.split(":", 2)[0]))
          .forEach(examples::add);
    }
    assertThat(examples).hasSizeGreaterThanOrEqualTo(4);
    for (String example : examples) {
      bothAccept(example);
    }
  }

  @Test
  void bothAcceptTheStarterFileAlsoWithItsExamplesSwitchedOn() throws IOException {
    String starter = StarterSettings.text(ProjectFiles.search(root), List.of(), List.of());
    String switchedOn = starter.replaceAll("(?m)^# (?=[a-z ])", "");
    assertThat(switchedOn).contains("\nrules:\n");
    bothAccept(starter);
    bothAccept(switchedOn);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{workflow: , profiles-from: , profiles: , runners-from: , runners: , rules: , causes: }",
        "{workflow: 1234, profiles: {a: }, runners: {a: }}",
        "profiles: {a: {cuda: 12.8, glibc: 2.38, sdk: 8, archs: 8.0, deps: torch==2.10.0}}",
        "profiles: {a: {cuda: '12.8', archs: [8.0, sm_90, null], deps: , torch: [2.10.0]}}",
        "runners: {a: {gpu: 4090, count: 8, labels: b, container: c}}",
        "runners: {a: {count: '8', labels: [], group: 1, container: {image: c, options: }}}",
        "rules: {xid: off, ecc-off: 'off', disk-low: Error, gpu-in-use: false}",
        "causes: {machine: a, profile: [b, 137], other: }"
      })
  void bothAcceptAValueOrAListANumberOrTextAndNothing(String settings) throws IOException {
    bothAccept(settings);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rules: {label-mismach: error}",
        "rules: {xid: fatal}",
        "rules: {xid: }",
        "profiles: [a]",
        "profiles: {a: {cuda: [12.8]}}",
        "runners: {a: b}",
        "runners: {a: {count: -1}}",
        "runners: {a: {container: {options: b}}}"
      })
  void bothRefuseAnUnknownFindingAndAWrongShape(String settings) {
    assertThat(schemaAccepts(settings)).isFalse();
    assertThatThrownBy(() -> read(settings)).isInstanceOf(InputException.class);
  }
}
