package dev.runnerprobe.app.probe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class LocalWorkflowTest {
  private static final String HEAD =
      "on: {workflow_dispatch: {inputs: {runner: {required: true}}}}\njobs:\n  p:\n    runs-on: ${{ inputs.runner }}\n    steps:\n";

  @TempDir Path folder;

  @BeforeEach
  void installMachine() throws IOException {
    FakeMachine.nvidia("Tesla V100-SXM2-32GB", "7.0", "580.95.05", "13.0").install(folder);
  }

  private Run dispatch(Object workflow, String... flags) {
    Map<String, String> environment = Map.of("PATH", folder + ":" + System.getenv("PATH"));
    Stream<String> command =
        Stream.of(
            "dispatch",
            "--local",
            "--no-canary",
            "--format",
            "json",
            "--workflow",
            workflow.toString());
    return Run.in(
        folder,
        environment,
        "",
        false,
        Stream.concat(command, Stream.of(flags)).toArray(String[]::new));
  }

  private Run probe(String steps, String... flags) throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve(".github/workflows")).resolve("p.yml"),
        HEAD + steps.indent(6));
    return dispatch("p.yml", flags);
  }

  private static void assertSeesOneV100(Run run) {
    assertThat(run.recommended()).isEqualTo("nvidia-cuda128");
    assertThat(run.node().at("/facts/gpus")).hasSize(1);
    assertThat(run.findings())
        .noneMatch(finding -> finding.matches(".*(label-mismatch|job-failed|smi-not-found)"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        ">> $GITHUB_STEP_SUMMARY",
        "| tee $GITHUB_STEP_SUMMARY",
        "| tee $GITHUB_STEP_SUMMARY; echo done >> $GITHUB_STEP_SUMMARY"
      })
  void theLogAndTheSummaryAreBothJudged(String where) throws IOException {
    assertSeesOneV100(
        probe(
            "- run: '{ nvidia-smi || echo \"nvidia-smi: not found\"; nvidia-smi -L; } "
                + where
                + "'"));
  }

  @Test
  void anArtifactIsJudgedWhenNamed() throws IOException {
    String steps =
        "- run: nvidia-smi > smi.txt\n- {uses: actions/upload-artifact@v4, with: {name: smi, path: smi.txt}}";
    assertSeesOneV100(probe(steps, "--artifact", "smi"));
    assertThat(probe(steps, "--artifact", "other").findings()).contains("warning artifact-missing");
  }

  @Test
  void ourOwnProbeWorkflowRuns() {
    assertSeesOneV100(dispatch(Path.of("workflows/runnerprobe.yml").toAbsolutePath()));
  }

  @Test
  void theSampleProbeRunsUnchanged() {
    assertSeesOneV100(dispatch(Shared.file("samples/probe-node.yaml").toAbsolutePath()));
  }

  @Test
  void aProbeThatFailsOrHangsSaysSo() throws IOException {
    assertThat(probe("- run: nvidia-smi; exit 1").findings()).contains("warning job-failed");
    Run hung = probe("- run: sleep 600", "--timeout", "1s");
    assertThat(hung.findings()).contains("error run-timeout");
    assertThat(hung.exitCode()).isEqualTo(3);
  }

  @Test
  void aMissingFileIsBadInput() {
    Run run = dispatch("none.yml");
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("none.yml: no such file");
  }

  @Test
  void aShortPasswordChangesNoAnswer() throws IOException {
    assertSeesOneV100(
        probe(
            "- run: nvidia-smi --query-gpu=index,name,driver_version,compute_cap --format=csv\n  env: {SUDO_PASSWORD: Tesla, DB_PASSWORD: driver}\n"));
  }
}
