package dev.runnerprobe.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A project's usual workflow, from its gate to its logs. */
@Tag("slow")
class PresubmitTest {
  @TempDir Path project;
  @TempDir Path home;

  @BeforeEach
  void project() throws Exception {
    Programs.require("tar");
    Files.copy(Path.of("src/test/resources/presubmit/presubmit.yml"), project.resolve("ci.yml"));
    Files.writeString(project.resolve("sdk.lock"), "3.1\n");
    Files.writeString(project.resolve("sum.src"), "echo $(($1 + $2))\n");
    List<String> init = List.of(Programs.require("git").toString(), "init", "-q");
    assertThat(new Subprocess(init, project, Map.of()).run("", Duration.ofMinutes(1)).succeeded())
        .isTrue();
  }

  private Run run(String file, String path) {
    Map<String, String> environment = Map.of("PATH", path, "HOME", home.toString());
    return Run.in(project, environment, "", false, "workflow", "run", file, "--format", "json");
  }

  private String conclusions(int exitCode) {
    Run run = run("ci.yml", System.getenv("PATH"));
    assertThat(run.exitCode()).as(run.err()).isEqualTo(exitCode);
    return run.json()
        .get("jobs")
        .valueStream()
        .map(job -> job.get("id").asText() + " " + job.get("conclusion").asText())
        .collect(joining(", "));
  }

  @Test
  void theCacheMissesThenHitsUntilItsLockFileChanges() throws IOException {
    String passed =
        "gate success, sdk success, build success, check success, check success, triage skipped";
    assertThat(conclusions(0)).isEqualTo(passed);
    Files.delete(home.resolve("sdk/bin/sdk-compile"));
    assertThat(conclusions(0)).isEqualTo(passed);
    assertThat(home.resolve("sdk-builds")).hasContent("3.1");
    Files.writeString(project.resolve("sdk.lock"), "3.2\n");
    assertThat(conclusions(0)).isEqualTo(passed);
    assertThat(home.resolve("sdk-builds")).hasContent("3.1\n3.2");
    assertThat(project.toFile().list()).containsOnly(".git", "ci.yml", "sdk.lock", "sum.src");
  }

  @Test
  void aFailingJobUploadsItsLogs() throws IOException {
    Files.writeString(project.resolve("sum.src"), "echo $(($1 + ${2#-}))\n");
    assertThat(conclusions(1)).endsWith("check success, check failure, triage success");
    assertThat(home.resolve("triage")).hasContent("logs-negative/cases/sum.log:3");
  }

  @Test
  void theGatesOutputSkipsTheRest() throws IOException {
    Files.createFile(project.resolve("DOCS_ONLY"));
    assertThat(conclusions(0)).startsWith("gate success, sdk skipped").containsOnlyOnce("success");
  }

  @Test
  void aRealOneIsRefusedWithBothOfItsOutsideActions() {
    // Its steps install packages, so the PATH has no program in case the refusal ever breaks.
    Run run = run(Shared.file("samples/presubmit.yml").toString(), home.toString());
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err())
        .contains("fkirc/skip-duplicate-actions", "mpi4py/setup-mpi", "--skip-action")
        .doesNotContain("actions/cache@", "actions/checkout@", "-artifact@");
    assertThat(run.out()).isEmpty();
    assertThat(home).isEmptyDirectory();
  }
}
