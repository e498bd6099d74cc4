package dev.runnerprobe.transport.actions;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.testing.forge.Exchange;
import dev.runnerprobe.testing.forge.FakeForge;
import dev.runnerprobe.testing.forge.FakeForge.Kind;
import dev.runnerprobe.testing.forge.ForgeFixture;
import dev.runnerprobe.testing.forge.Replies;
import dev.runnerprobe.transport.Capture;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is ridden out, and what is said of refusals. */
@Tag("slow")
class ForgeFaultsTest extends ForgeFixture {
  private static final String SECONDARY = "You have exceeded a secondary rate limit.";

  @BeforeEach
  void startGithub() {
    start(Kind.GITHUB);
  }

  private ResponseDefinitionBuilder quotaSpentFor(Duration wait) {
    return Replies.error(403, "API rate limit exceeded")
        .withHeader("x-ratelimit-remaining", "0")
        .withHeader("x-ratelimit-reset", "" + time.instant().plus(wait).getEpochSecond());
  }

  private List<Long> secondsBetween(String route) {
    List<Exchange> all = server.exchanges(route);
    return IntStream.range(1, all.size())
        .mapToObj(at -> Duration.between(all.get(at - 1).at(), all.get(at).at()).toSeconds())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GET ~",
        "GET ~/contents/.*",
        POLL,
        "GET .*/jobs",
        "GET .*/logs",
        "GET /storage/.*"
      })
  void anyReadRidesOutServerErrorsAndDroppedConnections(String route) throws Exception {
    server.answer(route, 1, Replies.text(502, "<html>Bad Gateway</html>"));
    server.answer(route, 2, Replies.dropped());
    server.answer(route, 1, Replies.error(503, "Unavailable"));
    assertAnsweredBy("gpu-01", probe("h100"));
    assertThat(server.exchanges(route)).hasSizeGreaterThan(4);
  }

  @Test
  void aLongOutageWhileWaitingLosesNothing() throws Exception {
    server.answer(POLL, 30, Replies.error(500, "Server Error"));
    server.answer(POLL, 2, Replies.text(200, "<html>Maintenance</html>"));
    assertAnsweredBy("gpu-01", probe("h100"));
    assertThat(progress()).contains("waiting for the server");
  }

  @Test
  void anOutageThatOutlastsTheTimeoutIsNamedAndTheRunCancelled() throws Exception {
    timeout = seconds(40);
    server.answer(POLL, FakeForge.ALWAYS, Replies.error(500, "Server Error"));
    assertUnreachable("forge-unavailable", probe("typo"));
    assertThat(onlyRun().conclusion()).isEqualTo("cancelled");
  }

  @Test
  void aNewRunMayBeMissingAndAFinishedOneWithoutJobsForAMoment() throws Exception {
    server.answer(POLL, 4, Replies.notFound());
    server.answer("GET .*/jobs", 2, Replies.json(200, Map.of("total_count", 0, "jobs", List.of())));
    assertAnsweredBy("gpu-01", probe("h100"));
    List<Exchange> polls = server.exchanges(POLL);
    assertThat(polls.get(polls.size() - 1).at()).isEqualTo(onlyRun().end());
  }

  @Test
  void aRunThatWasDeletedIsNotWaitedFor() throws Exception {
    server.answer(POLL, FakeForge.ALWAYS, Replies.notFound());
    assertThat(assertUnreachable("not-found", probe("h100")).fix()).contains("deleted");
    assertThat(time.elapsed()).isLessThan(seconds(30));
  }

  @Test
  void aServerThatIsNotThereIsGivenUpQuickly() throws Exception {
    server.close();
    assertThat(assertUnreachable("forge-unreachable", probe("h100")).fix()).contains("--api-url");
    assertThat(time.elapsed()).isLessThan(seconds(3));
  }

  @Test
  void aWebPageInPlaceOfTheApiPointsAtTheAddress() throws Exception {
    server.answer("GET ~", 1, Replies.text(200, "<html>Sign in</html>"));
    assertThat(assertUnreachable("bad-reply", probe("h100")).fix()).contains("/api/v3", "/api/v1");
  }

  @Test
  void aRenamedRepositoryIsFollowed() throws Exception {
    server.answer("GET ~", 1, Replies.redirect(301, "/repos/acme/kernels"));
    server.answer(
        DISPATCH,
        1,
        Replies.redirect(307, "/repos/acme/kernels/actions/workflows/" + OURS + "/dispatches"));
    assertThat(probe("h100").origin().runUrl()).isEqualTo(onlyRun().url());
  }

  @Test
  void aRedirectOfTheApiToAnotherHostIsNotFollowed() throws Exception {
    server.answer(
        "GET ~", 1, Replies.redirect(301, "http://localhost:" + server.port() + "/storage/x"));
    assertUnreachable("forge-refused", probe("h100"));
    assertThat(server.exchanges()).hasSize(1);
  }

  @Test
  void thePrimaryLimitIsWaitedOutUntilItsReset() throws Exception {
    server.answer(DISPATCH, 1, quotaSpentFor(seconds(100)));
    assertThat(probe("h100").origin().runUrl()).isEqualTo(onlyRun().url());
    assertThat(secondsBetween(DISPATCH)).containsExactly(101L);
    assertThat(progress()).contains("Over a rate limit; waiting 1m41s");
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 429})
  void aSecondaryLimitIsWaitedOutAsLongAsItAsks(int status) throws Exception {
    server.answer(POLL, 1, Replies.error(status, SECONDARY).withHeader("Retry-After", "17"));
    assertAnsweredBy("gpu-01", probe("h100"));
    assertThat(secondsBetween(POLL)).containsExactly(17L);
  }

  @Test
  void aSecondaryLimitThatNamesNoTimeGetsAMinuteThenMore() throws Exception {
    server.answer(POLL, 2, Replies.error(403, SECONDARY).withHeader("x-ratelimit-remaining", "21"));
    assertAnsweredBy("gpu-01", probe("h100"));
    assertThat(secondsBetween(POLL)).containsExactly(60L, 120L);
  }

  @Test
  void aLimitThatOutlastsTheTimeoutEndsAtOnceAndIsRespected() throws Exception {
    server.answer(POLL, 1, quotaSpentFor(Duration.ofMinutes(50)));
    List<Capture> captures = probeAll("h100", "a100");
    assertThat(assertUnreachable("rate-limited", captures.get(0)).message()).contains("50m");
    assertThat(server.exchanges(POLL + "|" + CANCEL)).hasSize(1);
    assertThat(time.elapsed()).isLessThan(seconds(5));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      GET ~ | 401 | Bad credentials | bad-token | GH_ENTERPRISE_TOKEN | Renew
      GET ~ | 404 | Not Found | repository-not-found | acme/kernels | --repo
      GET ~ | 403 | Resource protected by organization SAML enforcement. | permission-denied | single sign-on | Authorize
      GET ~ | 410 | Gone | api-version | no longer | Upgrade
      GET ~ | 400 | Unsupported 'X-GitHub-Api-Version' | api-version | 2022-11-28 | Upgrade
      POST .*es | 403 | Resource not accessible by integration | permission-denied | may not dispatch | actions: write
      POST .*es | 403 | Repository was archived so is read-only. | permission-denied | archived | Unarchive
      POST .*es | 404 | Not Found | workflow-not-found | default branch | runnerprobe init
      POST .*es | 404 | workflow "saml-archived.yml" is missing | workflow-not-found | default branch | --workflow
      POST .*es | 422 | Unexpected inputs provided: ["id"] | input-refused | does not declare | --input
      POST .*es | 422 | Required input 'x' not provided | input-refused | requires | --input
      POST .*es | 422 | Provided value 'v' for input 'x' not in the list of allowed values | input-refused | options | options
      POST .*es | 422 | Workflow does not have 'workflow_dispatch' trigger | not-dispatchable | trigger | on:
      POST .*es | 422 | No ref found for: x | ref-not-found | not a branch or tag | --ref
      POST .*es | 422 | Cannot trigger a 'workflow_dispatch' on a disabled workflow | workflow-disabled | disabled | Enable
      POST .*es | 422 | Something new | forge-refused | dispatch | its message
      GET .*/runs/[0-9]+ | 403 | Forbidden | permission-denied | read workflow runs | actions: read
      GET .*/runs/[0-9]+ | 401 | Bad credentials | bad-token | expired | one hour
      GET .*/logs | 403 | Forbidden | permission-denied | log | actions: read
      GET .*/logs | 410 | Server Error | expired | log has expired | retention
      """)
  void aRefusalNamesItsCauseAndFixAndIsNotRetried(
      String route, int status, String words, String id, String cause, String fix)
      throws Exception {
    server.answer(route, FakeForge.ALWAYS, Replies.error(status, words));
    Finding why = assertUnreachable(id, probe("h100"));
    assertThat(why.message()).contains(cause);
    assertThat(why.fix()).contains(fix);
    assertThat(why.evidence()).isEqualTo("HTTP " + status + ": " + words);
    assertThat(server.exchanges(route)).hasSize(1);
  }

  @Test
  void aServerThatEchoesTheTokenDoesNotGetItPrinted() throws Exception {
    server.answer(DISPATCH, 1, Replies.error(401, "Bad token " + FakeForge.TOKEN));
    assertThat(probe("h100").findings().get(0).evidence()).isEqualTo("HTTP 401: Bad token ***");
  }
}
