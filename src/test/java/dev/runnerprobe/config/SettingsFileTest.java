package dev.runnerprobe.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.runnerprobe.advice.Expectation;
import dev.runnerprobe.finding.RuleLevels;
import dev.runnerprobe.finding.Severity;
import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.testing.Shared;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsFileTest {
  private static final String BACKENDS =
      """
      index: somewhere
      backends:
        nvidia-cuda128:
          python: "3.12"
          env: {A: b}
          triton: triton==3.4.0
          deps: [torch==2.8.0+cu128, torchvision==0.23.0]
        nvidia-next: {cuda: 12.10, glibc: 2.30}
      """;

  @TempDir Path root;

  @BeforeEach
  void makeRepository() throws IOException {
    write(".git", "gitdir: elsewhere");
    write("src/backends.yaml", BACKENDS);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), text);
  }

  private Settings load(String settings) throws IOException {
    write(SettingsFile.NAME, settings);
    return SettingsFile.load(root.resolve("src"), null, null);
  }

  private ProfileDefinition profile(String keys) throws IOException {
    return load("profiles: {p: {" + keys + "}}").profile("p");
  }

  @Test
  void noFileAndAnEmptyFileGiveTheDefaults() throws IOException {
    Settings defaults =
        new Settings(
            "runnerprobe.yml",
            List.of(),
            null,
            Map.of(),
            RuleLevels.DEFAULT,
            List.of(),
            Set.of(),
            Map.of(),
            List.of(),
            List.of(),
            List.of());
    assertThat(SettingsFile.load(root, null, null)).isEqualTo(defaults);
    assertThat(load("# nothing\nprofiles:\nrunners:\nrules:\n"))
        .usingRecursiveComparison()
        .ignoringFields("files")
        .isEqualTo(defaults);
  }

  @Test
  void theSettingsAreLaidOverTheProjectsFileKeyByKey() throws IOException {
    Settings settings =
        load(
            """
            workflow: probe-node.yaml
            profiles-from: src/backends.yaml
            profiles:
              legacy: {vendor: NVIDIA, cuda: "11.4", archs: ["3.7"]}
              nvidia-cuda128: {glibc: "2.38", otherwise: use triton}
              nvidia-next: {glibc: null}
            """);
    assertThat(settings.workflow()).isEqualTo("probe-node.yaml");
    assertThat(settings.profilesSource())
        .isEqualTo("src/backends.yaml and .github/runnerprobe.yml");
    assertThat(settings.profiles())
        .extracting(
            ProfileDefinition::name,
            ProfileDefinition::cuda,
            ProfileDefinition::glibc,
            ProfileDefinition::vendor)
        .containsExactly(
            tuple("nvidia-cuda128", null, Version.of("2.38"), null),
            tuple("nvidia-next", Version.of("12.10"), null, null),
            tuple("legacy", Version.of("11.4"), null, "nvidia"));
    assertThat(settings.profile("nvidia-cuda128").pins())
        .containsExactly("torch==2.8.0+cu128", "torchvision==0.23.0", "triton==3.4.0");
    assertThat(settings.profile("nvidia-cuda128").otherwise()).isEqualTo("use triton");
  }

  @Test
  void theFlagsFileGivesTheCandidatesAndOthersStayReachableByName() throws IOException {
    write(SettingsFile.NAME, "profiles-from: gone.yaml\nprofiles: {legacy: {cuda: 11.4}}");
    Settings settings = SettingsFile.load(root.resolve("src"), null, Path.of("backends.yaml"));
    assertThat(settings.profiles())
        .extracting(ProfileDefinition::name)
        .containsExactly("nvidia-cuda128", "nvidia-next");
    assertThat(settings.profilesSource()).isEqualTo("backends.yaml");
    assertThat(settings.profile("legacy").cuda()).hasToString("11.4");
    assertThat(settings.profile("other")).isNull();
  }

  @Test
  void pathsInAnotherRepositorysSettingsStartAtThatRoot(@TempDir Path elsewhere)
      throws IOException {
    write("ci/probe.yml", "profiles-from: /src/backends.yaml");
    assertThat(SettingsFile.load(elsewhere, root.resolve("ci/probe.yml"), null).profiles())
        .hasSize(2);
  }

  @Test
  void theLongExtensionIsFoundToo() throws IOException {
    write(".github/runnerprobe.yaml", "workflow: a.yml");
    assertThat(SettingsFile.load(root, null, null).workflow()).isEqualTo("a.yml");
  }

  @Test
  void aFileThatAFlagNamesMustBeThereAndOfItsKind() throws IOException {
    write("list.json", "[]");
    assertThatThrownBy(() -> SettingsFile.load(root, Path.of("gone.yml"), null))
        .hasMessage("cannot read gone.yml: no such file or folder");
    assertThatThrownBy(() -> SettingsFile.load(root, null, Path.of("list.json")))
        .hasMessageContainingAll("no profiles found", "runners-from");
  }

  @ParameterizedTest
  @CsvSource({"30GiB,30720", "30 gib,30720", "1.5Gi,1536", "24GB,22889", "30000MiB,30000"})
  void memoryIsReadWithItsUnit(String size, long mib) throws IOException {
    assertThat(profile("min-memory: " + size).minMemoryMib()).isEqualTo(mib);
  }

  @Test
  void valuesAreReadAsPeopleWriteThem() throws IOException {
    assertThat(profile("archs: '8.0;8.6 9.0+PTX'").archs())
        .containsExactly("8.0", "8.6", "9.0+PTX");
    assertThat(profile("sdk: CANN 8.5.0").sdk()).hasToString("8.5.0");
    assertThat(profile("torch: 2.9.0+cu126, deps: [torch==2.8.0, torch-npu==2.9.0]").pins())
        .containsExactly("torch-npu==2.9.0", "torch==2.9.0+cu126");
  }

  @Test
  void runnersComeFromTheProjectsListUnderTheSettings() throws IOException {
    write(
        "runners.json",
        """
        [
        \t{"backend": "nvidia-cuda133", "runner_label": "h100", "enabled": true},
        \t{"backend": "nvidia-cuda128", "runner_label": "spare", "enabled": false},
        \t{"vendor": "hygon", "runner_label": "dcu"},
        \t{"backend": "a", "runner_label": "both"}, {"backend": "b", "runner_label": "Both"}
        ]
        """);
    Settings settings =
        load("runners-from: runners.json\nrunners: {H100: {gpu: H100, count: 8}, v100: }");
    assertThat(settings.runners().keySet()).containsExactly("h100", "dcu", "both", "v100");
    assertThat(settings.expectation("H100"))
        .isEqualTo(new Expectation("nvidia-cuda133", "H100", 8));
    assertThat(settings.expectation("dcu").profile()).isEqualTo("hygon");
    assertThat(settings.expectation("both")).isEqualTo(Expectation.NONE);
    assertThat(settings.expectation("spare")).isEqualTo(Expectation.NONE);
  }

  @Test
  void aPastedNoBreakSpaceIsNamed() {
    assertThatThrownBy(() -> load("workflow:\u00a0a.yml\nrules:\n"))
        .hasMessageContaining("line 1 has a no-break");
  }

  @Test
  void anEmptyFileOfRunnersIsRefused() throws IOException {
    Files.createFile(root.resolve("empty.json"));
    assertThatThrownBy(() -> load("runners-from: empty.json"))
        .hasMessage("empty.json:1:1: no runners found: the file is empty");
  }

  @Test
  void rulesAreSwitchedOffOrGivenALevel() throws IOException {
    assertThat(load("rules: {label-mismatch: off, smi-not-found: Error}").rules())
        .isEqualTo(
            new RuleLevels(Set.of("label-mismatch"), Map.of("smi-not-found", Severity.ERROR)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          profiles_from: a                 | :1:1: unknown key "profiles_from" in the settings; did you mean "profiles-from"? Allowed: workflow,
          zzzzzz: a                        | in the settings. Allowed: workflow,
          profiles: {p: {cdua: 12.8}}      | :1:16: unknown key "cdua" in profile p; did you mean "cuda"?
          profiles: {p: {cuda: 128}}       | :1:22: cuda: "128" is not a CUDA version such as 12.8
          profiles: {p: {min-memory: 30}}  | min-memory: "30" is not a size with its unit
          profiles: {p: {archs: [hopper]}} | archs: has "hopper"
          profiles: [p]                    | profiles must be a mapping
          profiles-from: backends.yaml     | :1:16: profiles-from: "backends.yaml" names no file; paths start at
          runners-from: src/backends.yaml  | src/backends.yaml:1:1: a file of runners must be a list
          profiles: {a: {vendor: nvidia.}} | "nvidia." is not a vendor
          runners: {a: {gpus: H100}}       | did you mean "gpu"?
          runners: {a: {count: -1}}        | count: "-1" is not a number of GPUs
          runners: {a: {}, A: {}}          | the label "A" is repeated
          rules: {label_mismach: off}      | :1:9: unknown finding "label_mismach" in rules; did you mean "label-mismatch"?
          rules: {everything: off}         | unknown finding "everything" in rules. The ids
          rules: {label-mismatch: loud}    | "loud" is not off, info, warning or error
          rules: {label-mismatch: }        | needs a level
          """)
  void mistakesAreRefusedWithTheirPlaceAndFix(String settings, String message) {
    assertThatThrownBy(() -> load(settings))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aRealProjectsFilesAreReadUnchanged() throws IOException {
    Settings settings =
        load(
            StarterSettings.line("profiles-from", Shared.file("samples/backends.yaml").toString())
                + "\n"
                + StarterSettings.line(
                    "runners-from", Shared.file("samples/backends.json").toString()));
    assertThat(settings.profiles()).hasSize(19);
    assertThat(settings.profile("nvidia-cuda133").pins())
        .contains("torch==2.11.0+cu130", "flagtree==0.6.1");
    assertThat(settings.runners()).hasSize(15).doesNotContainKey("h20-cu128");
    assertThat(settings.expectation("h20").profile()).isEqualTo("nvidia-cuda133");
  }
}
