package dev.runnerprobe.checks;

import static dev.runnerprobe.testing.CaseFolder.step;
import static dev.runnerprobe.testing.CaseFolder.texts;
import static dev.runnerprobe.testing.CaseFolder.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.runnerprobe.testing.CaseFolder;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Captured values in later steps, and steps that must fail. */
@Tag("slow")
class CheckCapturesTest {
  private static final String HOSTILE =
      "Tesla K80 (12GB); touch made $(touch made) `touch made` 'a' \"b\" \\n * & $HOME";

  @TempDir Path root;
  private CaseFolder cases;

  @BeforeEach
  void makeFolder() {
    Programs.require("python3");
    cases = new CaseFolder(root);
  }

  private String capturing(String value) throws IOException {
    Files.writeString(
        root.resolve("value.json"), new ObjectMapper().writeValueAsString(Map.of("v", value)));
    return step("cat value.json", "capture: {v: v}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo '{\"id\": \"\"}'",
        "echo '{\"id\": \" \"}'",
        "echo '{\"id\": null}'",
        "echo {}",
        "echo prose",
        "echo '{\"id\": \"a\"}'; false"
      })
  void aStepThatUsesAnEmptyOrMissedCaptureDoesNotRun(String source) throws IOException {
    Path model = Files.createDirectories(root.resolve("models/a"));
    JsonNode check =
        cases.only(
            step("echo '{\"id\": \"a\"}'", "capture: {id: id}"),
            step(source, "capture: {id: id}"),
            step("touch ran; rm -rf models/{{id}}", ""),
            step("touch ran", "rejectPatterns: ['{{id}}']"),
            step("touch cleaned", ""));
    assertThat(check.get("status").asText()).isEqualTo("failed");
    assertThat(texts(check.at("/steps/2/problems")))
        .containsExactly("it was not run, since {{id}} was not captured or is empty");
    assertThat(check.at("/steps/3/status").asText()).isEqualTo("failed");
    assertThat(model).exists();
    assertThat(root.resolve("ran")).doesNotExist();
    assertThat(root.resolve("cleaned")).exists();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "printf %s {{v}}",
        "printf %s \"{{v}}\"",
        "printf %s '{{v}}'",
        "printf %s $'{{v}}'",
        "# it's {{v}}\nprintf %s {{v}}",
        "printf %s \"$(printf %s '{{v}}')\"",
        "printf %s \"$(printf %s \"{{v}}\")\"",
        "printf %s \"`printf %s {{v}}`\"",
        "x=\\'; printf %s \"${unset:-{{v}}}\"",
        "cat <<END\n{{v}}\nEND",
        "cat <<END\n$(printf %s '{{v}}')\nEND",
        "cat <<'END'\n{{v}}\nEND",
        "cat <<-\"END\" >/dev/null\n\tit's\n\tEND\nprintf %s {{v}}",
        "cat <<<{{v}}",
        ": $((1 << 2)); (printf %s {{v}})",
        "s=abc; : ${s:1}; printf %s {{v}}",
        "a[1]={{v}}; printf %s \"${a[1]}\"",
        "case a in a) printf %s {{v}} ;; esac",
        "printf %s \"$(case a in a) printf %s '{{v}}' ;; esac)\""
      })
  void aValueArrivesAsTextHoweverItIsQuoted(String command) throws IOException {
    JsonNode check = cases.only(capturing(HOSTILE), step(command, ""));
    assertThat(texts(check.at("/steps/1/last_lines"))).containsExactly(HOSTILE);
    assertThat(root.resolve("made")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          echo $(( {{v}} + 1 ))     | a[$(touch made)]
          s=abc; echo ${s:{{v}}}    | PATH[$(touch made)]
          s=abc; echo ${s:0:{{v}}} | PATH[$(touch made)]
          a=(1); echo ${a[{{v}}]}   | PATH[$(touch made)]
          a[{{v}}]=1                | PATH[$(touch made)]
          echo $[ {{v}} ]           | PATH[$(touch made)]
          let n={{v}}               | PATH[$(touch made)]
          declare -i n={{v}}        | PATH[$(touch made)]
          printf -v {{v}} x         | PATH[$(touch made)]
          [[ -v {{v}} ]]            | PATH[$(touch made)]
          [[ {{v}} -gt 1 ]]         | a[$(touch made)]
          cat <<'END'\\n{{v}}\\nEND | x\\nEND\\ntouch made
          """)
  void aStepDoesNotRunWhereBashWouldEvaluateTheValue(String command, String value)
      throws IOException {
    JsonNode check =
        cases.only(capturing(value.translateEscapes()), step(command.translateEscapes(), ""));
    assertThat(check.at("/steps/1/problems/0").asText()).contains("not run", "as text");
    assertThat(root.resolve("made")).doesNotExist();
  }

  @Test
  void aNumberStillCountsInArithmetic() throws IOException {
    JsonNode check =
        cases.only(capturing("41"), step("[[ {{v}} -gt 1 ]] && echo $(( {{v}} + 1 ))", ""));
    assertThat(texts(check.at("/steps/1/last_lines"))).containsExactly("42");
  }

  @Test
  void patternsTakeValuesAsText() throws IOException {
    JsonNode check =
        cases.only(
            capturing("K80 (12GB)"),
            step(
                "echo {{v}}, {{FROM_OUTSIDE}}",
                "expectPatterns: ['^{{v}}, {{FROM_OUTSIDE}}']\nrejectPatterns: ['{{v}},']"));
    assertThat(texts(check.at("/steps/1/problems")))
        .containsExactly("the rejected /{{v}},/ is in \"K80 (12GB), outer value\"");
  }

  @Test
  void expectErrorWantsAnExitCodeOtherThanZero() throws IOException {
    cases.write(
        "a.yml",
        yaml("A", "") + step("echo denied; exit 2", "expectError: true\nexpectPatterns: [denied]"));
    cases.write("b.yml", yaml("B", "dependencies: [A]") + step("true", "expectError: true"));
    cases.write("c.yml", yaml("C", "dependencies: [B]", "true"));
    cases.write("d.yml", yaml("D", "") + step("sleep 60", "expectError: true\ntimeout: 200"));
    JsonNode node = cases.check("--format", "json").node();
    assertThat(CaseFolder.statuses(node))
        .containsExactly("A passed", "B failed", "C skipped", "D failed");
    assertThat(node.at("/checks/0/warnings")).isEmpty();
    assertThat(node.at("/checks/1/reason").asText())
        .endsWith("exit code 0, where an error was expected");
    cases.write("d.yml", yaml("D", "") + step("true", "expectError: maybe"));
    assertThat(cases.check().err()).contains("d.yml:9:18", "not true or false");
  }

  @Test
  void anEmptyVariableGivesAWarning() throws IOException {
    cases.write("a.yml", yaml("A", "", "echo {{EMPTY}}"));
    Map<String, String> environment = new HashMap<>(cases.environment());
    environment.put("EMPTY", "");

    Run run = Run.in(root, environment, "", false, "check", "cases", "--local", "--format", "json");

    assertThat(run.out()).contains("{{EMPTY}} is empty on the target");
  }
}
