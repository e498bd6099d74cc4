package dev.runnerprobe.transport.actions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.testing.Shared;
import dev.runnerprobe.testing.forge.Exchange;
import dev.runnerprobe.testing.forge.FakeForge;
import dev.runnerprobe.testing.forge.FakeForge.Kind;
import dev.runnerprobe.testing.forge.ForgeFixture;
import dev.runnerprobe.transport.Capture;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class DispatchTest extends ForgeFixture {
  @ParameterizedTest
  @EnumSource(Kind.class)
  void bringsBackTheLogOfOneRunOnTheDefaultBranch(Kind kind) throws Exception {
    start(kind);
    Capture capture = probe("h100");
    assertAnsweredBy("gpu-01", capture);
    assertThat(capture.origin().runUrl()).isEqualTo(onlyRun().url());
    assertThat(onlyRun().ref()).isEqualTo(FakeForge.DEFAULT_BRANCH);
    assertThat(onlyRun().inputs())
        .containsOnlyKeys("runner", "id", "canary")
        .containsEntry("canary", "true");
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void sendsTheSampleWorkflowItsOneInput(Kind kind) throws Exception {
    start(kind);
    actions.workflow("probe-node.yaml", Files.readString(Shared.file("samples/probe-node.yaml")));
    workflow = ".github/workflows/probe-node.yaml";
    assertAnsweredBy("gpu-01", probe("h100"));
    assertThat(onlyRun().inputs()).isEqualTo(Map.of("runner", "h100"));
  }

  @Test
  void readsAndRunsTheWorkflowAtTheGivenRef() throws Exception {
    start(Kind.OLD_ENTERPRISE);
    ref = "topic/a+b";
    canary = false;
    assertAnsweredBy("gpu-01", probe("h100"));
    assertThat(server.exchanges("GET ~/contents/.*").get(0).query()).containsEntry("ref", ref);
    assertThat(onlyRun().ref()).isEqualTo(ref);
    assertThat(onlyRun().inputs()).containsEntry("canary", "false");
  }

  @Test
  void namesItselfAndTheApiVersionInEveryRequest() throws Exception {
    start(Kind.GITHUB);
    probe("h100");
    assertThat(server.exchanges(".* ~.*"))
        .isNotEmpty()
        .allSatisfy(
            each ->
                assertThat(each.headers())
                    .containsEntry("user-agent", "runnerprobe")
                    .containsEntry("accept", "application/vnd.github+json")
                    .containsEntry("x-github-api-version", "2022-11-28"));
  }

  @Test
  void anOldServerIsAskedForRunDetailsOnlyOnce() throws Exception {
    start(Kind.OLD_ENTERPRISE);
    workflow = PLAIN;
    probeAll("h100", "a100");
    assertThat(server.exchanges(DISPATCH))
        .extracting(Exchange::status)
        .containsExactly(422, 204, 204);
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void severalLabelsComeBackInTheOrderAsked(Kind kind) throws Exception {
    start(kind);
    List<Capture> captures = probeAll("h100", "typo", "a100", "h100");
    assertAnsweredBy("gpu-01", captures.get(0));
    assertUnreachable("queue-timeout", captures.get(1));
    assertAnsweredBy("gpu-02", captures.get(2));
    assertThat(captures.get(3)).isEqualTo(captures.get(0));
    assertThat(actions.runs()).hasSize(kind == Kind.GITEA ? 3 : 1);
  }

  @Test
  void severalLabelsRunSideBySideAndShareThePace() throws Exception {
    start(Kind.GITHUB);
    workflow = PLAIN;
    actions.runner("gpu-03", "b200").takes(seconds(2), seconds(6));
    probeAll("h100", "b200", "a100");
    assertThat(time.elapsed()).isLessThan(seconds(12));
    assertThat(Exchange.mostInOneSecond(server.exchanges(DISPATCH))).isEqualTo(1);
    assertThat(Exchange.mostInOneSecond(server.exchanges(POLL))).isEqualTo(2);
  }

  @Test
  void labelsTakeTurnsWhereAConcurrencyGroupCouldCancelThem() throws Exception {
    start(Kind.GITHUB);
    actions.workflow(PLAIN, PLAIN_TEXT + "concurrency: probe\n");
    workflow = PLAIN;
    probeAll("h100", "a100");
    assertThat(server.exchanges(DISPATCH).get(1).at())
        .isAfterOrEqualTo(actions.runs().get(0).end());
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 600})
  void waitingCostsNoQuotaEvenPastTheQueueTimeout(int queueSeconds) throws Exception {
    start(Kind.GITHUB);
    queueTimeout = seconds(queueSeconds);
    h100.takes(seconds(3), seconds(57));
    assertAnsweredBy("gpu-01", probe("h100"));
    assertThat(server.exchanges().stream().filter(Exchange::isCounted))
        .hasSizeLessThanOrEqualTo(10);
    assertThat(Exchange.mostInOneSecond(server.exchanges(POLL))).isEqualTo(2);
    assertThat(server.exchanges("GET .*/jobs")).hasSizeLessThanOrEqualTo(2);
    assertThat(time.instant()).isBefore(onlyRun().end().plusMillis(501));
  }

  @Test
  void progressIsAPlainLineForEachChangeWithoutATerminal() throws Exception {
    start(Kind.GITHUB);
    probe("h100");
    assertThat(progress().lines())
        .containsExactly(
            "h100: dispatched " + onlyRun().url(), "[0s] h100: queued", "[2s] h100: in progress");
  }

  @Test
  void progressIsOneLineThatIsRedrawnAndErasedOnATerminal() throws Exception {
    start(Kind.GITHUB);
    terminal = true;
    probe("h100");
    assertThat(progress())
        .containsOnlyOnce("\n")
        .contains("\r[5s] h100: in progress")
        .endsWith(" \r");
  }

  @Test
  void aJobThatWentToAnotherLabelIsNotReportedUnderOurs() throws Exception {
    start(Kind.GITHUB);
    actions.jobsAskFor(sent -> List.of("a100"));
    assertThat(assertUnreachable("wrong-label", probe("h100")).evidence()).contains("a100");
  }

  @Test
  void onlyTheJobOnOurLabelIsRead() throws Exception {
    start(Kind.GITHUB);
    actions.jobsAskFor(sent -> List.of("a100", "H100"));
    assertAnsweredBy("gpu-01", probe("h100"));
  }

  @Test
  void aLabelIsNotFoundInsideALongerWord() throws Exception {
    start(Kind.GITHUB);
    actions.workflow(PLAIN, PLAIN_TEXT.replace("runs-on: ", "runs-on: ci-"));
    workflow = PLAIN;
    actions.runner("gpu-03", "ci-a100");
    actions.runner("gpu-04", "ci-a10");
    actions.jobsAskFor(sent -> List.of("ci-a100", "ci-a10"));
    assertAnsweredBy("gpu-04", probe("a10"));
  }

  @Test
  void logsOfTwoMachinesAreNotReadAsOne() throws Exception {
    start(Kind.GITHUB);
    actions.workflow(PLAIN, PLAIN_TEXT.replace("runs-on: ", "runs-on: ci-"));
    workflow = PLAIN;
    actions.runner("gpu-03", "ci-h100-pcie");
    actions.runner("gpu-04", "ci-h100-sxm");
    actions.jobsAskFor(sent -> List.of("ci-h100-pcie", "ci-h100-sxm"));
    Capture capture = probe("h100");
    assertThat(text(capture)).contains("gpu-03").doesNotContain("gpu-04");
    assertThat(capture.findings()).extracting(Finding::id).containsExactly("several-runners");
  }

  @Test
  void aFailedJobStillGivesItsLog() throws Exception {
    start(Kind.GITHUB);
    h100.concludes("failure").prints("runnerprobe-transcript 1\nhalf");
    Capture capture = probe("h100");
    assertThat(text(capture)).endsWith("half");
    assertThat(capture.findings()).extracting(Finding::id).containsExactly("job-failed");
  }

  @ParameterizedTest
  @CsvSource({"cancelled, dispatch again", "skipped, \"if\"", "action_required, Approve"})
  void aRunThatEndsInTheQueueSaysHow(String conclusion, String fix) throws Exception {
    start(Kind.GITHUB);
    time.at(seconds(1), () -> onlyRun().stop(conclusion));
    Finding why = assertUnreachable("job-not-run", probe("h100"));
    assertThat(why.message()).contains(conclusion);
    assertThat(why.fix()).contains(fix);
  }

  @Test
  void aRunThatFailsToStartHasNoJobsToWaitFor() throws Exception {
    start(Kind.GITHUB);
    actions.jobsAskFor(sent -> List.of());
    time.at(seconds(1), () -> onlyRun().stop("startup_failure"));
    assertThat(assertUnreachable("job-not-run", probe("h100")).fix()).contains("invalid");
    assertThat(time.elapsed()).isLessThan(seconds(2));
  }

  @Test
  void aDryRunSaysWhatItWouldSendAndOnlyReads() throws Exception {
    start(Kind.GITHUB);
    workflow = PLAIN;
    assertThat(runners("h100").describe().lines())
        .containsExactly(
            "Would dispatch plain.yaml in acme/kernels at trunk, through " + server.apiUrl(),
            "  runner=h100");
    assertThat(server.exchanges()).extracting(Exchange::method).containsOnly("GET");
  }

  @Test
  void aDryRunSaysWhenItHadToAssumeTheInputs() throws Exception {
    start(Kind.GITEA);
    environment.remove("GITEA_TOKEN");
    assertThat(runners("h100").describe()).contains("runner=h100", "assumed", "no token");
  }
}
