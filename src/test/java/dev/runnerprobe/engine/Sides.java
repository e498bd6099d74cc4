package dev.runnerprobe.engine;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.forge.FakeForge;
import dev.runnerprobe.testing.runner.DockerStandIn;
import dev.runnerprobe.testing.runner.JobRequest;
import dev.runnerprobe.testing.runner.JobResult;
import dev.runnerprobe.testing.runner.RealRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Gives GitHub's runner and the engine the same job, tools and image. One repository is both the
 * job's own and {@code acme/actions@v1}.
 */
final class Sides {
  static final Path CASES = Path.of("src/test/resources/beside-runner").toAbsolutePath();
  private static final String PASSWORD = "word-for-the-registry";

  /** Each side's own folders, and the names that it makes up. */
  private static final List<Map.Entry<String, String>> NAMES =
      List.of(
          entry("OWN/_work/_tool|OWN/home/\\.cache/runnerprobe/tool-cache", "TOOL_CACHE"),
          entry("OWN/_work|OWN/temp/[\\w-]+/1/work", "WORK"),
          entry("WORK/_temp/_github_workflow/event\\.json|OWN/temp/[\\w-]+/event\\.json", "EVENT"),
          entry("[^ \\n]+/externals:", "EXTERNALS:"),
          entry("(?<=file_commands/)\\w+_[-0-9a-f]{36}|(?<=file_commands/)step\\d+_\\w+", "FILE"),
          entry("(?<=_temp/)(?:[-0-9a-f]{36}|step\\d+)", "SCRIPT"),
          entry("\\.docker_[-0-9a-f]+", "LOGIN"),
          entry("github_network_[0-9a-f]{32}", "NETWORK"),
          entry("(?:[0-9a-f]{6}|runnerprobe-action):[0-9a-f]{32}", "BUILT"),
          entry("--name \\w+ --label", "--name NAME --label"),
          entry("(?<=label[ =])(?:runnerprobe-)?[0-9a-f]{6}", "LABEL"),
          entry("c0ffee0+", "container-"),
          entry("(?<=_URL=)http://127\\.0\\.0\\.1:\\d+", "SERVICE"),
          entry("(?<=RUNNER_TRACKING_ID=).+", "ID"));

  private final Path folder;
  private final Path repository;
  private final Path image;
  private final String commit;
  private final String registry;

  /**
   * @param registry where the engine may ask about the image that is given GPUs
   */
  Sides(Path folder, String registry) throws Exception {
    this.registry = registry;
    this.folder = folder;
    repository = Files.createDirectories(folder.resolve("forge/acme/actions"));
    image = folder.resolve("image");
    addTools(image);
    Subprocess.Result committed =
        new Subprocess(
                List.of(
                    "sh",
                    "-ec",
                    """
                    cp -R "$0/actions/." .
                    for stage in pre main post; do cp "$0/show.js" $stage.js; done
                    mkdir -p .github/workflows; cp "$0"/*.yml .github/workflows
                    git init -q -b "$1"; git remote add origin "https://github.com/$2"; git add .
                    git -c user.name=test -c user.email=test@example.invalid commit -qm cases
                    git tag v1; git rev-parse HEAD
                    """,
                    CASES.toString(),
                    FakeForge.DEFAULT_BRANCH,
                    FakeForge.REPOSITORY),
                repository,
                Map.of("PATH", System.getenv("PATH")))
            .run("", Duration.ofMinutes(1));
    assertThat(committed.succeeded()).as(committed.err()).isTrue();
    commit = committed.out().strip();
  }

  List<String> onRunner(String name) throws Exception {
    Path own = Files.createDirectories(folder.resolve("runner").resolve(name));
    RealRunner runner = new RealRunner(own, "runnerprobe");
    addTools(runner.tools());
    runner.setVariable("DOCKER_HOST", "unix://" + folder.resolve("none.sock"));
    DockerStandIn docker = DockerStandIn.install(runner.tools(), image);
    runner.addCheckout(repository);
    runner.addAction("acme/actions", repository, ".");
    JobResult job =
        runner.run(
            new JobRequest(CASES.resolve(name), "test")
                .with("github", github(name))
                .with("vars", Map.of("REGISTRY", registry))
                .withSecret("PASSWORD", PASSWORD));
    return alike(Facts.of(job, docker.calls()), own);
  }

  List<String> inEngine(String name) throws IOException {
    Path own = Files.createDirectories(folder.resolve("engine").resolve(name));
    Path tools = own.resolve("tools");
    addTools(tools);
    Programs.lendWithAllVariables(tools, "node");
    DockerStandIn docker = DockerStandIn.install(tools, image);
    Run run =
        Run.in(
            repository,
            Map.of(
                "PATH", tools.toString(),
                "HOME", own.resolve("home").toString(),
                "TMPDIR", Files.createDirectory(own.resolve("temp")).toString(),
                "DOCKER_HOST", "unix://" + folder.resolve("none.sock")),
            "",
            false,
            "workflow",
            "run",
            ".github/workflows/" + name,
            "--actions-url=file://" + folder.resolve("forge"),
            "--secret=PASSWORD=" + PASSWORD,
            "--var=REGISTRY=" + registry,
            "--fetch",
            "--format=json");
    assertThat(docker.leftOver()).isEmpty();
    return alike(Facts.of(run.json().at("/jobs/0"), run.err(), docker.calls()), own);
  }

  /** What GitHub's service would send of the run that the engine makes up. */
  private Map<String, Object> github(String name) {
    String user = System.getProperty("user.name");
    return Map.ofEntries(
        entry("actor", user),
        entry("triggering_actor", user),
        entry("sha", commit),
        entry("workflow_sha", commit),
        entry(
            "workflow_ref",
            "%s/.github/workflows/%s@refs/heads/%s"
                .formatted(FakeForge.REPOSITORY, name, FakeForge.DEFAULT_BRANCH)),
        entry("ref_name", FakeForge.DEFAULT_BRANCH),
        entry("ref_type", "branch"),
        entry("ref_protected", false),
        entry("base_ref", ""),
        entry("head_ref", ""),
        entry("run_id", String.valueOf(Run.CLOCK.millis())),
        entry("run_number", "1"),
        entry("retention_days", "90"),
        entry("server_url", "https://github.com"),
        entry("api_url", "https://api.github.com"),
        entry("graphql_url", "https://api.github.com/graphql"));
  }

  private List<String> alike(List<String> facts, Path own) {
    String text =
        String.join("\n", facts)
            .replace(own.toString(), "OWN")
            .replace(folder.toString(), "SHARED")
            .replace(registry, "REGISTRY");
    for (Map.Entry<String, String> name : NAMES) {
      text = text.replaceAll(name.getKey(), name.getValue());
    }
    return text.lines().toList();
  }

  private static void addTools(Path tools) throws IOException {
    Programs.lend(tools, "bash", "cat", "git", "grep", "mkdir", "setsid", "sh");
    for (String name : List.of("pre", "main", "post", "show")) {
      FakeMachine.tool(
          tools,
          name,
          "#!"
              + Programs.require("node").toRealPath()
              + "\n"
              + Files.readString(CASES.resolve("show.js")));
    }
  }
}
