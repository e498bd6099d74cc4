package dev.runnerprobe.app.heal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.forge.FakeRunner;
import dev.runnerprobe.testing.forge.Replies;
import dev.runnerprobe.testing.forge.RunArchive;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class HealFleetTest extends HealFixture {
  @Test
  void aRunnerIsReleasedOnceAProbeWithTheCanaryFindsNoError() {
    quarantine(second.prints(BROKEN));
    assertThat(actions("heal")).containsExactly("none gpu-02");
    assertThat(second.labels()).isEqualTo(OUT);
    second.prints(HEALTHY);
    assertThat(actions("heal")).containsExactly("release gpu-02");
    assertThat(second.labels()).isEqualTo(LABELS);
    assertThat(forge.actions().runs())
        .hasSize(2)
        .allSatisfy(
            run -> {
              assertThat(run.asks()).containsExactly("runnerprobe-2");
              assertThat(run.inputs().get("canary")).isNotEqualTo("false");
            });
    assertThat(actions("heal")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void twoRunnersOfOneNameEachGetTheirOwnVerdict(boolean secondIsBroken) {
    quarantine(second.prints(secondIsBroken ? BROKEN : HEALTHY));
    FakeRunner ofOrganization =
        forge
            .actions()
            .runner("gpu-02", "self-hosted", "runnerprobe-5", "quarantined-gpu")
            .prints(secondIsBroken ? HEALTHY : BROKEN);
    ofOrganization.ofOrganization();
    assertThat(actions("heal")).containsExactlyInAnyOrder("none gpu-02", "release gpu-02");
    assertThat(second.labels().contains("gpu")).isEqualTo(!secondIsBroken);
    assertThat(ofOrganization.labels().contains("gpu")).isEqualTo(secondIsBroken);
  }

  @Test
  void aRunnerThatGivesNoWholeAnswerStaysOut() {
    quarantine(second.prints("nothing"));
    assertThat(run("heal").out()).contains("It stays in quarantine");
    second.offline();
    assertThat(run("heal").out()).contains("It is offline");
    assertThat(second.labels()).isEqualTo(OUT);
  }

  @Test
  void whatAPersonTookOutOnlyAPersonPutsBack() {
    assertThat(actions("quarantine gpu-02")).containsExactly("quarantine gpu-02");
    assertThat(actions("quarantine gpu-02")).containsExactly("none gpu-02");
    assertThat(run("heal").out()).contains("runnerprobe release gpu-02");
    assertThat(second.labels()).containsAll(OUT).contains("runnerprobe-held").hasSize(5);
    assertThat(actions("release 2")).containsExactly("release gpu-02");
    assertThat(second.labels()).isEqualTo(LABELS);
    assertThat(actions("release gpu-02")).containsExactly("none gpu-02");
  }

  @Test
  void aPersonsQuarantineDuringTheProbeHolds() {
    quarantine(second);
    forge.before("POST .*/dispatches", () -> second.labels().add("runnerprobe-held"));
    assertThat(actions("heal")).containsExactly("none gpu-02");
    assertThat(second.labels()).containsAll(OUT);
  }

  @Test
  void aRunnerThatKeepsComingBackStaysOut() {
    failedOnSecond();
    for (int time = 1; time <= 3; time++) {
      second.prints(BROKEN);
      assertThat(actions("heal --run 77")).first().isEqualTo("quarantine gpu-02");
      second.prints(HEALTHY);
      assertThat(actions("heal")).containsExactly(time < 3 ? "release gpu-02" : "none gpu-02");
    }
    Run run = run("heal --comment 9");
    assertThat(run.exitCode()).isOne();
    assertThat(forge.issues().comments(9).get(0).body()).contains("3 times");
    run("release gpu-02");
    assertThat(second.labels()).isEqualTo(LABELS);
  }

  /** Of 80 runs on the four runners in turn, those on gpu-02 fail with this log. */
  private void secondAlwaysFails(String log) {
    RunArchive archive = new RunArchive(forge);
    for (int i = 80; i > 0; i--) {
      String runner = "gpu-0" + (i % 4 + 1);
      boolean fails = runner.equals("gpu-02");
      archive
          .run(Duration.ofMinutes(10L * i))
          .job("test", runner, fails ? "failure" : "success", log);
    }
  }

  @Test
  void aPersonIsToldOnceOfASuspectWhoseProbeIsClean() {
    secondAlwaysFails("AssertionError: 3 != 4");
    Run run = run("heal --dashboard");
    assertThat(run.exitCode()).as(run.err()).isOne();
    assertThat(run.out()).contains("gpu-02: It failed 20 of 20", "A probe found no error");
    run("heal --dashboard");
    assertThat(forge.issues().comments(forge.issues().tickets().get(0).number()))
        .singleElement()
        .asString()
        .contains("gpu-02");
    assertThat(second.labels()).isEqualTo(LABELS);
  }

  @Test
  void aBrokenSuspectIsTakenOutAndNotToldOfAfterItsRepair() {
    secondAlwaysFails(ECC);
    second.prints(BROKEN);
    assertThat(actions("heal --baseline h.json --save h.json"))
        .containsExactly("quarantine gpu-02");
    second.prints(HEALTHY);
    assertThat(actions("heal --baseline h.json --save h.json")).containsExactly("release gpu-02");
    assertThat(actions("heal --baseline h.json --save h.json")).isEmpty();
  }

  @Test
  void theCountIsRemovedAfterAWeek() throws InterruptedException {
    second.labels().add("quarantines-2-2026-03-01");
    assertThat(actions("heal")).isEmpty();
    time.sleep(Duration.ofDays(8));
    run("heal");
    assertThat(second.labels()).isEqualTo(LABELS);
  }

  @Test
  void theGuardsHoldForAPersonUnlessForced() {
    run("quarantine gpu-01");
    Run run = run("quarantine gpu-02");
    assertThat(run.exitCode()).isOne();
    assertThat(run.out()).contains("more than a third", "--force");
    assertThat(actions("quarantine gpu-02 --force")).containsExactly("quarantine gpu-02");
  }

  @Test
  void aLabelThatIsTheRunnersNameIsNoReasonToKeepIt() {
    second.labels().addAll(List.of("gpu-02", "big memory/80"));
    runners.get(0).labels().add("big memory/80");
    assertThat(actions("quarantine gpu-02")).containsExactly("quarantine gpu-02");
    run("release gpu-02");
    assertThat(second.labels()).containsAll(LABELS).contains("gpu-02", "big memory/80").hasSize(5);
  }

  @Test
  void ofTwoQuarantinesAtOnceOneGivesWay() {
    forge.before("POST .*/2/labels", () -> quarantine(runners.get(0)));
    assertThat(actions("quarantine gpu-02")).containsExactly("none gpu-02");
    assertThat(second.labels()).isEqualTo(LABELS);
  }

  @Test
  void aReleaseThatCrossesAQuarantineLosesNoLabel() {
    forge.before("DELETE .*/labels/h100", () -> second.labels().remove("quarantined-h100"));
    run("quarantine gpu-02");
    assertThat(second.labels()).containsAll(OUT);
    forge.before("DELETE .*/labels/quarantined-gpu", () -> second.labels().remove("gpu"));
    run("release gpu-02");
    assertThat(second.labels()).containsExactlyInAnyOrderElementsOf(LABELS);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void aReleaseThatWasCutOffIsFinishedByTheNext(int cut) {
    quarantine(second);
    AtomicInteger changes = new AtomicInteger();
    Thread command = Thread.currentThread();
    forge.before(
        CHANGES,
        () -> {
          if (changes.incrementAndGet() == cut) {
            command.interrupt();
          }
        });
    run("heal");
    Thread.interrupted();
    run("heal");
    assertThat(second.labels()).isEqualTo(LABELS);
  }

  @Test
  void aPersonsQuarantineThatCrossesAReleaseHolds() {
    quarantine(second);
    forge.before("DELETE .*/labels/quarantined-gpu", () -> second.labels().add("runnerprobe-held"));
    assertThat(actions("heal")).containsExactly("quarantine gpu-02");
    assertThat(second.labels()).containsAll(OUT).doesNotContain("h100");
  }

  @Test
  void ofTwoThatSeeEachOtherTheLowerIdGoesOn() {
    forge.before("POST .*/2/labels", () -> runners.get(2).labels().add("quarantined-h100"));
    time.at(Duration.ofSeconds(5), () -> runners.get(2).labels().remove("quarantined-h100"));
    assertThat(actions("quarantine gpu-02")).containsExactly("quarantine gpu-02");
  }

  @Test
  void aLabelThatAnAddressCannotHoldStopsTheChange() {
    second.labels().add(".");
    assertThat(run("quarantine gpu-02 --force").out()).contains("label '.'");
    assertThat(forge.exchanges(CHANGES)).isEmpty();
  }

  @Test
  void badInputAndRefusalsNameTheirCause() {
    assertThat(run("quarantine gpu-9"))
        .satisfies(
            run -> {
              assertThat(run.exitCode()).isEqualTo(2);
              assertThat(run.err()).contains("gpu-01, gpu-02");
            });
    assertThat(run("heal --max-quarantined half").err()).contains("1/3");
    forge.actions().runner("arc-1");
    assertThat(run("quarantine arc-1").out()).contains("no custom label");
    forge.answer("POST .*/labels", 1, Replies.error(403, "Resource not accessible"));
    Run run = run("quarantine gpu-02");
    assertThat(run.exitCode()).isEqualTo(3);
    assertThat(run.err()).contains("administration: write");
  }
}
