package dev.runnerprobe.checks;

import static dev.runnerprobe.testing.CaseFolder.statuses;
import static dev.runnerprobe.testing.CaseFolder.step;
import static dev.runnerprobe.testing.CaseFolder.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.testing.CaseFolder;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which cases run, and what is reported. */
@Tag("slow")
class CheckTest {
  @TempDir Path root;
  private CaseFolder cases;

  @BeforeEach
  void makeFolder() throws IOException {
    cases = new CaseFolder(root);
    FakeMachine.h100().install(cases.tools());
  }

  private List<String> run(String... flags) {
    return statuses(
        cases
            .check(
                Stream.concat(Stream.of("--format=json"), Stream.of(flags)).toArray(String[]::new))
            .node());
  }

  @Test
  void priorityOrdersCasesAndDependenciesComeFirst() throws IOException {
    cases.write("a.yml", yaml("A", "priority: 3", "true"));
    cases.write("b.yml", yaml("B", "priority: 2\ndependencies: [D]", "true"));
    cases.write("deep/c.yml", yaml("C", "", "true"));
    cases.write("d.yml", yaml("D", "priority: 9", "true"));
    assertThat(run()).containsExactly("C passed", "D passed", "B passed", "A passed");
  }

  @Test
  void onlyAnExitCodeHoldsDependantsBack() throws IOException {
    cases.write("a.yml", yaml("A", "", "false", "true"));
    cases.write("b.yml", yaml("B", "dependencies: [A]", "touch ran"));
    cases.write("c.yml", yaml("C", "dependencies: [B]", "touch ran"));
    cases.write("d.yml", yaml("D", "") + step("true", "expectPatterns: [x]"));
    cases.write("e.yml", yaml("E", "dependencies: [D]", "true"));
    assertThat(run()).containsExactly("A failed", "B skipped", "C skipped", "D failed", "E passed");
    assertThat(root.resolve("ran")).doesNotExist();
  }

  @Test
  void capturedValuesStayInTheirCase() throws IOException {
    cases.write("a.yml", yaml("A", "") + step("echo '{\"v\": 1}'", "capture: {v: v}"));
    cases.write("b.yml", yaml("B", "") + step("echo '{{v}}'", "expectPatterns: ['{{v}}']"));
    assertThat(run()).containsExactly("A passed", "B passed");
  }

  @Test
  void filtersPullDependenciesIn() throws IOException {
    cases.write("a.yml", yaml("A", "", "true").replace("runtime", "build"));
    cases.write("b.yml", yaml("B", "tags: [smoke]\ndependencies: [A]", "true"));
    cases.write("c.yml", yaml("C", "", "true"));
    assertThat(run("--tag", "smoke")).containsExactly("A passed", "B passed");
    assertThat(run("--suite", "runtime", "--id", "C", "--id", "A")).containsExactly("C passed");
    Run none = cases.check("--suite", "biuld");
    assertThat(none.exitCode()).isEqualTo(2);
    assertThat(none.err()).contains("did you mean \"build\"");
  }

  @Test
  void everyInvalidFileIsNamedAndNothingRuns() throws IOException {
    cases.write("a.yml", yaml("A", "", "touch ran"));
    cases.write("b.yml", yaml("B", "timeout: 2m", "true"));
    cases.write("c.yml", yaml("C", "") + "  - name: no command\n");
    cases.write("d.yml", yaml("D", "") + step("true", "expectPatterns: ['(']"));
    cases.write("e.yml", "id: [\n");
    cases.write("f.yml", "");
    Run run = cases.check();
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err().lines()).hasSize(5);
    assertThat(run.err())
        .contains(
            "cases/b.yml:4:10: timeout: \"2m\" is not a number of milliseconds",
            "cases/c.yml:6:5: a step needs \"command\"",
            "cases/d.yml:9:22: \"(\" is not a regular expression",
            "cases/e.yml:",
            "cases/f.yml:1:1: a test case needs \"id\"");
    assertThat(root.resolve("ran")).doesNotExist();
  }

  @Test
  void aDuplicateIdNamesBothPlaces() throws IOException {
    cases.write("a.yml", yaml("A", "", "true"));
    assertThat(run("cases/a.yml")).containsExactly("A passed");
    cases.write("b.yml", yaml("A", "", "true"));
    assertThat(cases.check().err())
        .contains("cases/b.yml:1:5: the id \"A\" is repeated; it is first at cases/a.yml:1:5");
  }

  @Test
  void aCycleIsPrintedWholeWhateverIsSelected() throws IOException {
    cases.write("a.yml", yaml("A", "dependencies: [B]", "true"));
    cases.write("b.yml", yaml("B", "dependencies: [C]", "true"));
    cases.write("c.yml", yaml("C", "dependencies: [B]", "true"));
    cases.write("d.yml", yaml("D", "", "true"));
    assertThat(cases.check("--id", "D").err())
        .contains("cases/c.yml:4:16: the dependencies form a cycle: B → C → B");
  }

  @Test
  void doubtsAboutFilesAreWarnings() throws IOException {
    cases.write(
        "a.yml",
        yaml("A", "dependencies: [GONE]\nissue: ''\nowner: us\nintent: {user_story: x}")
            + step("true", "expectPattern: [x]\nreconnectLogs: true"));
    cases.write("b.yaml", yaml("B", "", "false"));
    cases.write("c.yml.disabled", yaml("C", "", "false"));
    Run run = cases.check();
    assertThat(run.exitCode()).isZero();
    assertThat(run.err()).contains("cases/b.yaml is left out");
    assertThat(run.out())
        .contains("GONE is not among the files", "did you mean \"expectPatterns\"")
        .doesNotContain("owner");
    assertThat(cases.check("--fail-on", "warning").exitCode()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "markdown", "json", "junit"})
  void aFailureShowsItsStepItsLinesAndTheMachine(String format) throws IOException {
    Files.createFile(Files.createDirectory(root.resolve("dev")).resolve("nvidiactl"));
    cases.write("a.yml", yaml("A", "criteria: The GPU is fast.", "echo no device; exit 3"));
    Run run = cases.check("--format", format);
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out())
        .contains(
            "a step", "exit code 3", "no device", "uvm-missing", "The GPU is fast.", "not judged");
    assertThat(cases.check("--fail-on", "never").exitCode()).isZero();
  }

  @Test
  void aStepsOutputStaysTextAndIsNoFact() throws IOException {
    cases.write(
        "a.yml",
        yaml(
            "A",
            "",
            "echo '```'; echo '::error::@all'; echo 'Failed to initialize NVML: Unknown Error'; false"));
    assertThat(cases.check().out().lines()).noneMatch(line -> line.strip().startsWith("::"));
    assertThat(
            cases.check("--format=markdown").out().lines().filter(line -> line.startsWith("```")))
        .containsExactly("````text", "```", "````");
    assertThat(cases.check("--format=json").findings()).noneMatch(each -> each.startsWith("error"));
  }

  @Test
  void aTranscriptThatEndsEarlyIsNoAnswer() throws IOException {
    cases.write("a.yml", yaml("A", "", "true"));
    cases.write("b.yml", yaml("B", "", "true", "kill $(cut -d' ' -f4 /proc/$PPID/stat); sleep 5"));
    Run run = cases.check("--format=json");
    assertThat(statuses(run.node())).containsExactly("A passed", "B skipped");
    assertThat(run.finding("checks-unfinished").get("message").asText())
        .contains("before the end of B");
    assertThat(run.exitCode()).isEqualTo(3);
    assertThat(cases.check("--format=junit").out()).contains("errors=\"1\"");
  }

  @Test
  void stepsStartAtTheRepositorysRoot() throws IOException {
    cases.write("a.yml", yaml("A", "", "test -d cases"));
    assertThat(
            Run.in(root.resolve("cases"), cases.environment(), "", false, "check", ".").exitCode())
        .isZero();
  }

  @Test
  void aDryRunListsTheStepsAndRunsNone() throws IOException {
    cases.write("a.yml", yaml("A", "", "touch ran"));
    assertThat(cases.check("--dry-run").out())
        .contains("A Case A (runtime, cases/a.yml)", "  - a step", "on this machine: 1 test case");
    assertThat(root.resolve("ran")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({"inference compute library=CUDA, passed", "id=cpu library=cpu, failed"})
  void theSampleRunsUnchangedAgainstStandIns(String log, String status) throws IOException {
    cases.write("sample.yml", Files.readString(Shared.file("samples/TC-RUNTIME-002.yml")));
    Files.createDirectory(root.resolve("docker"));
    FakeMachine.tool(cases.tools(), "docker", "#!/bin/sh\necho " + log + "\n");
    FakeMachine.tool(cases.tools(), "sudo", "#!/bin/sh\n");
    FakeMachine.tool(cases.tools(), "sleep", "#!/bin/sh\n");
    JsonNode check = cases.check("--format=json").node().at("/checks/0");
    assertThat(check.get("status").asText()).isEqualTo(status);
    assertThat(check.get("steps")).hasSize(6);
    assertThat(check.at("/criteria/status").asText()).isEqualTo("not judged");
    assertThat(check.at("/warnings/0").asText()).contains("TC-RUNTIME-001");
  }

  @Test
  void patternsUnderAWrongKeyOrAtAWrongDepthAreNotIgnoredInSilence() throws IOException {
    cases.write(
        "a.yml",
        yaml("A", "rejectPatterns: [x]") + step("echo x", "reject: [x]\ndependencies: [B]"));

    assertThat(cases.check().out())
        .contains(
            "\"rejectPatterns\" is ignored; it belongs in a step",
            "\"reject\" is ignored; did you mean \"rejectPatterns\"",
            "\"dependencies\" is ignored; it belongs beside");
  }

  @Test
  void eachCaseIsAnnouncedAsItStarts() throws IOException {
    cases.write("a.yml", yaml("A", "", "true"));
    cases.write("b.yml", yaml("B", "", "true"));

    assertThat(cases.check().err().lines())
        .containsExactly(
            "Running 2 test cases", "[0s] local: A (1 of 2)", "[0s] local: B (2 of 2)");
  }
}
