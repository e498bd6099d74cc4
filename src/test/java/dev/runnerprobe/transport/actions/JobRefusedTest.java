package dev.runnerprobe.transport.actions;

import static dev.runnerprobe.testing.RunnerLog.EXIT_1;
import static dev.runnerprobe.testing.RunnerLog.NEEDS_CONTAINER;
import static dev.runnerprobe.testing.RunnerLog.setUp;
import static dev.runnerprobe.testing.RunnerLog.started;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.testing.CaseFolder;
import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.RunnerLog;
import dev.runnerprobe.testing.Shared;
import dev.runnerprobe.testing.forge.FakeActions;
import dev.runnerprobe.testing.forge.FakeForge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The finding job-refused. The clock stands still here, so a wait for the log would never end. */
@Timeout(300)
@Tag("slow")
class JobRefusedTest {
  private static final String GPU_LIST = "GPU 0: NVIDIA H100 80GB HBM3 (UUID: GPU-1)";
  private static final RunnerLog REFUSED = started().error(NEEDS_CONTAINER);

  @TempDir Path root;

  /** Each has a log, the end of the evidence, and a part of the fix. */
  static Stream<Arguments> errorsOfTheRunner() {
    return Stream.of(
        ending(started(), NEEDS_CONTAINER, "container under runners:"),
        ending(started(), "docker: command not found", "Install Docker"),
        ending(started(), "tar: command not found", "Install it"),
        ending(started(), "Failed to resolve action download info.", "network and proxy"),
        ending(started(), "Access to the path '/r/_work/k' is denied.", "runner's user owns"),
        ending(started(), "No space left on device : '/r/_work/_temp'", "Free space"),
        ending(started(), "The template is not valid. w.yml (Line: 9, Col: 3)", "Fix the line"),
        ending(started(), "The runner has received a shutdown signal.", "what stopped it"),
        ending(started(), "A message of a later runner.", "_diag"),
        ending(new RunnerLog(""), "Access to the path '/r/_work' is denied.", "user owns"),
        ending(setUp(), "Container operations are only supported on Linux runners", "a Linux"),
        ending(setUp(), "File not found at '/k'. Set ACTIONS_RUNNER_CONTAINER_HOOKS to", ".js or"),
        ending(setUp().announcesHook(), "File doesn't exist", "to an existing .sh"),
        ending(setUp().announcesHook(), "/h is not a valid path to a script.", "to an existing"),
        ending(setUp().hook().then("waiting"), "The operation was canceled.", "which step hangs"),
        ending(setUp().hook(), "Invalid format 'ready'", "_diag"),
        ending(setUp().echoOfProbe(), "bash: command not found", "Install bash"),
        ending(setUp().echo("nvidia-smi"), "pwsh: command not found", "Install it"),
        ending(
            setUp().action("actions/checkout@v6").echoOfProbe(),
            "bash: command not found",
            "Install bash"),
        ending(
            setUp().action("actions/checkout@v6"),
            "File was unable to be removed Error: EACCES: permission denied, unlink '/w/a'",
            "belong to root"),
        ending(
            setUp().action("actions/checkout@v6"),
            "The process '/usr/bin/git' failed with exit code 128",
            "reach the repository"),
        arguments(
            setUp()
                .hook()
                .then("hook passed")
                .error(
                    "Container feature is not supported when runner is already running inside"
                        + " container.")
                .error("Value cannot be null. (Parameter 'network')"),
            "inside container.",
            "on the host"));
  }

  /** Each has a log, the output that the evidence must quote, and a part of the fix. */
  static Stream<Arguments> errorsOfPrograms() {
    String failed = "##[error]Exit code 1 returned from process: file name '/usr/bin/docker'.";
    String notStarted = "##[error]Docker start fail with exit code 1";
    String notPulled = "##[error]Docker pull failed with exit code 1";
    RunnerLog docker = setUp().docker("version");
    RunnerLog probe = setUp().echoOfProbe().shell();
    String noBash = "OCI runtime exec failed: exec: \"bash\": executable file not found in $PATH";
    return Stream.of(
        saying(setUp().hook(), "GPU 0 is busy", EXIT_1, "what the hook reports"),
        saying(setUp().hook(), "Cannot connect to the Docker daemon", EXIT_1, "the hook reports"),
        saying(setUp().hook(), "##[error]nvcc: command not found", EXIT_1, "the hook reports"),
        saying(docker, "Cannot connect to the Docker daemon at unix://", failed, "Start Docker"),
        saying(docker, "permission denied while trying to connect to the docker", failed, "group"),
        saying(docker, "could not select device driver \"\"", notStarted, "Container Toolkit"),
        saying(docker, "manifest unknown", notPulled, "name and tag"),
        saying(docker, "write /layer: no space left on device", notPulled, "Free space"),
        saying(docker, "unknown flag: --gpu", failed, "image and options"),
        saying(setUp().hook().docker("ps"), "unknown flag: --gpu", failed, "image and options"),
        saying(setUp().containerHook(), "##[error]pod failed to come online", EXIT_1, "ARC"),
        saying(setUp().hook().containerHook(), "##[error]pods is forbidden", EXIT_1, "ARC"),
        saying(probe, noBash, EXIT_1, "an image that has bash"),
        saying(setUp().echo("nvidia-smi").shell(), noBash, EXIT_1, "an image that has bash"),
        saying(probe.containerHook(), "sh: 1: bash: not found", EXIT_1, "an image that has bash"),
        saying(probe, "/etc/ci-env: line 3: not allowed", EXIT_1, "BASH_ENV"));
  }

  static Stream<RunnerLog> otherFailures() {
    return Stream.of(
        new RunnerLog("").then(EXIT_1),
        setUp().echo("make").shell().then(EXIT_1),
        setUp().echo("make").shell().then("make: command not found", EXIT_1),
        setUp().echo("'./my tool'").shell().then("failed", EXIT_1),
        setUp().echo("make").shell().error("docker: command not found"),
        setUp().echo("make").shell().containerHook().then("failed", EXIT_1),
        setUp().echo("true").shell().echo("make").error("pwsh: command not found"),
        setUp().action("actions/checkout@v6").action("acme/build@v1").error("It does not compile"),
        setUp().hook().error("The disk is nearly full").echo("make").shell().then("done"),
        setUp().echoOfProbe().shell().error("The operation was canceled."),
        setUp().echo("true").shell().then("A job completed hook has been configured", EXIT_1),
        setUp().then("Run make", "Error: Process completed with exit code 2."));
  }

  private static Arguments ending(RunnerLog log, String error, String fix) {
    return arguments(log.error(error), error, fix);
  }

  private static Arguments saying(RunnerLog log, String output, String error, String fix) {
    String evidence = (output + " | " + error).replace("##[error]", "");
    return arguments(log.then(output, error), evidence, fix);
  }

  private static JsonNode assertRefused(Run run) {
    assertThat(run.findings()).containsExactly("error job-refused");
    assertThat(run.node().get("status").asText()).isEqualTo("unreachable");
    assertThat(run.exitCode()).isEqualTo(3);
    return run.finding("job-refused");
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource({"errorsOfTheRunner", "errorsOfPrograms"})
  void theFixSuitsTheReason(RunnerLog log, String evidence, String fix) {
    JsonNode finding = assertRefused(Run.analyze(root, log.cleanedUp()));
    assertThat(finding.get("evidence").asText()).endsWith(evidence);
    assertThat(finding.get("fix").asText()).contains(fix);
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource
  void otherFailures(RunnerLog log) {
    Run run = Run.analyze(root, log.cleanedUp());
    assertThat(run.err()).contains("shows no machine");
    assertThat(run.exitCode()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "arc-k8s-mode.log, Jobs without a job container are forbidden, container under runners:",
    "hook-fails.log, 'GPU is busy, refusing', ACTIONS_RUNNER_HOOK_JOB_STARTED",
    "no-docker.log, docker: command not found, Install Docker"
  })
  void recordedLogsGiveTheSameFindingSavedOrLive(String file, String evidence, String fix)
      throws IOException {
    String log = Files.readString(Shared.file("real-runner/logs/" + file));
    JsonNode finding = assertRefused(Run.analyze(root, log));
    assertThat(finding.get("evidence").asText()).contains(evidence);
    assertThat(finding.get("fix").asText()).contains(fix);
    assertThat(assertRefused(onRunner(log, "dispatch"))).isEqualTo(finding);
  }

  @Test
  void aLogFromGhOrFromTheWebPageIsRead() {
    String fromGh = REFUSED.toString().substring(1).replaceAll("(?m)^", "probe\tSet up job\t");
    assertRefused(Run.analyze(root, fromGh));
    assertRefused(Run.analyze(root, REFUSED.lines().replace("##[error]", "Error: ")));
  }

  @Test
  void aMachineThatASavedLogShowsIsJudgedToo() {
    Run run = Run.analyze(root, setUp().hook().then(GPU_LIST, EXIT_1).cleanedUp());
    assertThat(run.findings()).contains("error job-refused");
    assertThat(run.node().at("/facts/gpus")).hasSize(1);
    assertThat(run.exitCode()).isOne();
  }

  @Test
  void inAZipARefusalIsNotChargedToAnotherJobsMachine() throws IOException {
    RunnerLog good = setUp().echoOfProbe().shell().then(ProbeLog.h100().toString());
    Map<String, String> steps = Map.of("0_a.txt", "" + REFUSED, "a/1_Set up.txt", "" + REFUSED);
    Files.write(root.resolve("one.zip"), FakeActions.zip(steps));
    Files.write(
        root.resolve("two.zip"),
        FakeActions.zip(Map.of("0_a.txt", "" + REFUSED, "1_b.txt", "" + good)));
    assertRefused(Run.in(root, "analyze", "one.zip", "--format", "json"));
    Run both = Run.in(root, "analyze", "two.zip", "--format", "json");
    assertThat(both.recommended()).isEqualTo("nvidia-cuda130");
    assertThat(both.findings()).doesNotContain("error job-refused");
  }

  @ParameterizedTest
  @ValueSource(strings = {"dispatch", "dispatch --workflow own.yml", "dispatch --fail-on never"})
  void dispatchGivesNoAnswer(String command) throws IOException {
    assertThat(assertRefused(onRunner(REFUSED, command)).get("evidence").asText())
        .isEqualTo(NEEDS_CONTAINER);
  }

  @Test
  void checkSkipsItsCases() throws IOException {
    Run run = onRunner(REFUSED, "check cases");
    assertRefused(run);
    assertThat(CaseFolder.statuses(run.node())).containsExactly("A skipped");
  }

  @Test
  void aStepOfAnotherWorkflowThatAlwaysRunsIsStillRead() throws IOException {
    RunnerLog log = setUp().hook().then(EXIT_1).echo("nvidia-smi -L").shell().then(GPU_LIST);
    Run run = onRunner(log, "dispatch --workflow own.yml");
    assertThat(run.findings()).contains("error job-refused");
    assertThat(run.node().at("/facts/gpus")).hasSize(1);
    assertThat(run.exitCode()).isOne();
  }

  @Test
  void aJobThatFailsInItsOwnScriptIsNotToldToUseOurProbe() throws IOException {
    Run run = onRunner(setUp().echo("make").shell().then(EXIT_1), "dispatch --workflow own.yml");
    assertThat(run.problems()).containsExactly("warning job-failed", "warning no-machine-output");
    assertThat(run.finding("no-machine-output").get("fix").asText()).doesNotContain("our probe");
  }

  /** Runs a command against a label whose job fails with this log. */
  private Run onRunner(Object log, String command) throws IOException {
    new CaseFolder(root).write("a.yml", CaseFolder.yaml("A", "", "true"));
    Run.in(root, "init");
    try (FakeForge forge = new FakeForge(FakeForge.Kind.GITHUB, Run.CLOCK)) {
      FakeActions actions = forge.actions();
      actions.workflow(
          "runnerprobe-check.yml",
          Files.readString(root.resolve(".github/workflows/runnerprobe-check.yml")));
      actions.workflow(
          "own.yml",
          """
          on: {workflow_dispatch: {inputs: {runner: {}}}}
          jobs: {probe: {runs-on: "${{ inputs.runner }}", steps: [{run: nvidia-smi -L}]}}
          """);
      actions
          .runner("gpu-01", "h100")
          .takes(Duration.ZERO, Duration.ZERO)
          .concludes("failure")
          .logs(log.toString());
      String[] arguments = (command + " --runner h100 --format json").split(" ");
      return Run.in(root, forge.environment(), "", false, arguments);
    }
  }
}
