package dev.runnerprobe.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class LocalDispatchTest {
  @TempDir Path folder;

  private Run dispatch(String... flags) {
    Map<String, String> environment =
        Map.of("PATH", folder + ":" + System.getenv("PATH"), "RUNNERPROBE_ROOT", folder.toString());
    return Run.in(
        folder,
        environment,
        "",
        false,
        Stream.concat(Stream.of("dispatch", "--local"), Stream.of(flags)).toArray(String[]::new));
  }

  @Test
  void probesThisMachineWithNoTokenOrServer() throws IOException {
    Programs.require("bash");
    FakeMachine.nvidia("Tesla V100-SXM2-32GB", "7.0", "580.95.05", "13.0").install(folder);
    Run run = dispatch("--no-canary", "--format", "json");
    assertThat(run.recommended()).isEqualTo("nvidia-cuda128");
    assertThat(run.node().get("transport").asText()).isEqualTo("local");
    assertThat(run.node().get("probed_at").asText()).isEqualTo("2026-12-25T10:00:00Z");
  }

  @Test
  void aDryRunRunsNothing() throws IOException {
    FakeMachine.h100().install(folder);
    Run run = dispatch("--dry-run", "--comment", "7");
    assertThat(run.out()).contains("Would run on this machine: the probe", "Would comment on #7");
    assertThat(folder.resolve("nvidia-smi.calls")).doesNotExist();
  }

  @Test
  void theAnswerIsPrintedWhereItCannotBePosted() throws IOException {
    Programs.require("bash");
    FakeMachine.h100().install(folder);
    Run run =
        dispatch(
            "--no-canary", "--comment", "7", "--repo", "o/r", "--api-url", "http://127.0.0.1:1");
    assertThat(run.out()).contains("Use nvidia-cuda130");
    assertThat(run.err()).contains("cannot comment on o/r#7");
    assertThat(run.exitCode()).isEqualTo(3);
  }
}
