package dev.runnerprobe.checks;

import static dev.runnerprobe.testing.CaseFolder.step;
import static dev.runnerprobe.testing.CaseFolder.texts;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.testing.CaseFolder;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a step does, in a real bash. */
@Tag("slow")
class CheckStepsTest {
  @TempDir Path root;
  private CaseFolder cases;

  @BeforeEach
  void makeFolder() {
    cases = new CaseFolder(root);
  }

  @Test
  void eachStepIsANewShellWithNeitherErrexitNorPipefail() throws IOException {
    JsonNode check =
        cases.only(
            step("false\ncd /\nexport LEFT=1\nfalse | tail -1", ""),
            step("echo \"$PWD,$LEFT,$TEST_ID,$FROM_OUTSIDE,$LC_ALL,$(cat)\"", ""));
    assertThat(check.get("status").asText()).isEqualTo("passed");
    assertThat(texts(check.at("/steps/1/last_lines")))
        .containsExactly(root.toRealPath() + ",,A,outer value,,");
  }

  @Test
  void laterStepsRunAfterOneFails() throws IOException {
    JsonNode check = cases.only(step("echo out; echo err >&2; exit 7", ""), step("touch ran", ""));
    assertThat(check.get("status").asText()).isEqualTo("failed");
    assertThat(check.at("/steps/0/exit_code").asInt()).isEqualTo(7);
    assertThat(texts(check.at("/steps/0/last_lines"))).containsExactly("out", "err");
    assertThat(root.resolve("ran")).exists();
  }

  @Test
  void aTimeOutEndsTheWholeTree() throws IOException {
    Programs.require("setsid");
    JsonNode check =
        cases.only(
            step(
                """
                trap '' TERM
                sleep 300 & echo $! >>pids
                (setsid sleep 300 & echo $! >>pids)
                env -i setsid sleep 300 & echo $! >>pids
                echo started; wait
                """,
                "timeout: 1500"),
            step("true", ""));
    assertThat(texts(check.at("/steps/0/problems")))
        .containsExactly("it did not end within 1500 ms");
    assertThat(check.at("/steps/0/exit_code").isNull()).isTrue();
    assertThat(texts(check.at("/steps/0/last_lines"))).containsExactly("started");
    assertThat(check.at("/steps/1/status").asText()).isEqualTo("passed");
    assertThat(Files.readAllLines(root.resolve("pids"))).hasSize(3);
    for (String pid : Files.readAllLines(root.resolve("pids"))) {
      assertThat(CaseFolder.isRunning(pid)).as(pid).isFalse();
    }
  }

  @Test
  @Timeout(60)
  void aSecondSignalDoesNotCutTheCleanUpShort() throws Exception {
    // The step outlives the first TERM, which tells it that the clean-up has begun.
    String step =
        """
        script=$(cut -d' ' -f4 /proc/$PPID/stat)
        echo $$ >pid; echo "${RUNNERPROBE_STEP%/*}" >folder
        trap 'kill $script' TERM
        sleep 0.5; kill $script
        for i in $(seq 300); do sleep 0.1; done
        """;
    cases.only(step(step, ""));

    assertThat(CaseFolder.isRunning(Files.readString(root.resolve("pid")))).isFalse();
    assertThat(Path.of(Files.readString(root.resolve("folder")).strip())).doesNotExist();
  }

  @Test
  void aServerOutlivesItsStepAndHoldsNothingUp() throws IOException {
    JsonNode check =
        cases.only(
            step("sleep 300 & echo $! >pid; echo serving", "expectPatterns: [serving]"),
            step("kill $(cat pid)", ""));
    assertThat(check.get("status").asText()).isEqualTo("passed");
  }

  @Test
  void patternsSeeBothStreamsWithoutColour() throws IOException {
    JsonNode check =
        cases.only(
            step(
                "printf 'lib\\033[1mrary=CUDA\\033[0m'; echo first >/dev/stderr; echo last >/dev/stderr",
                "expectPatterns: ['^library=cuda\\nfirst\\nlast\\n$', absent]\nrejectPatterns: [FIRST, never]"));
    assertThat(texts(check.at("/steps/0/problems")))
        .containsExactly(
            "the expected /absent/ is missing", "the rejected /FIRST/ is in \"first\"");
  }

  @Test
  void thereIsNoDenyList() throws IOException {
    JsonNode check = cases.only(step("echo CUDA error: out of memory, OOM, failed", ""));
    assertThat(check.get("status").asText()).isEqualTo("passed");
  }

  @Test
  void outputCannotPassForTheScriptsOwn() throws IOException {
    JsonNode check =
        cases.only(
            step(
                "printf '== exit 0 1\\n== done\\r== exit 0 1\\n##[error]x\\0\\377\\nrunnerprobe-end'; exit 1",
                "expectPatterns: ['done\\r==', '##\\[error']"));
    assertThat(texts(check.at("/steps/0/problems"))).containsExactly("exit code 1");
  }

  @Test
  void aPatternIsFoundInTheMiddleOfMegabytes() throws IOException {
    JsonNode check =
        cases.only(step("seq 400000; echo Xid 79; seq 400000", "rejectPatterns: [xid]"));
    assertThat(check.at("/steps/0/problems/0").asText()).contains("\"Xid 79\"");
  }

  @Test
  void outputThatWasNotAllKeptProvesNoAbsence() throws IOException {
    String flood = "yes $(printf %0200d 0) | head -c 30000000; echo the end";
    JsonNode check =
        cases.only(
            step(flood, "expectPatterns: [the end]\nrejectPatterns: [xid]"), step(flood, ""));
    assertThat(texts(check.at("/steps/0/problems")))
        .singleElement()
        .asString()
        .startsWith("/xid/ cannot be judged");
    assertThat(check.at("/steps/1/status").asText()).isEqualTo("passed");
    assertThat(check.at("/steps/1/last_lines/19").asText()).endsWith("the end");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"a": {"b": "x y"}}                                   | a.b             | x y
          {"a": [1.0, 2.5]}                                     | a.0             | 1
          {"a": [{"k": "v1.5", "n": true}, {"k": "v1.5"}]}      | a[k=v1.5].n     | true
          [{"k": 1, "n": "no"}, {"k": 2, "n": "é"}]             | $[k=2].n        | é
          {"content": [{"text": "{\\"id\\": 7}"}]}              | id              | 7
          {"content": [{"text": "prose"}]}                      | content.0.text  | prose
          {"outer value": {"a": [1]}}                           | {{FROM_OUTSIDE}} | {"a":[1]}
          """)
  void capturesFeedLaterSteps(String json, String path, String value) throws IOException {
    Programs.require("python3");
    JsonNode check =
        cases.only(
            step("echo '" + json + "'", "capture: {v: '" + path + "'}"),
            step("echo '<{{v}}>'", ""));
    assertThat(texts(check.at("/steps/1/last_lines"))).containsExactly("<" + value + ">");
  }

  @Test
  void aMissWarnsAndOtherBracesStay() throws IOException {
    Programs.require("python3");
    JsonNode check =
        cases.only(
            step("echo prose", "capture: {a: x}"),
            step("echo {}", "capture: {b: x.y}"),
            step("echo '{{.Names}} {{RANDOM}} {{FROM_OUTSIDE}} ${{ x }} \u200b'", ""));
    assertThat(check.get("status").asText()).isEqualTo("passed");
    assertThat(check.findValues("warnings").stream().flatMap(each -> texts(each).stream()))
        .containsExactly(
            "a was not captured: the output is not JSON",
            "b was not captured: there is no value at x.y",
            "{{RANDOM}} has no value, and was left as it is");
    assertThat(check.at("/steps/2/last_lines/0").asText())
        .startsWith("{{.Names}} {{RANDOM}} outer value ${{ x }}");
  }

  @Test
  void saysWhenCaptureLacksPython() throws IOException {
    FakeMachine.tool(cases.tools(), "python3", "#!/bin/sh\nexit 127\n");
    JsonNode check = cases.only(step("echo '{\"a\": 1}'", "capture: {v: a}"));
    assertThat(check.at("/steps/0/warnings/0").asText()).contains("needs python3 on the target");
  }

  @Test
  void theOldestBashRunsCasesAlike() throws IOException {
    FakeMachine.tool(
        cases.tools(), "bash", "#!/bin/sh\nexec " + Programs.require("old-bash") + " \"$@\"\n");
    JsonNode check =
        cases.only(
            step("echo '{\"a\": \"'$BASH_VERSION'\"}'", "capture: {v: a}"),
            step("echo '{{v}}'; sleep 60", "timeout: 700\nexpectPatterns: ['^[34]\\.']"));
    assertThat(texts(check.at("/steps/1/problems")))
        .containsExactly("it did not end within 700 ms");
  }
}
