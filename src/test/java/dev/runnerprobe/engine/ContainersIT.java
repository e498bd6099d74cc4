package dev.runnerprobe.engine;

import static dev.runnerprobe.engine.Repo.conclusions;
import static dev.runnerprobe.engine.Repo.ofSteps;
import static dev.runnerprobe.engine.Repo.printed;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Offline;
import dev.runnerprobe.testing.Processes;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.runner.DockerStandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Container jobs on a stand-in that really runs them, and their arguments on a real podman. */
@Timeout(180)
class ContainersIT {
  private static final String SERVED =
      """
      j:
        container:
          image: localhost/home-made
          env: {WORDS: 'a "quoted" word', KEY: '${{ secrets.KEY }}'}
          ports: ['8443:443']
          volumes: ['models:/models', '/usr/share:/data:ro']
          options: --shm-size 2g %s
        services:
          db:
            image: localhost/home-made
            ports: ['6000:53/udp']
            options: --health-cmd "test -d '/'" --health-interval 7s
        steps: [run: 'true']
      """;

  private static final String IN_CONTAINER =
      """
      build:
        container: {image: localhost/home-made, env: {OWN: container}, volumes: ['models:/models']}
        outputs: {both: '${{ steps.script.outputs.from }} ${{ steps.action.outputs.from }}'}
        steps:
          - uses: actions/checkout@v4
          - id: script
            env: {KEY: '${{ secrets.KEY }}'}
            run: |
              echo "$PWD $GITHUB_WORKSPACE $RUNNER_TEMP $HOME"
              echo "$OWN ${OUT:-unset} ${#KEY} $(cat note)"
              echo from=script >>"$GITHUB_OUTPUT"
              echo built >built; echo weights >/models/weights
          - {id: action, uses: ./action, with: {two-words: given}}
          - {uses: actions/upload-artifact@v4, with: {name: inside, path: /__w/kernels/kernels/built}}
          - {uses: actions/upload-artifact@v4, with: {name: outside, path: /models/w*}}
          - {run: exit 7, continue-on-error: true}
      use:
        needs: build
        container: {image: localhost/home-made, volumes: ['other:/other']}
        steps:
          - {uses: actions/download-artifact@v4, with: {name: inside}}
          - {uses: actions/download-artifact@v4, with: {name: outside, path: /other/models}}
          - run: echo "${{ needs.build.outputs.both }} $(cat built) $(cat /other/models/weights)"
      """;

  private Path folder;
  private Path tools;
  private Repo repo;
  private DockerStandIn docker;

  @BeforeEach
  void installTheStandIn(@TempDir Path temporary) throws IOException {
    folder = temporary.toRealPath();
    tools = folder.resolve("tools");
    Programs.lend(tools, "bash", "git", "mkfifo", "setsid", "sh");
    Programs.lendWithAllVariables(tools, "node");
    Programs.lend(folder.resolve("image"), "cat", "mkdir", "sh", "sleep", "test");
    docker = DockerStandIn.install(tools, folder.resolve("image"));
    repo = new Repo(folder);
    repo.environment.put("PATH", tools.toString());
    repo.environment.put("DOCKER_HOST", "unix://" + folder.resolve("none.sock"));
    repo.environment.put("GITHUB_REPOSITORY", "acme/kernels");
  }

  private Podman podmanInPlaceOfDocker() throws IOException {
    Path standIn = Files.move(tools.resolve("docker"), folder.resolve("stand-in"));
    return new Podman(tools, folder.resolve("podman"), standIn);
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  @Test
  void aRealPodmanReadsTheArgumentsAsTheyAreMeant() throws IOException {
    Podman podman = podmanInPlaceOfDocker();
    Run run = repo.jobs(SERVED.formatted("--gpus all"), "--secret", "KEY=not-to-be-shown");
    assertThat(conclusions(run)).as(run.err()).containsExactly("j=success");
    assertThat(podman.created()).hasSize(2);

    JsonNode job = podman.created().get(0);
    assertThat(job.get("Path").asText()).isEqualTo("tail");
    assertThat(texts(job.get("Args"))).containsExactly("-f", "/dev/null");
    assertThat(job.at("/Config/WorkingDir").asText()).isEqualTo("/__w/kernels/kernels");
    assertThat(texts(job.at("/Config/Env")))
        .contains("WORDS=a \"quoted\" word", "KEY=not-to-be-shown", "HOME=/github/home", "CI=true");
    // It looks a GPU up only when the container starts.
    assertThat(String.join(" ", texts(job.at("/Config/CreateCommand"))))
        .containsPattern("--device[ =]nvidia.com/gpu=all")
        .doesNotContain("not-to-be-shown");
    assertThat(job.at("/HostConfig/ShmSize").asLong()).isEqualTo(2L << 30);
    assertThat(job.at("/HostConfig/PortBindings/443~1tcp/0/HostPort").asText()).isEqualTo("8443");
    assertThat(job.get("Mounts"))
        .extracting(
            mount ->
                "%s %s %s"
                    .formatted(
                        mount.get("Type").asText(),
                        mount.get("Destination").asText(),
                        mount.get("RW").asBoolean() ? "rw" : "ro"))
        .containsExactlyInAnyOrder(
            "volume /models rw",
            "bind /data ro",
            "bind /__w rw",
            "bind /__w/_temp rw",
            "bind /__w/_actions rw",
            "bind /__t rw",
            "bind /__e ro",
            "bind /github/home rw",
            "bind /github/workflow rw");

    JsonNode db = podman.created().get(1);
    String network = job.at("/NetworkSettings/Networks").fieldNames().next();
    assertThat(network).startsWith("github_network_");
    assertThat(texts(db.at("/NetworkSettings/Networks/" + network + "/Aliases"))).contains("db");
    assertThat(db.at("/HostConfig/PortBindings/53~1udp/0/HostPort").asText()).isEqualTo("6000");
    assertThat(texts(db.at("/Config/Healthcheck/Test")))
        .containsExactly("CMD-SHELL", "test -d '/'");
    assertThat(db.at("/Config/Healthcheck/Interval").asLong()).isEqualTo(7_000_000_000L);
    assertThat(db.get("Mounts")).isEmpty();
  }

  @Test
  void anOptionThatPodmanRefusesFailsTheJobInItsWordsAndLeavesNothing() throws IOException {
    podmanInPlaceOfDocker();
    Run run = repo.jobs(SERVED.formatted("--no-such-option"));
    assertThat(conclusions(run)).containsExactly("j=failure");
    assertThat(run.err()).contains("podman create failed", "unknown flag: --no-such-option");
    assertThat(docker.leftOver()).isEmpty();
  }

  @Test
  void stepsRunInTheContainerAndPassOutputsAndArtifactsOn() throws IOException {
    repo.file("note", "checked out")
        .file("action/action.yml", "inputs: {two-words: {}}\nruns: {using: node20, main: main.js}")
        .file(
            "action/main.js",
            """
            console.log(process.execPath, __dirname, process.env['INPUT_TWO-WORDS']);
            require('fs').appendFileSync(process.env.GITHUB_OUTPUT, 'from=action\\n');
            """);
    Run run = repo.jobs(IN_CONTAINER, "--secret", "KEY=not-to-be-shown");
    assertThat(conclusions(run)).as(run.err()).containsExactly("build=success", "use=success");
    assertThat(printed(run))
        .containsSubsequence(
            "/__w/kernels/kernels /__w/kernels/kernels /__w/_temp /github/home",
            "container unset 15 checked out",
            "error: Process completed with exit code 7.",
            "script action built weights")
        .anyMatch(line -> line.matches("\\S*node /__w/kernels/kernels/action given"));
    assertThat(ofSteps(run, "outcome")).containsOnlyOnce("failure");
    assertThat(docker.calls())
        .noneMatch(call -> call.arguments().toString().contains("not-to-be-shown"));
    assertThat(docker.leftOver()).isEmpty();
    assertThat(repo.temp).isEmptyDirectory();
  }

  private Process startContainerJob(Path log) throws IOException {
    repo.file(
        "w.yml",
        """
        on: push
        jobs:
          j:
            runs-on: x
            container: {image: localhost/home-made, volumes: ['%s:/out']}
            services: {db: localhost/home-made}
            steps: [run: echo $$ >/out/step; exec sleep 600]
        """
            .formatted(repo.out));
    ProcessBuilder builder =
        new ProcessBuilder(Programs.jar("workflow run w.yml"))
            .directory(repo.tree.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().clear();
    builder.environment().putAll(Offline.with(repo.environment));
    return builder.start();
  }

  @ParameterizedTest
  @ValueSource(strings = {"create", "rm"})
  void aDaemonThatIsSlowerThanCtrlCStillLeavesNothing(String slow) throws Exception {
    Programs.lend(tools, "sleep");
    Path standIn = Files.move(tools.resolve("docker"), folder.resolve("stand-in"));
    FakeMachine.tool(
        tools,
        "docker",
        """
        #!/bin/bash
        cd /
        if [[ $1 == %s ]]; then
          echo $$ >"$OUT/step"
          for _ in {1..600}; do [[ -e $OUT/go ]] || sleep 0.1; done
        fi
        exec '%s' "$@"
        """
            .formatted(slow, standIn));
    Path log = folder.resolve("log");
    Process command = startContainerJob(log);
    try {
      Processes.idIn(repo.out.resolve("step"));
      command.destroy();
      assertThat(command.waitFor()).as(Files.readString(log)).isEqualTo(130);
      assertThat(log).content().contains("are being removed in the background");
    } finally {
      command.destroyForcibly();
      Files.createFile(repo.out.resolve("go"));
    }
    for (int i = 0; i < 300 && !docker.leftOver().isEmpty(); i++) {
      Thread.sleep(100);
    }
    assertThat(docker.leftOver()).isEmpty();
  }

  @Test
  void ctrlCRemovesTheContainersAndTheNetwork() throws Exception {
    Path log = folder.resolve("log");
    Process command = startContainerJob(log);
    try {
      long step = Processes.idIn(repo.out.resolve("step"));
      assertThat(docker.leftOver()).hasSize(3);
      // Java takes TERM as it takes INT, which a build in the background ignores.
      command.destroy();
      assertThat(command.waitFor()).as(Files.readString(log)).isEqualTo(130);
      assertThat(docker.leftOver()).isEmpty();
      assertThat(Processes.ends(step)).isTrue();
      assertThat(repo.temp).isEmptyDirectory();
    } finally {
      command.destroyForcibly();
    }
  }
}
