package dev.runnerprobe.app.action;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.Step;
import dev.runnerprobe.testing.forge.FakeForge;
import dev.runnerprobe.testing.forge.FakeForge.Kind;
import dev.runnerprobe.testing.forge.FakeRun;
import dev.runnerprobe.yaml.YamlNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The action's image, started as a runner would start it. */
class ActionImageIT {
  @TempDir static Path store;
  private static Buildah buildah;

  @TempDir Path folder;
  private FakeForge forge;
  private Step step;
  private Process container;

  @BeforeAll
  static void buildTheImage() throws Exception {
    YamlNode runs = Step.ACTION.get("runs");
    assertThat(Step.declared(Step.ACTION, "runs")).containsExactly("using", "image");
    assertThat(runs.get("using").asText("using")).isEqualTo("docker");
    buildah = new Buildah(store);
    buildah.build(runs.get("image").asText("image"));
  }

  @BeforeEach
  void startTheForge() throws IOException {
    forge = new FakeForge(Kind.GITHUB, Clock.systemUTC());
    forge.actAs("github-actions[bot]");
    step = new Step(folder).on(forge);
  }

  @AfterEach
  void stop() {
    if (container != null) {
      container.descendants().forEach(ProcessHandle::destroyForcibly);
    }
    forge.close();
  }

  private void start() throws IOException {
    container = buildah.start(step, folder.resolve("log"));
  }

  private String endsWith(int exitCode) throws Exception {
    boolean ended = container.waitFor(3, TimeUnit.MINUTES);
    String log = Files.readString(folder.resolve("log"));
    assertThat(ended).as(log).isTrue();
    assertThat(container.exitValue()).as(log).isEqualTo(exitCode);
    assertThat(log).doesNotContain(FakeForge.TOKEN);
    return log;
  }

  @Test
  void aDeadLabelFailsTheStepButTheOtherIsAnsweredEverywhere() throws Exception {
    forge
        .actions()
        .runner("gpu-01", "h100")
        .takes(Duration.ZERO, Duration.ZERO)
        .prints(ProbeLog.h100().toString());
    step.with("runner", "h100\ntypo").with("queue-timeout", "3s").with("comment", "true");
    step.with("profile", "nvidia-cuda128").event("issue_comment", "{\"issue\": {\"number\": 42}}");
    start();
    String log = endsWith(3);
    assertThat(step.outputs())
        .containsEntry("profile", "")
        .containsEntry("profiles", "{\"h100\":\"nvidia-cuda128\",\"typo\":null}")
        .containsEntry("status", "unreachable")
        .containsEntry(
            "matrix", "{\"include\":[{\"runner\":\"h100\",\"profile\":\"nvidia-cuda128\"}]}");
    assertThat(step.report().at("/nodes/0/runner_name").asText()).isEqualTo("gpu-01");
    assertThat(step.summary()).contains("### `h100`: Use `nvidia-cuda128`");
    assertThat(Step.annotations(log)).anyMatch(line -> line.matches("::error title=.*::typo: .*"));
    assertThat(forge.issues().comments(42)).singleElement().asString().contains("nvidia-cuda128");
  }

  @Test
  void inputsAloneAreEnough() throws Exception {
    step.analyzing("a.log", ProbeLog.h100()).with("label", "显卡");
    step.environment.keySet().removeIf(name -> !name.startsWith("INPUT_"));
    start();
    assertThat(endsWith(0)).contains("显卡 · ", "Use nvidia-cuda130");
  }

  @Test
  void cancellingTheStepCancelsItsRun() throws Exception {
    CountDownLatch waiting = new CountDownLatch(1);
    forge.before("GET ~/actions/runs/\\d+.*", waiting::countDown);
    step.with("runner", "typo");
    start();
    container.onExit().thenRun(waiting::countDown);
    assertThat(waiting.await(2, TimeUnit.MINUTES)).isTrue();
    // Docker hands the runner's signal to the entry point's own process.
    List<ProcessHandle> java =
        container
            .descendants()
            .filter(each -> each.info().command().orElse("").endsWith("/java"))
            .toList();
    assertThat(java).hasSize(1);
    java.get(0).destroy();
    endsWith(130);
    assertThat(forge.actions().runs()).extracting(FakeRun::conclusion).containsExactly("cancelled");
  }
}
