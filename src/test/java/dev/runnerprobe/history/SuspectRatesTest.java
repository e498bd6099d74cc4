package dev.runnerprobe.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * How often the test is right, among 40 runners with 5,000 jobs a week. {@code -Dfleets=N} runs it
 * on more fleets, as for the figures in docs/benchmarks.md.
 */
@Tag("slow")
class SuspectRatesTest {
  private static final int FLEETS = Integer.getInteger("fleets", 24);
  private static final int RUNNERS = 40;
  private static final int RUNS_IN_A_WEEK = 1000;
  private static final int RUNS_IN_AN_HOUR = 6;

  private static SeededFleet fleet(int seed, double rate, boolean ephemeral) {
    SeededFleet fleet = new SeededFleet(seed, RUNNERS, rate);
    return ephemeral ? fleet.ephemeral() : fleet;
  }

  @ParameterizedTest
  @CsvSource({
    "0.01, false, 20, 0.9",
    "0.03, false, 20, 0.85",
    "0.05, false, 20, 0.7",
    "0.03, true, 80, 0.9"
  })
  void aRunnerThatBeginsToFailHalfItsJobsIsSoonNamed(
      double rate, boolean ephemeral, int within, double least) {
    int[] jobs =
        IntStream.range(0, FLEETS)
            .map(seed -> jobsUntilNamed(fleet(seed, rate, ephemeral), within))
            .sorted()
            .toArray();
    long named = IntStream.of(jobs).filter(count -> count <= within).count();

    System.out.printf(
        "rate %s, ephemeral %s: %d of %d named within %d jobs; median %d%n",
        rate, ephemeral, named, FLEETS, within, jobs[FLEETS / 2]);
    assertThat(named).isGreaterThanOrEqualTo((long) (least * FLEETS));
  }

  private static int jobsUntilNamed(SeededFleet fleet, int most) {
    fleet.healthyRuns(RUNS_IN_A_WEEK);
    int[] jobs = {0};
    for (int seen = 0; jobs[0] <= most; seen = jobs[0]) {
      fleet.run(
          (runner, job) -> {
            jobs[0] += runner.equals("gpu-7") ? 1 : 0;
            return runner.equals("gpu-7") && fleet.random.nextBoolean();
          });
      if (jobs[0] > seen && fleet.suspects().contains("gpu-7")) {
        break;
      }
    }
    return jobs[0];
  }

  /** With a broken commit in 25, and an outage of two hours that no log explains. */
  @ParameterizedTest
  @CsvSource({"0.01, false", "0.03, false", "0.05, false", "0.03, true"})
  void aHealthyRunnerIsAlmostNeverNamedInAWeekOfHourlyLooks(double rate, boolean ephemeral) {
    int fleets = FLEETS / 8;
    int named =
        IntStream.range(0, fleets)
            .map(seed -> namedInAWeek(fleet(-1 - seed, rate, ephemeral)).size())
            .sum();

    System.out.printf(
        "rate %s, ephemeral %s: %d of %d healthy runners named%n",
        rate, ephemeral, named, fleets * RUNNERS);
    assertThat(named).isLessThanOrEqualTo(fleets * RUNNERS / 100);
  }

  private static Set<String> namedInAWeek(SeededFleet fleet) {
    Set<String> named = new HashSet<>();
    for (int run = 1; run <= RUNS_IN_A_WEEK; run++) {
      boolean red = fleet.random.nextInt(25) == 0 || (run >= 600 && run < 612);
      fleet.run((runner, job) -> red);
      if (run % RUNS_IN_AN_HOUR == 0) {
        named.addAll(fleet.suspects());
      }
    }
    return named;
  }
}
