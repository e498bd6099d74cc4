package dev.runnerprobe.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.Golden;
import dev.runnerprobe.testing.ManualPage;
import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.ReportSchema;
import dev.runnerprobe.testing.Run;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;

/** The forms of a report, where they go, and the exit codes. */
class OutputTest {
  private static final String HOSTILE = "@team ``` <img src=x> [a](b) #1 ##[error]x \u009b2J\u202e";

  @TempDir Path folder;

  @BeforeEach
  void saveLogs() throws IOException {
    Files.writeString(folder.resolve("h100.log"), ProbeLog.h100().toString());
    Files.writeString(
        folder.resolve("h200.log"),
        ProbeLog.nvidia("NVIDIA H200", "9.0", "580.178.04", "13.0")
            .field("memory.total", "143771 MiB")
            .section("target", "label: h100")
            .toString());
    Files.writeString(
        folder.resolve("broken.log"),
        "Failed to initialize NVML: Driver/library version mismatch\n");
    Files.writeString(
        folder.resolve("unknown.log"), "index, name, memory.total [MiB]\n0, Tesla T4, 11441 MiB\n");
    Files.writeString(folder.resolve("prose.txt"), "Nothing to see.\n");
  }

  private Run run(String line) {
    return Run.in(folder, line.isEmpty() ? new String[0] : line.split(" "));
  }

  @ParameterizedTest
  @CsvSource({"text,txt", "markdown,md", "json,json", "junit,xml"})
  void eachFormLeadsWithTheAnswer(String format, String extension) throws IOException {
    Run run =
        run(
            "analyze h200.log --profile nvidia-cuda133 --profile nvidia-cuda128 --format "
                + format);
    Golden.check(Path.of("src/test/resources/reports/h200." + extension), run.out());
    assertThat(run.err()).isEmpty();
  }

  @Test
  void theManualShowsWhatIsPrinted() throws IOException {
    assertThat(ManualPage.of("set-up/README.md").text())
        .contains(
            Files.readString(Path.of("src/test/resources/reports/h200.txt"))
                .replace("h200.log", "gpu-01"));
  }

  @ParameterizedTest
  @CsvSource({
    "h100.log, 0",
    "h200.log, 0",
    "h200.log --fail-on warning, 1",
    "broken.log, 1",
    "broken.log --fail-on never, 0",
    "unknown.log, 3",
    "unknown.log --fail-on never, 3",
    "unknown.log --fail-on warning, 3",
    "h100.log broken.log, 1",
    "broken.log unknown.log, 3",
    "broken.log prose.txt, 2"
  })
  void theHighestExitCodeWins(String arguments, int code) {
    assertThat(run("analyze " + arguments).exitCode()).isEqualTo(code);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                              | Usage: runnerprobe
      dispach                                         | did you mean
      dispatch                                        | name a target
      dispatch --local --timeout soon                 | like 90s, 10m or 1h
      dispatch --local --comment 0                    | not the number of an issue
      dispatch --local --comment-key k                | needs --comment
      dispatch --local --config none.yml              | none.yml: no such file
      analyze                                         | FILE
      analyze - -                                     | only once
      analyze none.log                                | none.log: no such file
      analyze .                                       | it is a folder
      analyze prose.txt                               | nvidia-smi
      analyze h100.log --format yaml                  | text, markdown, json, junit
      analyze h100.log --profile fast                 | like nvidia-cuda128
      analyze h100.log --save ./h100.log              | its own input
      analyze h100.log --output .                     | it is a folder
      analyze h100.log --output a.txt --save a.txt    | its own file
      """)
  void badUsageNamesItsCause(String line, String words) {
    Run run = run(line);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(words).doesNotContain("Exception");
    assertThat(run.out()).isEmpty();
  }

  @Test
  void anUnreadableFileDoesNotCostTheOthers() {
    Run run = run("analyze none.log h100.log --format json");
    assertThat(run.json().get("nodes")).hasSize(1);
    assertThat(run.err()).contains("none.log");
  }

  @Test
  void outputTakesTheFormatAndSaveIsJson() throws IOException {
    Run run = run("analyze h100.log --format markdown --output out/a.md --save out/a.json");
    assertThat(run.out()).isEmpty();
    assertThat(folder.resolve("out/a.md")).content(UTF_8).startsWith("### ");
    assertThat(
            ReportSchema.check(Files.readString(folder.resolve("out/a.json")))
                .at("/nodes/0/recommended")
                .asText())
        .isEqualTo("nvidia-cuda130");
  }

  @Test
  void theAnswerIsPrintedWhereItCannotBeWritten() {
    Run run = run("analyze h100.log --output prose.txt/a.txt");
    assertThat(run.out()).contains("Use nvidia-cuda130");
    assertThat(run.err()).contains("cannot write prose.txt/a.txt");
    assertThat(run.exitCode()).isEqualTo(2);
  }

  @Test
  void colourAndWrappingAreForATerminal() {
    assertThat(run("analyze h200.log").out()).doesNotContain("\u001b");
    assertThat(Run.in(folder, Map.of(), "", true, "analyze", "h200.log").out())
        .contains("\u001b[1m");
    String plain = Run.in(folder, Map.of("NO_COLOR", "1"), "", true, "analyze", "h200.log").out();
    assertThat(plain).doesNotContain("\u001b");
    assertThat(plain.lines()).allMatch(line -> line.length() <= 80);
  }

  @Test
  void textFromAMachineStaysText() throws Exception {
    Files.writeString(
        folder.resolve("x.log"),
        ProbeLog.nvidia("NVIDIA " + HOSTILE, "N/A", "580.95.05", "13.0").toString());
    Function<String, Run> as =
        format ->
            Run.in(
                folder, "analyze", "x.log", "--label", "::error::\n" + HOSTILE, "--format", format);
    for (String format : List.of("text", "markdown", "json", "junit")) {
      assertThat(as.apply(format).out())
          .contains("team")
          .doesNotContain("##[", "\u009b", "\u202e")
          .doesNotContainPattern("(?m)^\\s*::");
    }
    assertThat(as.apply("markdown").out()).doesNotContain("@team", "```", "<img", "[a](b)", "#1");
    assertThat(as.apply("json").node().get("target").asText()).endsWith(HOSTILE);
    Document xml =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(as.apply("junit").out().getBytes(UTF_8)));
    assertThat(xml.getElementsByTagName("img").getLength()).isZero();
    assertThat(xml.getDocumentElement().getAttribute("errors")).isEqualTo("1");
  }
}
