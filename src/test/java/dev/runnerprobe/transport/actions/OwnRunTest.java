package dev.runnerprobe.transport.actions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.testing.forge.Exchange;
import dev.runnerprobe.testing.forge.FakeForge;
import dev.runnerprobe.testing.forge.FakeForge.Kind;
import dev.runnerprobe.testing.forge.FakeRun;
import dev.runnerprobe.testing.forge.ForgeFixture;
import dev.runnerprobe.testing.forge.Replies;
import dev.runnerprobe.transport.Capture;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Telling our run from those of others, and making only one. */
@Tag("slow")
class OwnRunTest extends ForgeFixture {
  private void othersDispatchWithUs(String actor, String label) {
    Map<String, String> theirs = Map.of("runner", label, "id", "theirs");
    actions.dispatchBy(actor, workflow, theirs);
    server.before(DISPATCH, () -> actions.dispatchBy(actor, workflow, theirs));
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void theIdTellsOurRunFromOurOwnOthersOnTheSameLabel(Kind kind) throws Exception {
    start(kind);
    othersDispatchWithUs(server.login(), "h100");
    Capture capture = probe("h100");
    assertAnsweredBy("gpu-01", capture);
    assertThat(actions.runs().stream().filter(run -> !run.inputs().get("id").equals("theirs")))
        .extracting(FakeRun::url)
        .containsExactly(capture.origin().runUrl());
  }

  @Test
  void ourRunIsFoundPastTheFirstPageOfRuns() throws Exception {
    start(Kind.OLD_ENTERPRISE);
    actions.listingLag(Duration.ZERO);
    server.before(
        LIST,
        () -> {
          while (actions.runs().size() < 102) {
            actions.dispatchBy("other", OURS, Map.of("runner", "a100"));
          }
        });
    assertThat(probe("h100").origin().runUrl()).isEqualTo(actions.runs().get(0).url());
  }

  @ParameterizedTest
  @ValueSource(ints = {-3, 3})
  void aClockThatIsHoursOffDoesNotHideOurRun(int hours) throws Exception {
    start(Kind.OLD_ENTERPRISE, Clock.offset(time, Duration.ofHours(hours)));
    assertAnsweredBy("gpu-01", probe("h100"));
  }

  @ParameterizedTest
  @CsvSource({
    "OLD_ENTERPRISE, maintainer, a100",
    "OLD_ENTERPRISE, other, h100",
    "GITEA, maintainer, a100",
    "GITEA, other, h100"
  })
  void withoutAnIdTheLabelOrTheActorTellsOurRun(Kind kind, String actor, String label)
      throws Exception {
    start(kind);
    workflow = PLAIN;
    othersDispatchWithUs(actor, label);
    Capture capture = probe("h100");
    assertAnsweredBy("gpu-01", capture);
    assertThat(actions.runs().stream().filter(run -> !run.inputs().containsKey("id")))
        .extracting(FakeRun::url)
        .containsExactly(capture.origin().runUrl());
  }

  @ParameterizedTest
  @CsvSource({
    "OLD_ENTERPRISE, plain.yaml, elsewhere",
    "GITEA, second.yaml, " + FakeForge.DEFAULT_BRANCH
  })
  void ourOwnUsersRunOfAnotherRefOrWorkflowIsNoRival(Kind kind, String file, String branch)
      throws Exception {
    start(kind);
    workflow = PLAIN;
    actions.workflow(file, PLAIN_TEXT);
    server.before(
        DISPATCH, () -> actions.dispatchBy(server.login(), file, branch, Map.of("runner", "h100")));

    Capture capture = probe("h100");

    assertThat(capture.origin().runUrl())
        .isEqualTo(actions.runs().get(actions.runs().size() - 1).url());
  }

  @Test
  void ourOwnUsersRunFromJustBeforeIsNoRival() throws Exception {
    start(Kind.OLD_ENTERPRISE);
    workflow = PLAIN;
    actions.dispatchBy(server.login(), PLAIN, Map.of("runner", "h100"));
    time.sleep(seconds(10));

    assertThat(probe("h100").origin().runUrl()).isEqualTo(actions.runs().get(1).url());
  }

  @Test
  void lookingForARunWithoutAnIdKeepsThePace() throws Exception {
    start(Kind.OLD_ENTERPRISE);
    workflow = PLAIN;
    h100.takes(seconds(2), seconds(20));
    server.answer("GET .*/jobs", 8, Replies.notFound());
    assertAnsweredBy("gpu-01", probe("h100"));
    assertThat(Exchange.mostInOneSecond(server.exchanges(LIST + "|GET .*/jobs"))).isEqualTo(2);
  }

  @Test
  void runsThatCannotBeToldApartAreNeitherReadNorCancelled() throws Exception {
    start(Kind.OLD_ENTERPRISE);
    workflow = PLAIN;
    time.at(seconds(2), () -> actions.dispatchBy(server.login(), PLAIN, Map.of("runner", "h100")));
    assertThat(assertUnreachable("run-ambiguous", probe("h100")).evidence())
        .contains(actions.runs().get(0).url(), actions.runs().get(1).url());
    assertThat(server.exchanges(CANCEL + "|GET .*/logs")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "GITHUB, runnerprobe.yml, 500", "GITHUB, runnerprobe.yml, 503", "GITHUB, runnerprobe.yml, 0",
    "GITHUB, plain.yaml, 500", "GITHUB, plain.yaml, 0", "OLD_ENTERPRISE, runnerprobe.yml, 502",
    "GITEA, runnerprobe.yml, 0", "GITEA, plain.yaml, 500"
  })
  void aDispatchThatWorkedButFailedOrLostItsReplyMakesOneRun(Kind kind, String file, int status)
      throws Exception {
    start(kind);
    workflow = file;
    server.actButAnswer(
        DISPATCH,
        status == 0
            ? Replies.dropped()
            : Replies.error(status, "Failed to run workflow dispatch")
                .withHeader("Retry-After", "0"));
    Capture capture = probe("h100");
    assertAnsweredBy("gpu-01", capture);
    assertThat(capture.origin().runUrl()).isEqualTo(onlyRun().url());
  }

  @Test
  void aDispatchThatMadeNoRunIsSentAgain() throws Exception {
    start(Kind.GITHUB);
    server.answer(DISPATCH, 1, Replies.error(500, "Failed to run workflow dispatch"));
    assertThat(probe("h100").origin().runUrl()).isEqualTo(onlyRun().url());
  }

  @Test
  void aDispatchThatKeepsFailingIsSentTwice() throws Exception {
    start(Kind.GITHUB);
    server.answer(
        DISPATCH, FakeForge.ALWAYS, Replies.error(500, "Failed to run workflow dispatch"));
    assertThat(assertUnreachable("forge-unavailable", probe("h100")).evidence()).contains("500");
    assertThat(server.exchanges(DISPATCH)).hasSize(2);
  }

  @Test
  void aListOfRunsThatIsDownForAWhileIsWaitedFor() throws Exception {
    start(Kind.OLD_ENTERPRISE);
    server.answer(LIST, 9, Replies.error(502, "Bad Gateway"));
    assertAnsweredBy("gpu-01", probe("h100"));
  }

  @Test
  void aFailedDispatchIsNotSentAgainWhileRunsCannotBeListed() throws Exception {
    start(Kind.GITHUB);
    server.actButAnswer(DISPATCH, Replies.dropped());
    server.answer(LIST, FakeForge.ALWAYS, Replies.error(502, "Bad Gateway"));
    assertThat(probe("h100").findings())
        .extracting(Finding::id)
        .containsExactly("forge-unavailable", "run-left");
    assertThat(actions.runs()).hasSize(1);
  }

  @Test
  void anAcceptedDispatchIsNeverSentAgain() throws Exception {
    start(Kind.OLD_ENTERPRISE);
    actions.listingLag(Duration.ofHours(1));
    timeout = seconds(40);
    assertThat(assertUnreachable("run-not-found", probe("h100")).evidence())
        .contains(onlyRun().inputs().get("id"));
  }

  @ParameterizedTest
  @ValueSource(strings = {OURS, PLAIN})
  void onGiteaACancelledRunIsTriedAgainOnceTheNewerOneIsDone(String file) throws Exception {
    start(Kind.GITEA);
    workflow = file;
    time.at(seconds(3), () -> actions.dispatchBy("other", file, Map.of("runner", "a100")));
    Capture capture = probe("h100");
    assertAnsweredBy("gpu-01", capture);
    assertThat(actions.runs())
        .extracting(FakeRun::conclusion)
        .containsExactly("cancelled", "success", "success");
    assertThat(capture.origin().runUrl()).isEqualTo(actions.runs().get(2).url());
  }

  @Test
  void onGiteaItStopsAfterThreeCancelledRuns() throws Exception {
    start(Kind.GITEA);
    server.before(POLL, () -> actions.dispatchBy("other", OURS, Map.of("runner", "a100")));
    assertThat(assertUnreachable("run-superseded", probe("h100")).fix()).contains("--ref");
    assertThat(server.exchanges(DISPATCH)).hasSize(3);
  }

  @Test
  void onGiteaARunThatAPersonCancelledStaysCancelled() throws Exception {
    start(Kind.GITEA);
    time.at(seconds(1), () -> onlyRun().stop("cancelled"));
    assertUnreachable("job-not-run", probe("h100"));
    assertThat(actions.runs()).hasSize(1);
  }
}
