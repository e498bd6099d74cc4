package dev.runnerprobe.checks;

import static dev.runnerprobe.testing.CaseFolder.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.CaseFolder;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.forge.FakeForge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The workflow that init compiles from test cases. */
@Tag("slow")
class CheckWorkflowTest {
  @TempDir Path root;
  private CaseFolder cases;
  private Path workflow;

  @BeforeEach
  void writeCase() throws IOException {
    cases = new CaseFolder(root);
    cases.write("a.yml", yaml("A", "", "echo '${{ secrets.KEY }}' @script@ \"$HOME\"\n\n\tls"));
    workflow = root.resolve(".github/workflows/runnerprobe-check.yml");
  }

  @Test
  void theLintersPassIt() throws Exception {
    assertThat(Run.in(root, "init").out())
        .contains("runnerprobe-check.yml was created", "test cases A");
    assertThat(workflow).content().doesNotContain("${{ secrets").contains("@script@");
    Programs.require("shellcheck");
    for (String linter : List.of("actionlint", "zizmor --offline")) {
      Programs.require(linter.split(" ")[0]);
      Subprocess.Result result =
          new Subprocess(List.of((linter + " " + workflow).split(" ")), root, System.getenv())
              .run("", Duration.ofMinutes(2));
      assertThat(result.exitCode()).as(result.out() + result.err()).isZero();
    }
  }

  @Test
  void namedPathsAreRemembered() throws IOException {
    cases.write("gpu/b.yml", yaml("B", "", "true"));
    Run.in(root.resolve("cases"), "init", "--checks", "gpu");
    cases.write("gpu/c.yml", yaml("C", "", "true"));
    assertThat(Run.in(root, "init").out()).contains("check.yml was upgraded", "test cases B, C\n");
    assertThat(Run.in(root, "init").out()).contains("check.yml is up to date");
  }

  @Test
  void aMistakeStopsInitOnlyInANamedCase() throws IOException {
    cases.write("b.yml", yaml("B", "timeout: soon", "true"));
    assertThat(Run.in(root, "init", "--checks", "cases").exitCode()).isEqualTo(2);
    assertThat(root.resolve(".github")).doesNotExist();
    Run run = Run.in(root, "init");
    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).contains("check.yml was not written", "cases/b.yml:4:10");
  }

  @Test
  void oneThatGitHubWouldNotStartIsNotWritten() throws IOException {
    for (int n = 0; n < 250; n++) {
      cases.write("many/" + n + ".yml", yaml("TC-" + n, "", "echo " + "word ".repeat(400)));
    }
    Run named = Run.in(root, "init", "--checks", "cases");
    assertThat(named.exitCode()).isEqualTo(2);
    assertThat(named.err()).contains("251 test cases", "over 500 KB", "--checks PATH");
    assertThat(Run.in(root, "init").out()).contains("check.yml was not written", "over 500 KB");
    assertThat(workflow).doesNotExist();
  }

  @Test
  void anEditedOneIsKept() throws IOException {
    Run.in(root, "init");
    Files.writeString(workflow, Files.readString(workflow) + "# Ours.\n");
    assertThat(Run.in(root, "init").err()).contains("runnerprobe-check.yml was edited");
    Run.in(root, "init", "--force");
    assertThat(Path.of(workflow + ".orig")).content().endsWith("# Ours.\n");
  }

  @Test
  void onlyKeysTravelAndAStaleOneGetsNothing() throws IOException {
    cases.write("b.yml", yaml("B", "", "true"));
    Run.in(root, "init");
    try (FakeForge forge = new FakeForge(FakeForge.Kind.GITHUB, Run.CLOCK)) {
      String command = "check cases --runner h100 --runner a100 --repo " + FakeForge.REPOSITORY;
      Function<String, Run> check =
          flags -> Run.in(root, forge.environment(), "", false, (command + flags).split(" "));
      assertThat(check.apply("").out()).contains("could not be read", "runnerprobe init");

      forge
          .actions()
          .workflow("runnerprobe-check.yml", Files.readString(workflow).replace("\n", "\r\n"));
      cases.write("b.yml", yaml("B", "", "false"));
      Run stale = check.apply("");
      assertThat(stale.out()).contains("is stale", "changed or new: B\n", "runnerprobe init");
      assertThat(stale.exitCode()).isEqualTo(3);
      assertThat(check.apply(" --id A --dry-run").out())
          .contains("targets=[[\"h100\"],[\"a100\"]]")
          .containsPattern("cases=[0-9a-f]{12}\n");
      assertThat(forge.exchanges("POST .*")).isEmpty();
    }
  }
}
