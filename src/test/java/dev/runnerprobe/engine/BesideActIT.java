package dev.runnerprobe.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.Act;
import dev.runnerprobe.testing.ManualPage;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each workflow of {@code beside-act} through act and through the engine. They must agree,
 * except for the lines that the workflow's own comments give as {@code # act:} and {@code # we:}.
 */
class BesideActIT {
  private static final Path CASES = Path.of("src/test/resources/beside-act");
  private static final ManualPage PAGE = ManualPage.of("development/tests.md");
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String SECRET = "TOKEN=ten-letter";

  @TempDir static Path repository;
  @TempDir Path folder;

  static List<String> cases() throws IOException {
    return WorkflowFiles.namesIn(CASES);
  }

  @BeforeAll
  static void commitTheCases() throws Exception {
    Programs.require("git");
    // act's hashFiles is GitHub's own script.
    Programs.require("node");
    shell("cp -R \"$0/.\" .", CASES.resolve("repository").toAbsolutePath().toString());
    Path workflows = repository.resolve(".github/workflows");
    for (String name : cases()) {
      Files.copy(CASES.resolve(name), workflows.resolve(name));
    }
    try (Stream<Path> files = Files.list(workflows)) {
      for (Path file : files.toList()) {
        Files.writeString(file, Witness.watched(Files.readString(file)));
      }
    }
    shell(
        """
        chmod +x src/tool; git init -q -b main; git remote add origin "$0"; git add .
        git -c user.name=test -c user.email=test@example.invalid commit -qm cases
        """,
        "https://github.com/acme/kernels");
  }

  private static void shell(String script, String argument) throws Exception {
    Subprocess.Result result =
        new Subprocess(
                List.of("sh", "-ec", script, argument),
                repository,
                Map.of("PATH", System.getenv("PATH")))
            .run("", Duration.ofMinutes(1));
    assertThat(result.succeeded()).as(result.err()).isTrue();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void agreesWithActButForTheListedDifferences(String name) throws Exception {
    Path workflow = repository.resolve(".github/workflows").resolve(name);
    String event =
        Files.readString(workflow).contains("workflow_dispatch") ? "workflow_dispatch" : "push";
    List<String> command = Act.command(workflow, event);
    FutureTask<List<String>> peer = new FutureTask<>(() -> act(command));
    new Thread(peer).start();
    List<String> ours = ours(workflow, event);
    List<String> act = peer.get();
    List<String> differences = new ArrayList<>(only("# act: ", act, ours));
    differences.addAll(only("# we: ", ours, act));
    assertThat(String.join("\n", differences))
        .as("the differences in %s", name)
        .isEqualTo(String.join("\n", listed(name)));
  }

  @Test
  void thePageGivesGitHubsWordOnEachDifferenceAndNoOther() throws IOException {
    List<String> differing = new ArrayList<>();
    for (String name : cases()) {
      if (!listed(name).isEmpty()) {
        differing.add(name.replace(".yml", ""));
      }
    }
    List<String> rows =
        PAGE.text()
            .lines()
            .dropWhile(line -> !line.equals("## The engine beside act"))
            .filter(line -> line.startsWith("| `"))
            .toList();
    assertThat(rows)
        .allMatch(row -> row.matches(".*\\(https://(docs\\.github\\.com|github\\.com/actions)/.*"));
    assertThat(rows.stream().map(row -> row.split("`")[1]))
        .containsExactlyInAnyOrderElementsOf(differing);
  }

  private static List<String> listed(String name) throws IOException {
    return Files.readAllLines(CASES.resolve(name)).stream()
        .filter(line -> line.matches("# (act|we): .*"))
        .toList();
  }

  private static List<String> only(String label, List<String> these, List<String> others) {
    List<String> left = new ArrayList<>(these);
    others.forEach(left::remove);
    return left.stream().sorted().map(label::concat).toList();
  }

  private List<String> act(List<String> command) throws Exception {
    Witness witness = new Witness(folder.resolve("act"));
    command.addAll(List.of("--secret", SECRET));
    Subprocess.Result result =
        new Subprocess(command, repository, witness.environment()).run("", Duration.ofMinutes(1));
    List<String> facts = witness.facts();
    for (String line : result.out().lines().filter(line -> line.startsWith("{")).toList()) {
      JsonNode entry = JSON.readTree(line);
      if (entry.has("jobResult")) {
        facts.add(job(entry.get("jobID").asText(), entry.get("jobResult").asText()));
      }
    }
    return ended(facts, result.exitCode(), result.out() + result.err());
  }

  private List<String> ours(Path workflow, String event) throws IOException {
    Witness witness = new Witness(folder.resolve("ours"));
    Run run =
        Run.in(
            repository,
            witness.environment(),
            "",
            false,
            "workflow",
            "run",
            workflow.toString(),
            "--event",
            event,
            "--secret",
            SECRET,
            "--format",
            "json");
    List<String> facts = witness.facts();
    for (JsonNode job : run.json().get("jobs")) {
      // act says nothing of a job that it skips, and names a called job without its caller.
      if (!job.get("conclusion").asText().equals("skipped")) {
        facts.add(
            job(job.get("id").asText().replaceFirst(".*/", ""), job.get("conclusion").asText()));
      }
    }
    return ended(facts, run.exitCode(), run.err());
  }

  private static String job(String id, String conclusion) {
    return "job " + id + " is " + conclusion;
  }

  private static List<String> ended(List<String> facts, int exitCode, String log) {
    assertThat(facts).as(log).anyMatch(fact -> fact.startsWith("job "));
    facts.add("the exit code is " + exitCode);
    return facts;
  }
}
