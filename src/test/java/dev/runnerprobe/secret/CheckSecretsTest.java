package dev.runnerprobe.secret;

import static dev.runnerprobe.testing.CaseFolder.step;
import static dev.runnerprobe.testing.CaseFolder.texts;
import static dev.runnerprobe.testing.CaseFolder.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.CaseFolder;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.forge.FakeForge;
import dev.runnerprobe.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Secrets that only a target knows: over ssh, and in a runner's log. */
@Tag("slow")
class CheckSecretsTest {
  private static final String PASSWORD = "p@ss/w\"o'rd^[x] 77 ünd\\more";
  private static final String SHAPED = "hf_" + "AbCdEfGhIj".repeat(4).substring(0, 34);
  private static final String KEY_LINE =
      "b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtz";
  private static final String[] LEAKS = {
    "77 ", "%2077", "cEBzcy93", "AbCdEf", "from-add-mask", "set-in-step", "captured-key", "b3BlbnNz"
  };

  @TempDir Path root;
  private CaseFolder cases;

  @BeforeEach
  void writeCase() throws IOException {
    Programs.require("python3");
    cases = new CaseFolder(root);
    Files.writeString(
        root.resolve("held"),
        SHAPED
            + "\n-----BEGIN OPENSSH PRIVATE KEY-----\n"
            + KEY_LINE
            + "\n-----END OPENSSH PRIVATE KEY-----\n");
    cases.write(
        "a.yml",
        yaml("A", "")
            + step(
                """
                set -x
                : "$DB_PASSWORD"
                python3 -c 'import os, json, urllib.parse as u; s = os.environ["DB_PASSWORD"]; print(json.dumps(s, ensure_ascii=False), u.quote(s))'
                printf %s "$DB_PASSWORD" | base64
                cat held
                """,
                "expectPatterns: ['p@ss/w', 'hf_[a-z]{34}\\n']\nrejectPatterns: [CUDA error]")
            + step("echo \"$DB_PASSWORD\"", "rejectPatterns: ['\\d\\d ÜND']")
            + step(
                "set -x; v=from-$(echo add)-mask; echo \"::add-mask::$v\"; export API_TOKEN=set-in-$(echo step); : $API_TOKEN",
                "")
            + step("echo '{\"k\": \"captured-'key'\"}'", "capture: {devKey: k}")
            + step("echo {{devKey}} from-$(echo add)-mask", "expectPatterns: ['^{{devKey}} ']"));
  }

  private Map<String, String> target() {
    Map<String, String> environment = new HashMap<>(cases.environment());
    environment.put("DB_PASSWORD", PASSWORD);
    return environment;
  }

  private static void assertJudgedOnRealText(Run run) {
    assertThat(run.out() + run.err()).doesNotContain(LEAKS).contains("***");
    JsonNode steps = run.node().at("/checks/0/steps");
    assertThat(steps.findValuesAsText("status"))
        .as(steps.toString())
        .containsExactly("passed", "failed", "passed", "passed", "passed");
    assertThat(steps.at("/1/problems/0").asText()).startsWith("the rejected");
  }

  @Test
  void overSshTheHostsOwnSecretsAreMasked() throws IOException {
    Files.writeString(root.resolve("password"), PASSWORD);
    FakeMachine.tool(cases.tools(), "ssh", "#!/bin/sh\nDB_PASSWORD=$(cat password) exec bash -s\n");
    assertJudgedOnRealText(cases.check("--ssh", "gpu-01", "--format", "json"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"bash", "old-bash"})
  void aRunnersLogHoldsNoneAndPatternsStillSeeThem(String bash) throws Exception {
    Run.in(root, "init");
    String log = runInstalledScript(bash);
    assertThat(log).doesNotContain(LEAKS).contains("runnerprobe-end");
    Run run = checkOnRunner(log);
    assertJudgedOnRealText(run);
    assertThat(run.findings()).noneMatch(finding -> finding.endsWith("workflow-outdated"));
  }

  @Test
  void aPatternThatTheRunnerLacksIsNotJudgedOnMaskedText() throws Exception {
    Run.in(root, "init");
    String log = runInstalledScript("bash");
    Path file = root.resolve("cases/a.yml");
    Files.writeString(file, Files.readString(file).replace("[CUDA error]", "['hf_']"));
    assertThat(texts(checkOnRunner(log).node().at("/checks/0/steps/0/problems")))
        .singleElement()
        .asString()
        .contains("/hf_/ cannot be judged", "init");
  }

  @Test
  void theWorkflowOfTheFirstReleaseStillGivesVerdictsAndIsCalledOutdated() throws Exception {
    Files.delete(root.resolve("cases/a.yml"));
    PathUtils.copyDirectory(Path.of("src/test/resources/releases/0.1.0/repository"), root);
    Run run = checkOnRunner(runInstalledScript("bash"));
    assertThat(CaseFolder.statuses(run.node())).containsExactly("TC-1 failed", "TC-2 passed");
    assertThat(run.node().at("/checks/0/steps/1/last_lines/0").asText()).isEqualTo("got 1");
    assertThat(run.findings()).contains("warning workflow-outdated");
  }

  @Test
  void ourOwnScriptHasNothingThatADryRunWouldMask() throws IOException {
    cases.write("a.yml", yaml("A", "", "HF_TOKEN=$HF_TOKEN ./test.sh"));
    Run.in(root, "init");
    String script = Files.readString(workflow());
    assertThat(new Masks().apply(script)).isEqualTo(script);
  }

  private Path workflow() {
    return root.resolve(".github/workflows/runnerprobe-check.yml");
  }

  private String runInstalledScript(String bash) throws Exception {
    String script =
        Yaml.read(workflow(), "check")
            .get("jobs")
            .get("check")
            .get("steps")
            .asList("steps")
            .get(1)
            .get("run")
            .asText("run");
    return new Subprocess(
            List.of(Programs.require(bash).toString(), "-e", "-o", "pipefail", "-s"),
            root,
            target())
        .run(script, Duration.ofMinutes(2))
        .out();
  }

  private Run checkOnRunner(String log) throws IOException {
    try (FakeForge forge = new FakeForge(FakeForge.Kind.GITHUB, Clock.systemUTC())) {
      forge.actions().workflow("runnerprobe-check.yml", Files.readString(workflow()));
      forge.actions().runner("gpu-01", "h100").takes(Duration.ZERO, Duration.ZERO).prints(log);
      return Run.in(
          root,
          forge.environment(),
          "",
          false,
          "check",
          "cases",
          "--runner",
          "h100",
          "--format",
          "json");
    }
  }
}
