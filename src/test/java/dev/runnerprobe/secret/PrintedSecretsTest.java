package dev.runnerprobe.secret;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.CaseFolder;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Secrets that only a step knows, and that it prints as variables. */
@Tag("slow")
class PrintedSecretsTest {
  private static final String SCRIPT =
      """
      set -a; . "$FOLDER/loaded"; set +a
      env | grep -E '^(WANDB|DB|APP)_'
      export -p | grep ' APP_'
      set -x; MY_TOKEN=$(cat "$FOLDER/traced"); key=driver_version; set +x
      echo "run -e NGC_KEY=$(cat "$FOLDER/word") image"
      echo "later $WANDB_KEY $DB_PASS $APP_SECRET_KEY $MY_TOKEN"
      echo EOS_TOKEN_ID=128001; echo MAX_TOKEN=4096 T=1; echo AUTH_HOST=localhost; echo PASS=1000
      echo "kept 128001 4096 localhost 1000 driver_version Authorization: header required"
      exit 1
      """;
  private static final String[] LEAKS = {"0f1e2d", "horse", "a$b", "a\\$b", "s traced", "a-word"};
  private static final String KEPT =
      "kept 128001 4096 localhost 1000 driver_version Authorization: header required";

  @TempDir Path root;
  private CaseFolder cases;
  private Map<String, String> environment;

  @BeforeEach
  void storeSecrets() throws IOException {
    cases = new CaseFolder(root);
    environment = new HashMap<>(cases.environment());
    environment.put("FOLDER", root.toString());
    Files.writeString(
        root.resolve("loaded"),
        "WANDB_KEY=0f1e2d3c4b5a\nDB_PASS='_correct horse'\nAPP_SECRET_KEY='\"a$b\\c-77'\n");
    Files.writeString(root.resolve("traced"), "it's traced");
    Files.writeString(root.resolve("word"), "only-a-word");
    Files.writeString(root.resolve("step.sh"), "exec 2>&1\n" + SCRIPT);
    cases.write("a.yml", CaseFolder.yaml("A", "", "bash step.sh"));
  }

  private static void assertMasked(String text) {
    assertThat(text).doesNotContain(LEAKS).contains("later *** *** *** ***", KEPT, "PASS=1000");
  }

  @Test
  void checkMasksThem() {
    Run run = Run.in(root, environment, "", false, "check", "cases", "--local", "--format", "json");

    assertMasked(run.out() + run.err());
  }

  @ParameterizedTest
  @ValueSource(strings = {"bash", "old-bash"})
  void aRunnersLogHoldsNone(String bash) throws Exception {
    Run.in(root, "init");
    String script =
        Yaml.read(root.resolve(".github/workflows/runnerprobe-check.yml"), "check")
            .get("jobs")
            .get("check")
            .get("steps")
            .asList("steps")
            .get(1)
            .get("run")
            .asText("run");

    assertMasked(
        new Subprocess(List.of(Programs.require(bash).toString(), "-s"), root, environment)
            .run(script, Duration.ofMinutes(2))
            .out());
  }

  @Test
  void workflowRunMasksThem() throws IOException {
    Files.writeString(
        root.resolve("w.yml"),
        "on: push\njobs:\n  j:\n    runs-on: x\n    steps:\n      - run: bash \"$FOLDER/step.sh\"\n");

    Run run = Run.in(root, environment, "", false, "workflow", "run", "w.yml", "--save", "r.json");

    assertMasked(run.out() + run.err() + Files.readString(root.resolve("r.json")));
  }
}
