package dev.runnerprobe.transport.actions;

import static dev.runnerprobe.testing.RunnerLog.EXIT_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.RunnerLog;
import dev.runnerprobe.testing.forge.FakeForge.Kind;
import dev.runnerprobe.testing.forge.ForgeFixture;
import dev.runnerprobe.testing.forge.Replies;
import dev.runnerprobe.transport.Capture;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A dispatched job that the runner fails before our script starts. */
@Tag("slow")
class RefusedJobTest extends ForgeFixture {
  private static final String LOG = "GET ~/actions/jobs/.*/logs";
  private static final RunnerLog REFUSED = RunnerLog.started().error(RunnerLog.NEEDS_CONTAINER);

  @BeforeEach
  void startGithub() {
    start(Kind.GITHUB);
    h100.concludes("failure");
  }

  private Finding refusal(RunnerLog log) throws InterruptedException {
    h100.logs(log.toString());
    Capture capture = probe("h100");
    assertThat(capture.findings()).hasSize(1);
    return assertUnreachable("job-refused", capture);
  }

  @Test
  void theLogIsAskedForOnce() throws Exception {
    assertThat(refusal(REFUSED).evidence()).isEqualTo(RunnerLog.NEEDS_CONTAINER);
    assertThat(server.exchanges(LOG)).hasSize(1);
  }

  @Test
  void aLogThatDoesNotShowTheErrorYetIsAskedForAgain() throws Exception {
    server.answer("GET /storage/.*", 1, Replies.text(200, RunnerLog.started().toString()));
    assertThat(refusal(REFUSED).fix()).contains("container under runners:");
  }

  @Test
  void inAMatrixTheOtherLabelsAreAnswered() throws Exception {
    h100.logs(REFUSED.toString());
    List<Capture> captures = probeAll("h100", "a100");
    assertThat(assertUnreachable("job-refused", captures.get(0)).evidence())
        .isEqualTo(RunnerLog.NEEDS_CONTAINER);
    assertThat(captures.get(0).origin().runnerName()).isEqualTo("gpu-01");
    assertAnsweredBy("gpu-02", captures.get(1));
    assertThat(actions.runs()).hasSize(1);
    assertThat(server.exchanges(LOG)).hasSize(2);
  }

  @Test
  void whatAFailingHookPrintsIsNotTakenForOurProbe() throws Exception {
    RunnerLog log = RunnerLog.setUp().hook().then(ProbeLog.h100().toString(), "GPU 0 is busy");
    assertThat(refusal(log.then(EXIT_1).cleanedUp()).evidence()).contains("GPU 0 is busy");
  }

  @Test
  void aStepAddedBeforeOursIsNamed() throws Exception {
    RunnerLog log = RunnerLog.setUp().echo("module load cuda").shell().then("no module", EXIT_1);
    assertThat(refusal(log.cleanedUp()).message()).startsWith("An earlier step");
  }

  @Test
  void anErrorBeforeTheRunnerNamesItselfIsQuoted() throws Exception {
    assertThat(refusal(new RunnerLog("").error("Input/output error")).evidence())
        .isEqualTo("Input/output error");
  }

  @Test
  void aJobThatFailsAfterOurScriptStartedIsStillRead() throws Exception {
    RunnerLog log = RunnerLog.setUp().hook().error("The disk is nearly full").echoOfProbe().shell();
    h100.logs(log.then("runnerprobe-transcript 1", "half", EXIT_1).toString());
    Capture capture = probe("h100");
    assertThat(text(capture)).contains("half");
    assertThat(capture.findings()).extracting(Finding::id).containsExactly("job-failed");
  }

  @Test
  void aJobThatPassedWasNotRefusedWhateverItsHookPrinted() throws Exception {
    RunnerLog start = RunnerLog.setUp().hook().error("The disk is nearly full");
    server.answer("GET /storage/.*", 1, Replies.text(200, start.toString()));
    h100.concludes("success");
    assertAnsweredBy("gpu-01", probe("h100"));
  }
}
