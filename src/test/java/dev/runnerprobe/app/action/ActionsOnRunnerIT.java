package dev.runnerprobe.app.action;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.Bundles;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.ReportSchema;
import dev.runnerprobe.testing.SavedFleet;
import dev.runnerprobe.testing.forge.FakeForge;
import dev.runnerprobe.testing.runner.DockerStandIn;
import dev.runnerprobe.testing.runner.JobRequest;
import dev.runnerprobe.testing.runner.JobResult;
import dev.runnerprobe.testing.runner.RealRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both actions on GitHub's real runner, which downloads them as it would from a repository. */
class ActionsOnRunnerIT {
  private static final Path PROJECT = Path.of("").toAbsolutePath();
  private static final String DOCKER_JOB =
      """
      jobs:
        test:
          outputs:
            profile: ${{ steps.probe.outputs.profile }}
            profiles: ${{ steps.probe.outputs.profiles }}
            status: ${{ steps.probe.outputs.status }}
            first-runner: ${{ fromJSON(steps.probe.outputs.matrix).include[0].runner }}
            report: ${{ steps.read.outputs.report }}
          steps:
            - id: probe
              uses: acme/runnerprobe@v1
              with:
                runner: ${{ inputs.labels }}
                profile: |
                  nvidia-cuda133
                  nvidia-cuda130
                comment: true
                fail-on: warning
            - id: read
              if: always()
              run: printf 'report<<END\\n%s\\nEND\\n' "$(<"$REPORT")" >>"$GITHUB_OUTPUT"
              env:
                REPORT: ${{ steps.probe.outputs.report }}
      """;
  private static final String LOCAL_JOB =
      """
      jobs:
        test:
          outputs:
            profile: ${{ steps.gpu.outputs.profile }}
            free-gpus: ${{ steps.gpu.outputs.free-gpus }}
            free-gpu-count: ${{ steps.gpu.outputs.free-gpu-count }}
            status: ${{ steps.gpu.outputs.status }}
            report: ${{ steps.read.outputs.report }}
          steps:
            - id: gpu
              uses: acme/runnerprobe/local@v1
              with: {no-canary: true, profile: "nvidia-cuda133\\nnvidia-cuda128"}
            - id: read
              run: printf 'report<<END\\n%s\\nEND\\n' "$(<"$REPORT")" >>"$GITHUB_OUTPUT"
              env:
                REPORT: ${{ steps.gpu.outputs.report }}
      """;

  private static final String LOCAL_FIT_JOB =
      """
      jobs:
        test:
          outputs:
            runs-on: ${{ steps.fit.outputs.runs-on }}
          steps:
            - uses: actions/checkout@v6
            - id: fit
              uses: acme/runnerprobe/local@v1
              with: {command: fit, inventory: .github/fleet.json, profile: "need: {min-gpus: 4}"}
      """;

  @TempDir Path folder;
  private final FakeForge forge = new FakeForge(FakeForge.Kind.GITHUB, Clock.systemUTC());
  private RealRunner runner;

  @BeforeEach
  void install() throws IOException {
    runner = new RealRunner(folder, "builder");
    Programs.lend(runner.tools(), "bash");
  }

  @AfterEach
  void stop() {
    forge.close();
  }

  @Test
  void theDockerActionDispatchesCommentsAndSetsItsOutputs() throws Exception {
    JobResult job = runDockerAction("h100");
    assertThat(job.conclusion()).as(job.log()).isEqualTo("success");
    assertThat(job.outputs())
        .containsEntry("profile", "nvidia-cuda130")
        .containsEntry("profiles", "{\"h100\":\"nvidia-cuda130\"}")
        .containsEntry("status", "ok")
        .containsEntry("first-runner", "h100");
    assertThat(ReportSchema.check(job.outputs().get("report")).at("/nodes/0/runner_name").asText())
        .isEqualTo("gpu-01");
    assertThat(job.summary()).contains("### `h100`: Use `nvidia-cuda130`");
    assertThat(job.annotations()).isEmpty();
    assertThat(forge.issues().comments(42)).singleElement().asString().contains("nvidia-cuda130");
  }

  @Test
  void aWarningFailsTheDockerActionWhichStillSetsItsOutputs() throws Exception {
    JobResult job = runDockerAction("h100\na100");
    assertThat(job.conclusion()).as(job.log()).isEqualTo("failure");
    assertThat(job.outputs())
        .containsEntry("profiles", "{\"h100\":\"nvidia-cuda130\",\"a100\":\"nvidia-cuda130\"}")
        .containsEntry("status", "warning");
    assertThat(job.annotations())
        .singleElement()
        .asString()
        .startsWith("warning label-mismatch: a100: ");
    assertThat(job.summary()).contains("label-mismatch");
  }

  @Test
  void theLocalActionGivesTheProfileAndTheFreeGpus() throws Exception {
    JobResult job = runLocalAction("java");
    assertThat(job.conclusion()).as(job.log()).isEqualTo("success");
    assertThat(job.outputs())
        .containsEntry("profile", "nvidia-cuda128")
        .containsEntry("free-gpus", "0,1")
        .containsEntry("free-gpu-count", "2")
        .containsEntry("status", "ok");
    assertThat(ReportSchema.check(job.outputs().get("report")).at("/nodes/0/facts/gpus"))
        .hasSize(2);
    assertThat(job.summary()).contains("Use `nvidia-cuda128`");
    assertThat(job.annotations()).isEmpty();
    assertThat(runner.workFolder().resolve("_actions/acme/runnerprobe/v1/target"))
        .isDirectoryContaining("glob:**.jar")
        .isDirectoryNotContaining("glob:**.jsa");
  }

  @Test
  void theReadyWorkflowPicksAnIdleLabelThatHasTheGpus() throws Exception {
    Path repository = fleetOfTwoLabels();
    forge.actions().runner("gpu-01", "four").busy();
    forge.actions().runner("gpu-02", "eight");
    runner.forward(forge.port());
    runner.addCheckout(repository);
    runner.addAction("OWNER/runnerprobe", PROJECT, "action.yml", "Dockerfile");
    DockerStandIn.install(runner.tools(), folder.resolve("image"));
    JobResult job =
        runner.run(
            new JobRequest(PROJECT.resolve("workflows/pick-runner.yml"), "pick")
                .with("github", Map.of("api_url", forge.apiUrl())));
    assertThat(job.conclusion()).as(job.log()).isEqualTo("success");
    assertThat(job.outputs()).containsEntry("runs-on", "\"eight\"");
    assertThat(job.annotations()).isEmpty();
  }

  @Test
  void theLocalActionFitsAnInventoryWithNoToken() throws Exception {
    runner.addCheckout(fleetOfTwoLabels());
    installLocalAction("java");
    JobResult job = runner.run(job(LOCAL_FIT_JOB));
    assertThat(job.conclusion()).as(job.log()).isEqualTo("success");
    assertThat(job.outputs()).containsEntry("runs-on", "four");
  }

  /** A repository with an inventory. */
  private Path fleetOfTwoLabels() throws IOException {
    SavedFleet fleet = new SavedFleet(folder);
    SavedFleet.setGpus(fleet.add("four", "gpu-01", ProbeLog.h100()), 4);
    SavedFleet.setGpus(fleet.add("eight", "gpu-02", ProbeLog.h100()), 8);
    fleet.save(folder.resolve("repository/.github/fleet.json"));
    return folder.resolve("repository");
  }

  @Test
  void theLocalActionTakesItsReleasesBundleOnceAndNeedsNoJava() throws Exception {
    installLocalAction("cksum curl gzip mktemp sha256sum tar".split(" "));
    runner.addAction("acme/runnerprobe", PROJECT, "local", "bin", "pom.xml");
    try (Bundles.Release release = new Bundles.Release(true)) {
      runner.forward(release.port());
      for (int run = 0; run < 2; run++) {
        JobResult job =
            runner.run(job(LOCAL_JOB).with("github", Map.of("server_url", release.site())));
        assertThat(job.outputs()).as(job.log()).containsEntry("profile", "nvidia-cuda128");
      }
      assertThat(release.asked).hasSize(2);
    }
    assertThat(runner.workFolder().resolve("_tool/runnerprobe")).isNotEmptyDirectory();
  }

  @Test
  void theLocalActionSaysThatJavaIsMissing() throws Exception {
    JobResult job = runLocalAction();
    assertThat(job.conclusion()).isEqualTo("failure");
    assertThat(job.annotations())
        .anyMatch(each -> each.startsWith("failure runnerprobe: Java was not found."));
  }

  /** The forge has one H100, with the labels h100 and a100. */
  private JobResult runDockerAction(String labels) throws Exception {
    forge.actAs("github-actions[bot]");
    forge
        .actions()
        .runner("gpu-01", "h100", "a100")
        .takes(Duration.ZERO, Duration.ZERO)
        .prints(ProbeLog.h100().toString());
    runner.forward(forge.port());
    runner.addAction("acme/runnerprobe", PROJECT, "action.yml", "Dockerfile");
    DockerStandIn.install(runner.tools(), folder.resolve("image"));
    Map<String, Object> github =
        Map.of(
            "api_url", forge.apiUrl(),
            "event_name", "issue_comment",
            "event", Map.of("issue", Map.of("number", 42)));
    return runner.run(
        job(DOCKER_JOB).with("github", github).with("inputs", Map.of("labels", labels)));
  }

  private JobResult runLocalAction(String... morePrograms) throws Exception {
    installLocalAction(morePrograms);
    return runner.run(job(LOCAL_JOB));
  }

  /** The repository holds the built jar, since Maven could download nothing. */
  private void installLocalAction(String... morePrograms) throws Exception {
    FakeMachine.h100().with("count", "2").install(runner.tools());
    Programs.lend(
        runner.tools(),
        "cat find getconf grep head ln ls mkdir mv readlink rm sleep sort touch uname uniq"
            .split(" "));
    Programs.lend(runner.tools(), morePrograms);
    runner.setVariable("RUNNERPROBE_ROOT", folder.toString());
    runner.addAction("acme/runnerprobe", PROJECT, "local", "bin", "target/runnerprobe.jar");
  }

  private JobRequest job(String workflow) throws IOException {
    return new JobRequest(Files.writeString(folder.resolve("test.yml"), workflow), "test");
  }
}
