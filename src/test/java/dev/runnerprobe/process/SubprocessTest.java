package dev.runnerprobe.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Processes;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
@Tag("slow")
class SubprocessTest {
  private static final Duration AMPLE = Duration.ofMinutes(5);
  private static final String STUBBORN =
      "trap '' TERM; (sleep 300 & echo $! >pid; wait) & echo started; wait";

  @TempDir Path folder;

  private Subprocess shell(String script) {
    return new Subprocess(
        List.of("sh", "-c", script), folder, Map.of("PATH", System.getenv("PATH"), "GIVEN", "yes"));
  }

  @Test
  void streamsAndTheExitCodeComeBackApart() throws Exception {
    Subprocess.Result result = shell("cat; echo problem >&2; exit 7").run("8× H100", AMPLE);
    assertThat(result).isEqualTo(new Subprocess.Result(7, false, "8× H100", "problem\n"));
    assertThat(result.succeeded()).isFalse();
  }

  @Test
  void theChildHasOnlyTheGivenEnvironmentAndFolder() throws Exception {
    assertThat(shell("echo \"$GIVEN,$HOME,$(pwd -P)\"").run("", AMPLE).out())
        .isEqualTo("yes,," + folder.toRealPath() + "\n");
  }

  @Test
  void theChildsPathFindsTheProgram() throws Exception {
    FakeMachine.tool(folder, "true", "#!/bin/sh\necho ours\n");
    assertThat(
            new Subprocess(List.of("true"), folder, Map.of("PATH", folder.toString()))
                .run("", AMPLE)
                .out())
        .isEqualTo("ours\n");
    assertThatThrownBy(
            () -> new Subprocess(List.of("no-such-tool"), folder, Map.of()).run("", AMPLE))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("no-such-tool");
  }

  @Test
  void aFloodIsCutAndUnreadInputBlocksNothing() throws Exception {
    Subprocess.Result result =
        shell("head -c 70000000 /dev/zero >&2; head -c 70000000 /dev/zero")
            .run("x".repeat(1 << 20), AMPLE);
    assertThat(result.succeeded()).isTrue();
    assertThat(List.of(result.out().length(), result.err().length())).containsOnly(64 << 20);
  }

  @Test
  void aTimeOutEndsATreeThatIgnoresTermAndKeepsItsOutput() throws Exception {
    Subprocess.Result result = shell(STUBBORN).run("", Duration.ofSeconds(1));
    assertThat(result).isEqualTo(new Subprocess.Result(-1, true, "started\n", ""));
    assertThat(Processes.ends(Processes.idIn(folder.resolve("pid")))).isTrue();
  }

  @Test
  void aTimeOutLeavesTimeToCleanUp() throws Exception {
    Subprocess.Result result =
        shell("trap 'echo cleaned; exit 0' TERM; sleep 300 & wait; sleep 1")
            .run("", Duration.ofSeconds(1));
    assertThat(result.out()).isEqualTo("cleaned\n");
    assertThat(result.succeeded()).isFalse();
  }

  @Test
  void anInterruptEndsTheTree() throws Exception {
    FutureTask<Subprocess.Result> task = new FutureTask<>(() -> shell(STUBBORN).run("", AMPLE));
    Thread thread = new Thread(task);
    thread.start();
    long grandchild = Processes.idIn(folder.resolve("pid"));
    thread.interrupt();
    assertThatThrownBy(task::get).hasCauseInstanceOf(InterruptedException.class);
    assertThat(Processes.ends(grandchild)).isTrue();
  }

  @Test
  void aChildThatOutlivesTheProgramDoesNotHoldUpTheCaller() throws Exception {
    Subprocess.Result result = shell("sleep 300 & echo $!; sleep 0.2").run("", AMPLE);
    ProcessHandle.of(Long.parseLong(result.out().strip())).orElseThrow().destroy();
    assertThat(result.succeeded()).isTrue();
  }

  @Test
  void outputIsCopiedWhileTheProgramRuns() throws Exception {
    String script = "echo early; until [ -s copy ]; do sleep 0.05; done";
    try (OutputStream copy = Files.newOutputStream(folder.resolve("copy"))) {
      Subprocess program = new Subprocess(List.of("sh", "-c", script), folder, System.getenv());
      assertThat(program.run("", AMPLE, copy))
          .isEqualTo(new Subprocess.Result(0, false, "early\n", ""));
    }
  }
}
