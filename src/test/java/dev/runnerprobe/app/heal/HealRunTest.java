package dev.runnerprobe.app.heal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.ManualPage;
import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.forge.Exchange;
import dev.runnerprobe.testing.forge.FakeApp;
import dev.runnerprobe.testing.forge.FakeForge;
import dev.runnerprobe.testing.forge.PastRun;
import dev.runnerprobe.testing.forge.Replies;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class HealRunTest extends HealFixture {
  private static final String OWN = "FAILED test_sum.py::test_total - assert 3 == 4";
  private static final String HUB =
      "HTTPError: 503 Server Error: Service Unavailable for url: https://hub.example/a";

  private String comment() {
    assertThat(forge.issues().comments(5)).hasSize(1);
    return forge.issues().comments(5).get(0).body();
  }

  @Test
  void aBrokenRunnerIsTakenOutAndThenItsJobRunsAgain() {
    second.prints(BROKEN);
    failedOnSecond();
    assertThat(actions("heal --run 77")).containsExactly("quarantine gpu-02", "rerun test");
    assertThat(second.labels()).containsAll(OUT).contains("quarantines-1-2026-03-01").hasSize(5);
    assertThat(forge.exchanges(CHANGES))
        .extracting(Exchange::method)
        .containsExactly("POST", "DELETE", "DELETE", "POST");
    assertThat(reruns()).containsExactly("jobs/2/rerun");
    assertThat(comment())
        .contains(
            "### Not your change", "Quarantined `gpu-02`", "ecc-uncorrected", "Re-ran `test`");
    assertThat(forge.exchanges(".*cancel")).isEmpty();
  }

  @Test
  void theReadmeShowsWhatIsPrinted() throws IOException {
    second.prints(BROKEN);
    failedOnSecond();
    ManualPage.README.checkOutput(time, folder, forge.environment(), "heal --run 77");
    second.prints(HEALTHY);
    ManualPage.README.checkOutput(time, folder, forge.environment(), "heal");
  }

  @Test
  void aSecondHealChangesNothingAndKeepsTheOneComment() {
    second.prints(BROKEN);
    failedOnSecond();
    run("heal --run 77");
    int changes = forge.exchanges(CHANGES).size();
    assertThat(actions("heal --run 77")).containsExactly("none gpu-02", "none test");
    assertThat(forge.exchanges(CHANGES)).hasSize(changes);
    assertThat(comment()).contains("Quarantined `gpu-02`", "Re-ran `test`");
  }

  @Test
  void aLaterFailureOfItsOwnTakesBackWhatTheCommentSaid() {
    failedOnSecond();
    run("heal --run 77");
    new PastRun(forge, 77, 10).ofPull(5).job("test", "h100", "failure", OWN).ends("failure");
    run("heal --run 77");
    assertThat(comment())
        .contains("Not the machine", "commit c0ffee0")
        .doesNotContain("your change");
  }

  @Test
  void aLogAloneTakesNoRunnerOut() {
    runners.get(0).prints(BROKEN);
    failedOnSecond();
    assertThat(actions("heal --run 77")).containsExactly("none gpu-02", "rerun test");
    assertThat(forge.exchanges(".*/labels.*")).isEmpty();
    assertThat(comment())
        .contains("Probably not your change", "by its log alone", "A probe found no error");
  }

  @ParameterizedTest
  @CsvSource({"80000, quarantine", "9000, none"})
  void memoryThatFillsEveryGpuIsAFault(int used, String what) {
    second.prints(ProbeLog.h100().field("memory.used", used + " MiB").toString());
    failedOnSecond();
    assertThat(actions("heal --run 77")).first().isEqualTo(what + " gpu-02");
  }

  @Test
  void theSettingsOfItsLabelSayHowManyGpusItShouldHave() throws IOException {
    Files.writeString(folder.resolve("s.yml"), "runners: {h100: {count: 2}}");
    failedOnSecond();
    assertThat(run("heal --run 77 --config s.yml").out())
        .contains("Quarantined gpu-02", "gpu-missing");
  }

  @Test
  void aProfileThatDoesNotFitIsNoFaultOfTheMachine() throws IOException {
    Files.writeString(folder.resolve("s.yml"), "profiles: {amd-rocm70: {}}");
    failedOnSecond();
    assertThat(actions("heal --run 77 --config s.yml")).first().isEqualTo("none gpu-02");
  }

  @Test
  void aBusyRunnerGetsALabelToBeProbedByLater() {
    second.prints(BROKEN).busy();
    failedOnSecond();
    assertThat(actions("heal --run 77")).containsExactly("none gpu-02", "rerun test");
    assertThat(second.labels()).containsAll(LABELS).contains("runnerprobe-2");
    second.online();
    assertThat(actions("heal")).containsExactly("quarantine gpu-02");
  }

  @Test
  void aRunnerWithManyTwinsIsProbedAloneAndKeepsItsLabels() {
    List.of(5, 6, 7)
        .forEach(i -> forge.actions().runner("gpu-0" + i, "self-hosted", "gpu", "h100"));
    failedOnSecond();
    assertThat(actions("heal --run 77")).first().isEqualTo("none gpu-02");
    assertThat(forge.actions().runs().get(0).asks()).containsExactly("runnerprobe-2");
    assertThat(second.labels()).isEqualTo(LABELS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      machine service success success; runs/77/rerun-failed-jobs
      service own success success; jobs/1/rerun
      machine machine own success success success; jobs/1/rerun
      machine cancelled cancelled; runs/77/rerun-failed-jobs
      machine service summary success; runs/77/rerun-failed-jobs
      machine; jobs/1/rerun
      machine service machine success; ''
      own own success; ''
      """)
  void theCallRunsThoseJobsAndNoOthers(String jobs, String call) {
    int number = 0;
    for (String kind : jobs.split(" ")) {
      String log =
          switch (kind) {
            case "machine" -> ECC;
            case "service" -> HUB;
            case "own" -> OWN;
            default -> "a job has failed";
          };
      red.job("job" + ++number, "h100", kind.matches("success|cancelled") ? kind : "failure", log);
      if (kind.equals("summary")) {
        red.afterwards();
      }
    }
    red.failsOnce();
    run("heal --run 77");
    assertThat(String.join(" ", reruns())).isEqualTo(call);
    assertThat(forge.issues().comments(5)).hasSize(jobs.startsWith("own") ? 0 : 1);
  }

  @ParameterizedTest
  @CsvSource({"pull_request, false, 0", "push, true, 0", "push, false, 1"})
  void aNewerRunOfTheBranchIsNotPutAtRisk(String event, boolean cancels, int reruns) {
    forge
        .actions()
        .workflow("ci.yml", "concurrency: {group: ci, cancel-in-progress: " + cancels + "}");
    new PastRun(forge, 78, 100).of(event, "fix", "1".repeat(40)).ends(null);
    red.of(event, "fix", PastRun.COMMIT);
    failedOnSecond();
    run("heal --run 77");
    assertThat(reruns()).hasSize(reruns);
    assertThat(forge.issues().comments(5)).hasSize(event.equals("push") ? 1 : 0);
  }

  @Test
  void aSecondAttemptStillTakesItsRunnerOutButIsNotRunAgain() {
    second.prints(BROKEN);
    red.job("lint", "h100", "success", "").job("test", "h100", "failure", ECC).ends("failure");
    assertThat(actions("heal --run 77")).containsExactly("quarantine gpu-02", "none test");
    assertThat(reruns()).isEmpty();
  }

  @Test
  void theLastRunnerOfALabelStaysAndAPersonIsTold() {
    second.prints(BROKEN).labels().add("nvlink");
    red.job("lint", "h100", "success", "").job("test", "nvlink", "failure", ECC).failsOnce();
    Run run = run("heal --run 77");
    assertThat(run.exitCode()).isOne();
    assertThat(run.out()).contains("last runner of nvlink", "No working runner has its labels");
    assertThat(forge.exchanges(CHANGES)).isEmpty();
    assertThat(comment()).contains("Needs a maintainer");
  }

  @Test
  void noMoreThanAThirdIsTakenOutUnlessAFlagAllowsIt() {
    quarantine(runners.get(3));
    second.prints(BROKEN);
    failedOnSecond();
    assertThat(run("heal --run 77").out()).contains("2 of the fleet's 4 runners", "a third");
    assertThat(second.labels()).isEqualTo(LABELS);
    assertThat(actions("heal --run 77 --max-quarantined 1/2"))
        .first()
        .isEqualTo("quarantine gpu-02");
  }

  @Test
  void aDryRunsJsonIsAllOfItsStandardOutput() {
    Run run = run("quarantine gpu-02 --dry-run --comment 5 --format json");
    assertThat(run.out()).endsWith("}\n");
    assertThat(run.err()).contains("Would comment on #5");
  }

  @Test
  void aDryRunShowsEveryChangeAndSendsNone() {
    failedOnSecond();
    Run run = run("heal --run 77 --dry-run");
    assertThat(run.out())
        .contains(
            "Would quarantine gpu-02",
            "Gains: runnerprobe-2, quarantined-gpu",
            "Loses: gpu, h100",
            "Would re-run test");
    assertThat(run.err()).contains("Would comment on #5");
    assertThat(forge.exchanges()).allMatch(each -> each.method().equals("GET"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"POST .*/labels", "GET .*/runners"})
  void withNoRightToLabelsItStillRunsAgainAndNamesThePermission(String route) {
    forge.answer(route, FakeForge.ALWAYS, Replies.error(403, "Resource not accessible"));
    second.prints(BROKEN);
    failedOnSecond();
    assertThat(run("heal --run 77").exitCode()).isZero();
    assertThat(reruns()).hasSize(1);
    assertThat(comment()).contains("administration: write");
  }

  @Test
  void aProbeIsNotSentToAnotherRunnerOfTheSameName() {
    forge.actions().runner("gpu-02", LABELS.toArray(String[]::new)).prints(BROKEN).ofOrganization();
    failedOnSecond();
    assertThat(actions("heal --run 77")).first().isEqualTo("none gpu-02");
    assertThat(forge.actions().runs())
        .isNotEmpty()
        .allSatisfy(run -> assertThat(run.asks()).containsExactly("runnerprobe-2"));
    assertThat(second.labels()).isEqualTo(LABELS);
  }

  @Test
  void anAppHealsAnOrganizationsRunner() throws IOException {
    Files.writeString(folder.resolve("app.pem"), FakeApp.pem(FakeApp.KEY));
    second.prints(BROKEN).ofOrganization();
    failedOnSecond();
    assertThat(actions("heal --run 77 --app-key app.pem --app-id " + FakeApp.ID))
        .containsExactly("quarantine gpu-02", "rerun test");
    assertThat(forge.exchanges(".*/labels.*"))
        .isNotEmpty()
        .allMatch(each -> each.path().startsWith("/orgs/acme/"));
  }

  @Test
  void anEphemeralRunnerIsLeftToAPerson() {
    second.ephemeral();
    failedOnSecond();
    assertThat(run("heal --run 77").out()).contains("kubectl cordon", "Re-ran test");
  }

  @Test
  void aReplyThatIsLostDoesNotRunAJobTwice() {
    failedOnSecond();
    forge.actButAnswer("POST .*/rerun", Replies.error(502, "Bad Gateway"));
    assertThat(actions("heal --run 77")).contains("rerun test");
    assertThat(reruns()).hasSize(1);
  }

  /** Every request from this change on fails, as if the command had been killed there. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void aHealThatWasCutOffIsFinishedByTheNext(int cut) {
    second.prints(BROKEN);
    failedOnSecond();
    AtomicInteger changes = new AtomicInteger();
    Thread command = Thread.currentThread();
    forge.before(
        CHANGES,
        () -> {
          if (changes.incrementAndGet() == cut) {
            command.interrupt();
          }
        });
    run("heal --run 77");
    Thread.interrupted();
    assertThat(run("heal --run 77").exitCode()).isZero();
    assertThat(second.labels()).containsAll(OUT).contains("quarantines-1-2026-03-01").hasSize(5);
    assertThat(reruns()).hasSize(1);
    assertThat(comment()).contains("gpu-02");
  }

  @Test
  void namesStayText() {
    red.job("@all <b>`x`", "h100", "failure", HUB).failsOnce();
    run("heal --run 77");
    assertThat(comment().replaceAll("`` .*? ``", ""))
        .contains("Re-ran")
        .doesNotContain("@all", "<b>");
  }
}
