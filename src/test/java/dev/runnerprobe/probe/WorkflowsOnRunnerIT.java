package dev.runnerprobe.probe;

import static dev.runnerprobe.testing.CaseFolder.step;
import static dev.runnerprobe.testing.CaseFolder.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.CaseFolder;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.FakeTime;
import dev.runnerprobe.testing.Offline;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.forge.FakeForge;
import dev.runnerprobe.testing.forge.FakeRunner;
import dev.runnerprobe.testing.runner.DockerStandIn;
import dev.runnerprobe.testing.runner.JobRequest;
import dev.runnerprobe.testing.runner.JobResult;
import dev.runnerprobe.testing.runner.RealRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The workflows that init writes, on GitHub's real runner. The jar dispatches to a fake forge, the
 * runner takes each job with the inputs that were sent, and the forge serves its log.
 */
class WorkflowsOnRunnerIT {
  private static final String PROGRAMS =
      "cat getconf grep head ls mkdir readlink rm sed sleep sort tail tee tr uname uniq";
  private static final String CONTAINER =
      "container: {image: cuda.invalid/base, options: --gpus all -e RUNNERPROBE_ROOT=/tmp}";

  /** One machine, as the forge lists it and as it works. */
  private record Machine(FakeRunner listed, RealRunner real) {}

  @TempDir Path folder;
  private final FakeTime forgeTime = new FakeTime();
  private final FakeForge forge = new FakeForge(FakeForge.Kind.GITHUB, forgeTime);
  private final ExecutorService background = Executors.newSingleThreadExecutor();
  private final Map<String, Machine> machines = new HashMap<>();
  private final Map<String, JobResult> jobs = new HashMap<>();
  private Path repository;
  private boolean debugLogging;

  @BeforeEach
  void makeTheRepository() throws IOException {
    repository = Files.createDirectories(folder.resolve("repository/.git")).getParent();
  }

  @AfterEach
  void stop() {
    background.shutdownNow();
    forge.close();
  }

  @Test
  void theProbeGivesAProfileACommentAndASummary() throws Exception {
    machine("h100");
    Run run = run("dispatch --runner h100 --comment 42");
    assertThat(run.problems()).isEmpty();
    assertThat(run.recommended()).isEqualTo("nvidia-cuda130");
    assertThat(run.node().get("runner_name").asText()).isEqualTo("runner-h100");
    assertThat(run.exitCode()).isZero();
    assertThat(comment()).contains("### `h100`: Use `nvidia-cuda130`");

    JobResult job = jobs.get("h100");
    assertThat(job.annotations()).isEmpty();
    assertThat(job.summary()).startsWith("```text\n").endsWith("runnerprobe-end\n```\n");
    for (String saved : new String[] {job.log(), job.summary()}) {
      assertThat(Run.analyze(repository, saved).node().get("facts"))
          .isEqualTo(run.node().get("facts"));
    }
  }

  @Test
  void aMatrixReachesAHostAndAContainerDespiteARunnerThatRefuses() throws Exception {
    settings("runners: {a100: {" + CONTAINER + "}}");
    machine("h100");
    Path image = folder.resolve("image");
    FakeMachine.nvidia("NVIDIA A100-SXM4-80GB", "8.0", "570.86.15", "12.8").install(image);
    Programs.lend(image, (PROGRAMS + " bash").split(" "));
    RealRunner docker = machine("a100");
    docker.setVariable("ACTIONS_RUNNER_REQUIRE_JOB_CONTAINER", "true");
    DockerStandIn.install(docker.tools(), image);
    machine("arc").setVariable("ACTIONS_RUNNER_REQUIRE_JOB_CONTAINER", "true");
    debugLogging = true;

    Run run = run("dispatch --runner h100 --runner a100 --runner arc --comment 42");
    assertThat(run.json().get("nodes"))
        .extracting(node -> node.get("status").asText() + " " + node.get("recommended").asText())
        .containsExactly("ok nvidia-cuda130", "ok nvidia-cuda128", "unreachable null");
    assertThat(run.json().at("/nodes/2/findings/0/id").asText()).isEqualTo("job-refused");
    assertThat(run.exitCode()).isEqualTo(3);
    assertThat(jobs.get("a100").log()).contains("--gpus all", "cuda.invalid/base", "##[debug]");
    assertThat(comment()).contains("nvidia-cuda130", "nvidia-cuda128", "are forbidden");
  }

  @Test
  void aLauncherThatSharesNothingStartsTheProbeAndTheJobIsHeld() throws Exception {
    settings("runners: {h100: {launcher: elsewhere --name 'a b'}}");
    Path node =
        FakeMachine.h100()
            .with("driver", "570.86.15")
            .with("cuda", "12.8")
            .install(folder.resolve("node"));
    Programs.lend(node, (PROGRAMS + " bash").split(" "));
    FakeMachine.tool(
        machine("h100").tools(),
        "elsewhere",
        "#!/bin/sh\n[ \"$2\" = 'a b' ] && shift 2 && cd / && exec /usr/bin/env -i PATH=%s RUNNERPROBE_ROOT=%1$s \"$@\"\n"
            .formatted(node));
    assertThat(run("dispatch --runner h100 --input hold=1").recommended())
        .isEqualTo("nvidia-cuda128");
    assertThat(jobs.get("h100").log()).contains("HOLD: 1", "| label: h100");
  }

  @Test
  void aLauncherThatIsMissingIsQuoted() throws Exception {
    settings("runners: {h100: {launcher: srun --gres=gpu:1}}");
    machine("h100");
    assertRefused("dispatch --input hold=1", "srun: command not found", "launcher");
  }

  @Test
  void aFailingHookIsToldThoughTheJobIsHeld() throws Exception {
    failInHook(machine("h100"));
    assertRefused("dispatch --input hold=1", "GPU 0 is in use", "ACTIONS_RUNNER_HOOK_JOB_STARTED");
  }

  @Test
  void theCheckWorkflowGivesVerdicts() throws Exception {
    CaseFolder cases = new CaseFolder(repository);
    Files.writeString(repository.resolve("model.txt"), "H100");
    String expectH100 = "expectPatterns: [H100]";
    cases.write("a.yml", yaml("A", "") + step("nvidia-smi -L | grep -f model.txt", expectH100));
    cases.write("b.yml", yaml("B", "", "echo '::error::${{ github.token }}'; exit 7"));
    cases.write("c.yml", yaml("C", "dependencies: [B]", "true"));
    machine("h100").addCheckout(repository);

    Run run = run("check cases --runner h100 --comment 42");
    assertThat(CaseFolder.statuses(run.node()))
        .containsExactly("A passed", "B failed", "C skipped");
    assertThat(run.node().at("/checks/1/steps/0").toString())
        .contains("\"exit_code\":7", "::error::${{ github.token }}");
    assertThat(run.recommended()).isEqualTo("nvidia-cuda130");
    assertThat(run.exitCode()).isOne();
    assertThat(jobs.get("h100").annotations()).isEmpty();
    assertThat(comment()).contains("Case B");
  }

  @Test
  void theRunnersOwnSecretsReachNeitherItsLogNorTheComment() throws Exception {
    Files.writeString(repository.resolve("key.txt"), "read-from-a-file");
    new CaseFolder(repository)
        .write(
            "a.yml",
            yaml(
                "A", "", "set -x; WANDB_KEY=$(cat key.txt); echo got $WANDB_KEY $DB_PASS; exit 1"));
    RealRunner runner = machine("h100");
    runner.addCheckout(repository);
    runner.setVariable("DB_PASS", "set-on-the-runner");

    run("check cases --runner h100 --comment 42");

    assertThat(List.of(jobs.get("h100").log(), comment()))
        .allSatisfy(
            text ->
                assertThat(text)
                    .contains("got *** ***")
                    .doesNotContain("from-a-file", "on-the-runner"));
  }

  @Test
  void aRunnerThatRequiresAContainerRefusesTheProbe() throws Exception {
    machine("h100").setVariable("ACTIONS_RUNNER_REQUIRE_JOB_CONTAINER", "true");
    assertRefused("dispatch", "Jobs without a job container", "container under runners:");
  }

  @Test
  void aRunnerWithNoDockerRefusesAContainer() throws Exception {
    settings("runners: {h100: {" + CONTAINER + "}}");
    machine("h100");
    assertRefused("dispatch", "docker: command not found", "Install Docker");
  }

  @Test
  void aDockerThatIsDownIsQuoted() throws Exception {
    settings("runners: {h100: {" + CONTAINER + "}}");
    String error = "Cannot connect to the Docker daemon";
    FakeMachine.tool(
        machine("h100").tools(), "docker", "#!/bin/sh\necho " + error + " >&2; exit 1");
    assertRefused("dispatch", error, "Start Docker");
  }

  @Test
  void aMissingBashIsNamed() throws Exception {
    Files.delete(machine("h100").tools().resolve("bash"));
    assertRefused("dispatch", "bash: command not found", "Install bash");
  }

  @Test
  void aFailingHookIsQuoted() throws Exception {
    failInHook(machine("h100"));
    assertRefused("dispatch", "GPU 0 is in use", "ACTIONS_RUNNER_HOOK_JOB_STARTED");
  }

  @Test
  void aFailingHookSkipsTheCases() throws Exception {
    new CaseFolder(repository).write("a.yml", yaml("A", "", "true"));
    RealRunner runner = machine("h100");
    runner.addCheckout(repository);
    failInHook(runner);
    Run run = assertRefused("check cases", "GPU 0 is in use", "ACTIONS_RUNNER_HOOK_JOB_STARTED");
    assertThat(CaseFolder.statuses(run.node())).containsExactly("A skipped");
  }

  private void failInHook(RealRunner runner) throws IOException {
    Path hook = Files.writeString(folder.resolve("hook.sh"), "echo GPU 0 is in use; exit 4");
    runner.setVariable("ACTIONS_RUNNER_HOOK_JOB_STARTED", hook.toString());
  }

  private Run assertRefused(String command, String evidence, String fix) throws Exception {
    Run run = run(command + " --runner h100 --comment 42");
    assertThat(run.findings()).containsExactly("error job-refused");
    JsonNode finding = run.finding("job-refused");
    assertThat(finding.get("evidence").asText()).startsWith(evidence);
    assertThat(finding.get("fix").asText()).contains(fix);
    assertThat(run.exitCode()).isEqualTo(3);
    assertThat(comment()).contains("job-refused", evidence);
    assertThat(Run.analyze(repository, jobs.get("h100").log()).finding("job-refused"))
        .isEqualTo(finding);
    return run;
  }

  /** An H100 behind this label. The probe reads none of the real machine's disks, /proc or /sys. */
  private RealRunner machine(String label) throws IOException {
    String name = "runner-" + label;
    RealRunner runner = new RealRunner(folder.resolve(name), name);
    FakeMachine.h100().install(runner.tools());
    Programs.lend(runner.tools(), (PROGRAMS + " bash").split(" "));
    runner.setVariable("RUNNERPROBE_ROOT", folder.toString());
    machines.put(label, new Machine(forge.actions().runner(name, label), runner));
    return runner;
  }

  private void settings(String text) throws IOException {
    Path github = Files.createDirectories(repository.resolve(".github"));
    Files.writeString(github.resolve("runnerprobe.yml"), text);
  }

  private String comment() {
    assertThat(forge.issues().comments(42)).hasSize(1);
    return forge.issues().comments(42).get(0).toString();
  }

  /** The forge's clock stands still, and so its jobs stay open, until the runners have ended. */
  private Run run(String command) throws Exception {
    assertThat(Run.in(repository, "init").exitCode()).isZero();
    boolean check = command.startsWith("check");
    String file = check ? ProbeWorkflow.CHECK_FILE_NAME : ProbeWorkflow.FILE_NAME;
    Path workflow = repository.resolve(".github/workflows").resolve(file);
    forge.actions().workflow(file, Files.readString(workflow));

    CountDownLatch dispatched = new CountDownLatch(1);
    forge.before("GET ~/actions/runs/\\d+.*", dispatched::countDown);
    Subprocess jar =
        new Subprocess(
            Programs.jar(command + " --format json"),
            repository,
            Offline.with(forge.environment()));
    Future<Subprocess.Result> ended = background.submit(() -> jar.run("", Duration.ofMinutes(10)));
    background.submit(dispatched::countDown);
    dispatched.await();
    if (!ended.isDone()) {
      runJobs(workflow, check ? "check" : "probe", forge.actions().runs().get(0).inputs());
      forgeTime.sleep(Duration.ofMinutes(1));
    }
    Subprocess.Result result = ended.get();
    return new Run(result.exitCode(), result.out(), result.err());
  }

  /** Expands the matrix, which is the service's work and not the runner's. */
  private void runJobs(Path workflow, String id, Map<String, String> inputs) throws Exception {
    JobRequest job = new JobRequest(workflow, id).with("inputs", inputs);
    job.withSecret("ACTIONS_STEP_DEBUG", String.valueOf(debugLogging));
    for (JsonNode target : new ObjectMapper().readTree(job.input("targets"))) {
      String label = target.isArray() ? target.get(0).asText() : job.input("runner");
      Machine machine = machines.get(label);
      JobResult result = machine.real.run(job.with("matrix", Map.of("t", target)));
      machine.listed.logs(result.log()).concludes(result.conclusion());
      jobs.put(label, result);
    }
  }
}
