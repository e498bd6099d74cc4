package dev.runnerprobe.transport.actions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.probe.ProbeWorkflow;
import dev.runnerprobe.testing.StoredZip;
import dev.runnerprobe.testing.forge.FakeActions;
import dev.runnerprobe.testing.forge.FakeForge;
import dev.runnerprobe.testing.forge.FakeForge.Kind;
import dev.runnerprobe.testing.forge.ForgeFixture;
import dev.runnerprobe.testing.forge.Replies;
import dev.runnerprobe.transport.Capture;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logs, artifacts and step summaries. */
@Tag("slow")
class JobOutputTest extends ForgeFixture {
  private static final String LOG = "GET .*/logs";
  private static final String STORAGE = "GET /storage/.*";
  private static final String SUMMARY_ONLY = PLAIN_TEXT.replace("| tee -a", ">>");

  @BeforeEach
  void startGithub() {
    start(Kind.GITHUB);
  }

  @Test
  void theLogsHostGetsItsAddressUnchangedAndNoToken() throws Exception {
    assertAnsweredBy("gpu-01", probe("h100"));
    assertThat(server.exchanges(STORAGE))
        .singleElement()
        .satisfies(
            fetch -> {
              assertThat(fetch.headers()).doesNotContainKey("authorization");
              assertThat(fetch.query()).isEqualTo(Map.of("sig", FakeActions.SIGNATURE));
            });
  }

  @Test
  void aLateLogIsAskedForAgainFromTheApi() throws Exception {
    server.answer(LOG, 1, Replies.notFound());
    server.answer(STORAGE, 1, Replies.text(404, "<Error><Code>BlobNotFound</Code></Error>"));
    server.answer(
        STORAGE, 1, Replies.text(403, "<Error><Code>AuthenticationFailed</Code></Error>"));
    server.answer(STORAGE, 1, Replies.text(200, ""));
    assertAnsweredBy("gpu-01", probe("h100"));
    assertThat(server.exchanges(LOG)).hasSize(5);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "runnerprobe.yml | Runner name: 'gpu-01'",
        "renamed.yml | runnerprobe-transcript 1",
        "renamed.yml | echo 'runnerprobe-transcript 1'; echo 'runnerprobe-end'"
      })
  void aLogOfOurProbeThatLacksItsEndIsAskedForAgain(String file, String start) throws Exception {
    actions.workflow(file, ProbeWorkflow.text());
    workflow = file;
    server.answer(STORAGE, 2, Replies.text(200, start + "\r\n"));
    assertAnsweredBy("gpu-01", probe("h100"));
  }

  @Test
  void aLogThatNeverGetsItsEndIsTakenAsItIs() throws Exception {
    h100.prints("runnerprobe-transcript 1\nhalf");
    assertThat(text(probe("h100"))).endsWith("half");
  }

  @Test
  void aLogThatNeverComesIsNamed() throws Exception {
    server.answer(LOG, FakeForge.ALWAYS, Replies.notFound());
    Capture capture = probe("h100");
    assertThat(assertUnreachable("log-missing", capture).fix()).contains("analyze");
    assertThat(capture.origin().runUrl()).isEqualTo(onlyRun().url());
  }

  @Test
  void aStorageHostThatCannotBeReachedIsNotBlamedOnTheApi() throws Exception {
    String closed;
    try (FakeForge gone = new FakeForge(Kind.GITHUB, time)) {
      closed = gone.apiUrl();
    }
    server.answer(
        LOG, FakeForge.ALWAYS, Replies.redirect(302, closed + "/log?sig=" + FakeActions.SIGNATURE));
    Finding why = assertUnreachable("forge-unreachable", probe("h100"));
    assertThat(why.message()).contains("storage host");
  }

  @Test
  void theArtifactsTextFilesFollowTheLog() throws Exception {
    actions.artifact("other", Map.of("a.txt", "not this"));
    actions.artifact("probe", Map.of("a.txt", "first", "b.bin", "\0\1", "c/d.txt", "\ufeffsecond"));
    artifact = "probe";
    Capture capture = probe("h100");
    assertAnsweredBy("gpu-01", capture);
    assertThat(text(capture)).endsWith("runnerprobe-end\n\nfirst\nsecond\n");
  }

  @Test
  void anArtifactThatIsNotCompressedOrNotZippedIsRead() throws Exception {
    actions.artifact("stored", StoredZip.of("stored text"));
    actions.artifact("a.txt", "plain text".getBytes(UTF_8));
    artifact = "stored";
    assertThat(text(probe("h100"))).endsWith("stored text\n");
    artifact = "a.txt";
    assertThat(text(probe("h100"))).endsWith("plain text");
  }

  @Test
  void theArtifactAloneIsAnAnswer() throws Exception {
    actions.artifact("probe", Map.of("a.txt", "first"));
    artifact = "probe";
    server.answer(LOG, 1, Replies.error(410, "Server Error"));
    assertThat(text(probe("h100"))).isEqualTo("first\n");
  }

  @ParameterizedTest
  @CsvSource({"typo, artifact-missing", "binary, artifact-unreadable", "huge, output-cut"})
  void anArtifactThatFallsShortIsRemarkedBesideTheLog(String name, String id) throws Exception {
    actions.artifact("binary", Map.of("a.bin", "\0"));
    actions.artifact("huge", Map.of("a.txt", name.equals("huge") ? " ".repeat(17 << 20) : ""));
    artifact = name;
    Capture capture = probe("h100");
    assertThat(text(capture).contains("I am gpu-01")).isTrue();
    assertThat(capture.findings()).extracting(Finding::id).containsExactly(id);
  }

  @Test
  void aWorkflowThatWritesOnlyToTheSummaryGetsAWarning() throws Exception {
    actions.workflow(PLAIN, SUMMARY_ONLY);
    workflow = PLAIN;
    assertThat(probe("h100").findings()).extracting(Finding::id).containsExactly("summary-only");
    assertThat(progress()).startsWith("Warning: The workflow writes to the step summary");
  }

  @Test
  void withAnArtifactTheSummaryNeedsNoWarning() throws Exception {
    actions.workflow(PLAIN, SUMMARY_ONLY);
    actions.artifact("probe", Map.of("a.txt", "first"));
    workflow = PLAIN;
    artifact = "probe";
    assertAnsweredBy("gpu-01", probe("h100"));
  }
}
