package dev.runnerprobe.transport;

import static dev.runnerprobe.testing.CaseFolder.statuses;
import static dev.runnerprobe.testing.CaseFolder.yaml;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.testing.CaseFolder;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.Sshd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The system's ssh against a real sshd. */
@Timeout(120)
@Tag("slow")
class SshTest {
  @TempDir Path root;
  @TempDir Path remote;
  private Sshd sshd;

  @BeforeEach
  void startServer() throws Exception {
    sshd = new Sshd(remote);
    FakeMachine.h100().install(sshd.tools());
  }

  @AfterEach
  void stopServer() {
    if (sshd != null) {
      sshd.close();
    }
  }

  private Run run(String words) {
    return Run.in(
        root,
        Map.of("PATH", sshd.path(), "RUNNERPROBE_ROOT", root.toString()),
        "",
        false,
        (words + " --no-canary --format=json").split(" "));
  }

  @Test
  void oneReportHoldsHostsAndThisMachine() throws IOException {
    sshd.configure("Host inner\n  ProxyJump gate\n  RemoteCommand tmux\n  RequestTTY force");
    Run run = run("dispatch --ssh direct --ssh inner --local");
    assertThat(
            run.json()
                .get("nodes")
                .valueStream()
                .map(
                    node ->
                        Stream.of("target", "transport", "recommended")
                            .map(key -> node.get(key).asText())
                            .collect(joining(" "))))
        .containsExactly(
            "local local cpu", "direct ssh nvidia-cuda130", "inner ssh nvidia-cuda130");
    assertThat(run.exitCode()).isZero();
  }

  @Test
  void aFleetFindsDriftOnAHost() throws IOException {
    run("fleet --ssh box --save fleet.json");
    FakeMachine.h100().with("driver", "580.200.01").install(sshd.tools());
    assertThat(run("fleet --ssh box --baseline fleet.json").json().at("/drift/0/after").asText())
        .isEqualTo("580.200.01");
  }

  @Test
  void hostsAreReachedAtOnceButNotAll() throws IOException {
    new CaseFolder(root)
        .write(
            "a.yml",
            yaml(
                "A",
                "",
                "cd; echo + >>turns; for i in $(seq 300); do [ $(grep -c + turns) -lt 8 ] && sleep 0.1; done; sleep 1; echo - >>turns"));
    Run run =
        run(
            "check cases"
                + IntStream.range(0, 10).mapToObj(n -> " --ssh host" + n).collect(joining()));
    assertThat(run.exitCode()).isZero();
    assertThat(String.join("", Files.readAllLines(remote.resolve("turns"))))
        .hasSize(20)
        .startsWith("++++++++-");
  }

  @ParameterizedTest
  @CsvSource({
    "stranger, '', ssh-login",
    "new, 'Host new;HostKeyAlias other', ssh-host-key",
    "inner, 'Host inner;ProxyJump new;Host new;HostKeyAlias other', ssh-host-key",
    "inner, 'Host inner;ProxyJump stranger', ssh-login",
    "down, 'Host down;Port 1', ssh-failed"
  })
  void whatWouldPromptOrFailIsNoAnswer(String host, String settings, String finding)
      throws IOException {
    sshd.configure(settings.replace(';', '\n'));
    Run run = run("dispatch --ssh " + host + " --ssh fine");
    assertThat(run.findings()).containsExactly("error " + finding);
    assertThat(run.node().get("status").asText()).isEqualTo("unreachable");
    assertThat(run.json().at("/nodes/1/recommended").asText()).isEqualTo("nvidia-cuda130");
    assertThat(run.exitCode()).isEqualTo(3);
  }

  @Test
  void aGreetingIsNoAnswer() throws IOException {
    FakeMachine.tool(sshd.tools(), "bash", "#!/bin/sh\necho This account is not available.\n");
    Run run = run("dispatch --ssh box");
    assertThat(run.node().get("status").asText()).isEqualTo("unreachable");
    assertThat(run.finding("ssh-failed").get("evidence").asText()).contains("not available");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-oProxyCommand=touch${IFS}ran", "a@-v", "a;b", "$(id)", ""})
  void aHostIsNeverAnOptionOrACommand(String host) {
    Run run = run("dispatch --ssh=" + host);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("is not a host");
  }

  @Test
  void casesRunThereInTheLoginsFolder() throws IOException {
    new CaseFolder(root)
        .write(
            "a.yml",
            yaml("A", "", "test -n \"$SSH_CONNECTION\" -a ! -e cases", "cat; nvidia-smi -L"));
    sshd.configure("Host down\n  Port 1");
    Run run = run("check cases --ssh box --ssh down");
    JsonNode nodes = run.json().get("nodes");

    assertThat(run.err()).contains("box: A (1 of 1)").doesNotContain("down: A");
    assertThat(statuses(nodes.get(0))).containsExactly("A passed");
    assertThat(statuses(nodes.get(1))).containsExactly("A skipped");
  }

  @Test
  void aStepDoesNotOutliveTheConnection() throws Exception {
    new CaseFolder(root)
        .write(
            "a.yml",
            yaml("A", "timeout: 600000", "sleep 600 & echo $! >~/new; mv ~/new ~/pid; wait"));
    Thread command = new Thread(() -> run("check cases --ssh box"));
    command.start();
    while (!Files.exists(remote.resolve("pid"))) {
      Thread.sleep(50);
    }
    String pid = Files.readString(remote.resolve("pid"));
    assertThat(CaseFolder.isRunning(pid)).isTrue();
    command.interrupt();
    command.join();
    while (CaseFolder.isRunning(pid)) {
      Thread.sleep(50);
    }
  }

  @Test
  void aHostSharesNoStateWithAnotherTargetOfItsName() throws IOException {
    run("fleet --local --save fleet.json");
    String both = "fleet --local --ssh local --baseline fleet.json --save fleet.json";
    assertThat(run(both).json().get("drift")).isEmpty();

    FakeMachine.h100().with("driver", "580.200.01").install(sshd.tools());

    JsonNode drift = run(both).json().get("drift");
    assertThat(drift.findValuesAsText("transport")).containsExactly("ssh");
    assertThat(drift.at("/0/target").asText()).isEqualTo("local");
  }
}
