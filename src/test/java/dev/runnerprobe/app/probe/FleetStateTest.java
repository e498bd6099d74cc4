package dev.runnerprobe.app.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.forge.FakeForge;
import dev.runnerprobe.testing.forge.FakeIssues;
import dev.runnerprobe.testing.forge.FakeRunner;
import dev.runnerprobe.testing.forge.Replies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a run did not see stays as it was known, in a file and on the dashboard alike. */
@Tag("slow")
class FleetStateTest extends FleetFixture {
  private static final String RUNNERS = "GET ~/actions/runners";

  private FakeRunner l40;

  @BeforeEach
  void addARunner() {
    l40 = actions.runner("gpu-03", "l40").prints(l40("580.178.04", "13.0"));
  }

  private static String l40(String driver, String cuda) {
    return ProbeLog.nvidia("NVIDIA L40", "8.9", driver, cuda).toString();
  }

  private void keepStateIn(String store) {
    dashboard = store.equals("dashboard");
    save = dashboard ? null : Path.of("fleet.json");
    baseline = save;
  }

  private void assertDowngradeIsDrift() throws InterruptedException {
    l40.prints(l40("570.86.15", "12.8"));
    assertThat(drift(night("l40"))).contains("l40 driver 580.178.04 570.86.15");
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(".git"));
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"file", "dashboard"})
  void aRunOnOneLabelKeepsTheOthers(String store) throws Exception {
    keepStateIn(store);
    night("h100", "l40");
    night("h100");
    assertThat(column(night("h100"), "/target")).containsExactly("h100");
    assertDowngradeIsDrift();
  }

  @Test
  void aFileDropsALabelAfterNinetyDaysAsTheDashboardDoes() throws Exception {
    keepStateIn("file");
    night("h100", "l40");
    assertThat(night("h100").at("/last_known_nodes/0/facts/driver").asText())
        .isEqualTo("580.178.04");
    time.sleep(Duration.ofDays(90));
    assertThat(night("h100").has("last_known_nodes")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"file, 502", "file, 403", "file, 200", "dashboard, 502", "dashboard, 403"})
  void aRunnerListThatFailsShrinksNothing(String store, int status) throws Exception {
    keepStateIn(store);
    write(".github/runnerprobe.yml", "runners: {h100: {}}");
    night();
    server.answer(
        RUNNERS,
        FakeForge.ALWAYS,
        status == 200 ? Replies.text(200, "<html>Sign in</html>") : Replies.error(status, "No"));
    assertThat(column(night(), "/target")).contains("h100", "l40");
    assertThat(said).contains("cannot list the runners");
    assertThat(exitCode).isEqualTo(3);
    assertDowngradeIsDrift();
  }

  @Test
  void aTokenThatNeverReadTheListIsNoFailureAndALabelCanBeRetired() throws Exception {
    keepStateIn("file");
    server.answer(
        RUNNERS, FakeForge.ALWAYS, Replies.error(403, "Resource not accessible by integration"));
    write(".github/runnerprobe.yml", "runners: {h100: {}, l40: {}}");
    night();
    write(".github/runnerprobe.yml", "runners: {h100: {}}");
    assertThat(column(night(), "/target")).containsExactly("h100");
    assertThat(exitCode).isZero();
    assertThat(said).contains("keep their last known state", "l40").doesNotContain("cannot list");
  }

  @ParameterizedTest
  @ValueSource(strings = {"file", "dashboard"})
  void auditJudgesABusyLabelByWhatWasLastKnown(String store) throws Exception {
    keepStateIn(store);
    write(
        ".github/workflows/ci.yml",
        "on: push\njobs: {test: {runs-on: [self-hosted, l40], env: {BACKEND: nvidia-cuda130}, steps: [run: ./test.sh]}}");
    l40.prints(l40("570.86.15", "12.8"));
    night("l40");
    l40.prints("runnerprobe-transcript 1\nrunnerprobe-end\n");
    night("l40");
    l40.busy();
    write("night.json", night("l40").toString());
    Run audit = Run.in(folder, "audit", "--inventory", "night.json", "--format", "json");
    assertThat(audit.json().at("/mappings/0/fit").asText()).isEqualTo("incompatible");
    assertThat(audit.exitCode()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"<html>Sign in</html>", "", "{\"login\": \"maint", "{}"})
  void aUserReplyThatIsNoneMakesNothingTwice(String body) throws Exception {
    keepStateIn("dashboard");
    comment = 7;
    night("l40");
    l40.prints(l40("570.86.15", "12.8"));
    server.answer("GET /user", 2, Replies.text(200, body));
    night("l40");
    assertThat(said).contains("is not what the API describes");
    assertThat(exitCode).isEqualTo(3);
    assertThat(server.issues().tickets()).hasSize(1);
    assertThat(server.issues().comments(7)).hasSize(1);
    assertDowngradeIsDrift();
  }

  @Test
  void aCreationThatIsAnsweredWithHtmlIsFoundAgain() throws Exception {
    keepStateIn("dashboard");
    comment = 7;
    server.actButAnswer("POST ~/issues", Replies.text(200, "<html>"));
    server.actButAnswer("POST ~/issues/7/comments", Replies.text(200, "<html>"));
    night("l40");
    assertThat(said).contains("Dashboard: http", "Comment: http");
    assertThat(server.issues().tickets()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"(?s)<!-- runnerprobe-state.*", "<!--.*-->", "<!-- runnerprobe dashboard.*|H4sI"})
  void aDashboardThatLostItsStateSaysSoAndHasOneTable(String removed) throws Exception {
    keepStateIn("dashboard");
    night("l40");
    String edited =
        "Ours: rack 4\n\n" + server.issues().tickets().get(0).body().replaceAll(removed, "");
    server.issues().change(1, edited.replace("\n", "\r\n"), true);
    night("l40");
    night("l40");
    assertThat(server.issues().tickets())
        .singleElement()
        .extracting(FakeIssues.Ticket::body)
        .asString()
        .containsOnlyOnce("started again with no history")
        .containsOnlyOnce("| Label |")
        .containsOnlyOnce("** at ")
        .contains("Ours: rack 4");
  }

  @Test
  void anEditThatAnotherRunOverwritesIsMadeAgain() throws Exception {
    keepStateIn("dashboard");
    night("h100");
    String others = server.issues().tickets().get(0).body();
    boolean[] overwritten = {false};
    server.before(
        "GET ~/issues",
        () -> {
          if (!overwritten[0] && !server.exchanges("PATCH ~/issues/1").isEmpty()) {
            overwritten[0] = true;
            server.issues().change(1, others, true);
          }
        });
    night("l40");
    assertThat(overwritten[0]).isTrue();
    assertThat(server.issues().tickets().get(0).body()).contains("`h100`", "`l40`");
  }

  @ParameterizedTest
  @ValueSource(strings = {"file", "dashboard"})
  void aSlowRunDoesNotUndoWhatAFasterOneSawLater(String store) throws Exception {
    keepStateIn(store);
    night("h100", "l40");
    l40.takes(seconds(2), seconds(100));
    List<String> meanwhile = new ArrayList<>();
    time.at(
        time.elapsed().plusSeconds(50),
        () -> {
          h100.prints(h100("610.43.02", "13.3").toString());
          meanwhile.addAll(assertDoesNotThrow(() -> drift(fleet("h100"))));
        });

    JsonNode slow = fleet("h100", "l40");

    assertThat(meanwhile).contains("h100 driver 580.178.04 610.43.02");
    assertThat(column(slow, "/facts/driver")).containsOnly("580.178.04");
    assertThat(drift(slow)).isEmpty();
    assertThat(
            dashboard
                ? server.issues().tickets().get(0).body()
                : Files.readString(folder.resolve(save)))
        .contains("610.43.02");
    assertThat(drift(night("h100"))).isEmpty();
  }
}
