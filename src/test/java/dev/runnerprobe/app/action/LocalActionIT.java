package dev.runnerprobe.app.action;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.Act;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The composite action, run by act on a machine with stand-in GPUs. */
class LocalActionIT {
  private static final String WORKFLOW =
      """
      on: push
      jobs:
        test:
          runs-on: h100
          steps:
            - uses: actions/checkout@v6
            - id: gpu
              uses: ./runnerprobe/local
              with: {no-canary: true, profile: "nvidia-cuda133\\nnvidia-cuda128"}
            - run: echo "got $GOT $(head -c 1 "$REPORT")"
              env:
                GOT: ${{ steps.gpu.outputs.profile }} ${{ steps.gpu.outputs.free-gpus }} ${{ steps.gpu.outputs.free-gpu-count }}
                REPORT: ${{ steps.gpu.outputs.report }}
      """;

  @TempDir Path folder;
  private Act act;
  private Path tools;

  @BeforeEach
  void install() throws IOException {
    act = new Act(folder);
    copy("local/action.yml");
    copy("local/start.sh");
    copy("bin/fetch-bundle.sh");
    copy("bin/runnerprobe");
    copy("bin/build-jar.sh");
    tools = FakeMachine.h100().with("count", "2").install(folder.resolve("tools"));
    Programs.lend(
        tools,
        "bash cat df find getconf grep head ln ls mkdir mv readlink rm sh sleep sort touch uname uniq"
            .split(" "));
    act.path = tools.toString();
    act.variables.put("RUNNERPROBE_ROOT", folder.toString());
  }

  private void copy(String file) throws IOException {
    Path copy = act.project.resolve("runnerprobe").resolve(file);
    Files.createDirectories(copy.getParent());
    Files.copy(Path.of(file), copy);
  }

  private Run run() throws Exception {
    return act.run(Files.writeString(folder.resolve("job.yml"), WORKFLOW), "push", Map.of());
  }

  @Test
  void laterStepsGetTheProfileAndTheFreeGpus() throws Exception {
    copy("target/runnerprobe.jar");
    Programs.lend(tools, "java");
    Run run = run();
    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(run.out()).contains("got nvidia-cuda128 0,1 2 {");
  }

  @ParameterizedTest
  @CsvSource({"true, Maven (mvn) was not found", "false, Java was not found"})
  void whatIsMissingIsNamedInAnAnnotation(boolean java, String why) throws Exception {
    if (java) {
      Programs.lend(tools, "java");
    }
    Run run = run();
    assertThat(run.exitCode()).isOne();
    assertThat(run.out().lines())
        .as(run.err())
        .anyMatch(line -> line.contains("::error") && line.contains(why));
  }
}
