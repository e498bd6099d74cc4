package dev.runnerprobe.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.github.Timing;
import dev.runnerprobe.report.MachineEntry;
import dev.runnerprobe.testing.FakeTime;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RehearsalTest {
  private final FakeTime time = new FakeTime();

  @Test
  void theMadeUpMachineGoesAllTheWayToARecommendation() {
    assertThat(Rehearsal.report(time).nodes())
        .extracting(MachineEntry::recommended)
        .containsExactly("nvidia-cuda128");
  }

  @Test
  void theWaitLastsAsLongAsItWasAskedTo() throws Exception {
    new Rehearsal(new Timing(time, time)).sleep(Duration.ofMillis(500));
    assertThat(time.elapsed()).hasMillis(500);
  }
}
