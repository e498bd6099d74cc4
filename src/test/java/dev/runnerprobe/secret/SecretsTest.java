package dev.runnerprobe.secret;

import static dev.runnerprobe.testing.CaseFolder.step;
import static dev.runnerprobe.testing.CaseFolder.yaml;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.CaseFolder;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.ReportSchema;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.forge.FakeForge;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A secret in any step's output reaches nothing that we print, save or post. */
@Tag("slow")
class SecretsTest {
  private static final String LETTERS =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  private static final List<String> NAMES =
      List.of("HF_TOKEN", "PGPASSWORD", "AWS_SECRET_ACCESS_KEY", "wandb_api_key", "NGC_PAT");

  /** Ways to print $S. Several put it where a line or a stream is cut. */
  private static final List<String> PRINTERS =
      List.of(
          "echo \"$S\"",
          "set -x; : \"Bearer $S\"; set +x",
          "echo \"error: $S\" >&2",
          "echo \"::error title=$S::$S\"",
          "printf '%0390d %s\\n' 0 \"$S\"",
          "printf 'AssertionError: %0470d %s\\n' 0 \"$S\"",
          "printf '%s %016370d\\n' \"$S\" 0",
          "printf '%s\\033[0m%s\\n' \"${S:0:9}\" \"${S:9}\"",
          "printf 'a\\r%s' \"$S\"",
          "echo \"$S\" | tee -a \"${GITHUB_STEP_SUMMARY:-/dev/null}\"",
          "echo \"out=$S\" | tee -a \"${GITHUB_OUTPUT:-/dev/null}\"");

  @TempDir Path root;

  private static String random(Random random, int length) {
    return random
        .ints(length, 0, LETTERS.length())
        .mapToObj(at -> LETTERS.substring(at, at + 1))
        .collect(joining());
  }

  static IntStream seeds() {
    return IntStream.range(0, 24);
  }

  /** Fails on any eight characters of the secret's random part, however they are escaped. */
  private static void assertHidden(String core, String shown) {
    String plain = shown.replaceAll("[\\\\\\u200b]", "");
    for (int at = 0; at + 8 <= core.length(); at++) {
      assertThat(plain).doesNotContain(core.substring(at, at + 8));
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noOutputHoldsAnyPartOfOne(int seed) throws IOException {
    Random random = new Random(seed * 7919L);
    String core = random(random, 36);
    int kind = seed % 4;
    String secret =
        kind == 3
            ? List.of("ghp_", "hf_", "npm_", "glpat-").get(random.nextInt(4)) + core
            : kind == 0
                ? FakeForge.TOKEN
                : core.substring(0, 18)
                    + List.of("", "_*", "<&>", "' $").get(random.nextInt(4))
                    + core.substring(18);
    Files.writeString(root.resolve("held"), secret);
    List<String> printers = new ArrayList<>(PRINTERS);
    Collections.shuffle(printers, random);
    List<String> scripts =
        printers.stream()
            .map(
                printer ->
                    "S=$(cat "
                        + root.resolve("held")
                        + "); "
                        + (kind == 2 ? "echo \"::add-mask::$S\"; " : "")
                        + printer
                        + "; exit "
                        + random.nextInt(2))
            .toList();
    CaseFolder cases = writeSteps(scripts, random);
    try (FakeForge forge = new FakeForge(FakeForge.Kind.GITHUB, Clock.systemUTC())) {
      Map<String, String> environment = new HashMap<>(cases.environment());
      environment.putAll(forge.environment());
      environment.put(kind == 1 ? NAMES.get(random.nextInt(NAMES.size())) : "UNUSED", secret);
      String format = List.of("text", "markdown", "json", "junit").get(seed / 4 % 4);
      for (String command : List.of("check cases", "workflow run w.yml")) {
        Run run =
            Run.in(
                root,
                environment,
                "",
                false,
                (command + " --save r.json --comment 7 --format " + format).split(" "));
        String saved = Files.readString(root.resolve("r.json"));
        assertThat(saved).as(run.err()).contains("***");
        ReportSchema.check(saved);
        assertHidden(
            kind == 0 ? "token-that-is-never" : core,
            run.out() + run.err() + saved + forge.issues().comments(7));
      }
      assertThat(forge.issues().comments(7)).hasSize(2);
    }
  }

  /** As a test case, and as the workflow w.yml. */
  private CaseFolder writeSteps(List<String> scripts, Random random) throws IOException {
    CaseFolder cases = new CaseFolder(root);
    cases.write(
        "a.yml",
        yaml("A", "")
            + scripts.stream()
                .map(script -> step(script, random.nextBoolean() ? "" : "rejectPatterns: [.]"))
                .collect(joining()));
    Files.writeString(
        root.resolve("w.yml"),
        "on: push\njobs:\n"
            + scripts.stream()
                .map(
                    script ->
                        "  j%d:\n    runs-on: x\n    outputs: {o: '${{ steps.s.outputs.out }}'}\n    steps:\n    - id: s\n      run: |\n        %s\n"
                            .formatted(scripts.indexOf(script), script))
                .collect(joining()));
    return cases;
  }

  @Test
  void theTokenOfGhsLoginIsMaskedThoughNoVariableHoldsIt() throws IOException {
    CaseFolder cases = new CaseFolder(root);
    FakeMachine.tool(cases.tools(), "gh", "#!/bin/sh\necho " + FakeForge.TOKEN + "\n");
    cases.write("a.yml", yaml("A", "", "gh auth token; false"));
    try (FakeForge forge = new FakeForge(FakeForge.Kind.GITHUB, Clock.systemUTC())) {
      Run run =
          cases.check(
              "--comment", "7", "--api-url", forge.apiUrl(), "--repo", FakeForge.REPOSITORY);
      assertThat(forge.issues().comments(7)).hasSize(1);
      assertThat(run.out() + forge.issues().comments(7))
          .contains("***")
          .doesNotContain(FakeForge.TOKEN);
    }
  }

  @Test
  void aWorkflowsOwnVariablesAndALaterJobsMaskCountInTheReport() throws IOException {
    Files.writeString(
        root.resolve("w.yml"),
        """
        on: push
        jobs:
          first:
            runs-on: x
            steps:
              - env: {DEPLOY_TOKEN: from-the-step}
                run: echo "$DEPLOY_TOKEN masked-$(echo later)" >>"$GITHUB_STEP_SUMMARY"
          second:
            needs: first
            runs-on: x
            steps:
              - run: echo "::add-mask::masked-$(echo later)"
        """);
    Run run =
        Run.in(
            root,
            new CaseFolder(root).environment(),
            "",
            false,
            "workflow",
            "run",
            "w.yml",
            "--format",
            "json");
    assertThat(run.json().at("/jobs/0/local/summary").asText()).isEqualTo("*** ***\n");
  }

  @Test
  void aShortPasswordChangesNoFactOrStatus() {
    Map<String, String> environment =
        Map.of("SUDO_PASSWORD", "nvidia", "DB_PASSWORD", "native", "PIN_SECRET", "580.");
    String log = ProbeLog.nvidia("NVIDIA H100 80GB HBM3", "9.0", "580.178.04", "13.0").toString();
    Run run = Run.in(root, environment, log, false, "analyze", "-", "--format", "json");
    assertThat(run.recommended()).isEqualTo("nvidia-cuda130");
    assertThat(run.fit("nvidia-cuda130")).isEqualTo("native");
    assertThat(run.node().at("/facts/driver").asText()).isEqualTo("580.178.04");
  }

  @Test
  void anErrorMessageIsMaskedToo() {
    Run run =
        Run.in(
            root, Map.of("HF_TOKEN", "typed-by-mistake"), "", false, "analyze", "typed-by-mistake");
    assertThat(run.err()).isEqualTo("runnerprobe: cannot read ***: no such file or folder\n");
  }
}
