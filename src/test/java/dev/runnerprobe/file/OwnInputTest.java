package dev.runnerprobe.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.CaseFolder;
import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No output of any command overwrites one of its inputs. */
@Tag("slow")
class OwnInputTest {
  @TempDir Path root;

  private void write(String name, String text) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.writeString(root.resolve(name), text);
  }

  @BeforeEach
  void writeRepository() throws IOException {
    new CaseFolder(root).write("a.yml", CaseFolder.yaml("A", "", "true"));
    write(".github/runnerprobe.yml", "profiles-from: p.yml\nrunners-from: r.json\n");
    write("p.yml", "backends: {nvidia-cuda128: {}}");
    write("b.yml", "backends: {nvidia-cuda130: {}}");
    write("r.json", "[]");
    write("c.yml", "rules: {}");
    write("event.json", "{}");
    write("secrets", "A=b");
    write("log.txt", ProbeLog.h100().toString());
    write("kubeconfig", "");
    write(
        "job.yml",
        "{apiVersion: batch/v1, kind: Job, spec: {template: {spec: {containers: [{name: c}]}}}}");
    write(
        ".github/workflows/w.yml",
        "on: push\njobs: {call: {uses: ./.github/workflows/called.yml}}");
    write(
        ".github/workflows/called.yml",
        "on: workflow_call\njobs: {j: {runs-on: x, steps: [uses: ./act]}}");
    write("act/action.yml", "runs: {using: composite, steps: []}");
    Run.in(root, "analyze", "log.txt", "--save", "f.json");
    Files.createSymbolicLink(root.resolve("link"), Path.of("b.yml"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          analyze log.txt --profiles-from b.yml                   | b.yml link ./b.yml log.txt r.json .github/runnerprobe.yml
          dispatch --local                                        | p.yml r.json .github/runnerprobe.yml
          dispatch --local --workflow w.yml                       | .github/workflows/called.yml act/action.yml
          dispatch --kube-node n                                  | kubeconfig
          check --kube-job job.yml --kube-node n                  | job.yml
          check cases --config c.yml                              | cases/a.yml c.yml
          audit --inventory f.json                                | f.json p.yml .github/workflows/called.yml
          report --run 1 --inventory f.json                       | f.json p.yml
          workflow plan .github/workflows/w.yml                   | .github/workflows/w.yml .github/workflows/called.yml
          workflow run .github/workflows/w.yml --secret-file secrets --event-file event.json | secrets event.json act/action.yml p.yml
          """)
  void isRefused(String command, String inputs) throws IOException {
    for (String input : inputs.split(" ")) {
      for (String flag : List.of(" --output ", " --save ")) {
        assertRefused(command + flag + input, input);
      }
    }
  }

  @Test
  void anActionThatAuditLooksIntoIsOneToo() throws IOException {
    write(
        ".github/workflows/called.yml",
        """
        on: {workflow_call: {inputs: {backend: {type: string, default: cu128}}}}
        jobs: {j: {runs-on: [self-hosted, h100], steps: [{uses: ./act, with: {backend: "${{ inputs.backend }}"}}]}}
        """);
    assertRefused("audit --output act/action.yml", "act/action.yml");
  }

  @Test
  void onlySaveMayUpdateABaseline() throws IOException {
    assertRefused("fleet --local --baseline f.json --output f.json", "f.json");
    assertRefused("fleet --local --baseline f.json --output f.json --format json", "f.json");
    assertThat(run("fleet --local --baseline f.json --save f.json").err())
        .doesNotContain("overwrite");
    assertThat(root.resolve("f.json")).content().contains("\"drift\"");
  }

  private Run run(String command) {
    Map<String, String> environment = new HashMap<>(new CaseFolder(root).environment());
    environment.putAll(Map.of("KUBECONFIG", "kubeconfig", "GITHUB_API_URL", "http://127.0.0.1:9"));
    return Run.in(root, environment, "", false, command.split(" "));
  }

  private void assertRefused(String command, String input) throws IOException {
    String before = Files.readString(root.resolve(input));
    Run run = run(command);
    assertThat(run.err()).as(command).contains("would overwrite its own input");
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(root.resolve(input)).hasContent(before);
  }
}
