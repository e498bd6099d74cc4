package dev.runnerprobe.app.probe;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.testing.forge.Exchange;
import dev.runnerprobe.testing.forge.FakeRunner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A fleet's nights on a forge that fails every fifth request. */
@Tag("slow")
class FlakyForgeTest extends FleetFixture {
  private static final int LABELS = 100;
  private static final int REPORT_ISSUE = 1;

  private static String driver(int machine) {
    return "580." + (100 + machine) + ".04";
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void everyLabelGetsItsOwnAnswerAndNothingIsMadeTwice(long seed) throws Exception {
    List<FakeRunner> machines = new ArrayList<>();
    String[] labels = IntStream.range(0, LABELS).mapToObj(i -> "pool-" + i).toArray(String[]::new);
    for (int i = 0; i < LABELS; i++) {
      machines.add(
          actions
              .runner("m-" + i, labels[i])
              .prints(h100(driver(i), "13.0").toString())
              .takes(seconds(i * 37L % 60), seconds(10)));
    }
    List<String> drivers =
        new ArrayList<>(IntStream.range(0, LABELS).mapToObj(FlakyForgeTest::driver).toList());
    server.issues().open("someone", "Reports", "");
    comment = REPORT_ISSUE;
    dashboard = true;
    queueTimeout = Duration.ofMinutes(10);
    timeout = Duration.ofMinutes(30);
    server.failAtRandom(seed, 0.2);

    assertThat(column(night(labels), "/facts/driver")).isEqualTo(drivers);
    assertThat(exitCode).as(said).isZero();

    drivers.set(7, "580.300.01");
    machines.get(7).prints(h100(drivers.get(7), "13.0").toString());
    JsonNode second = night(labels);
    assertThat(column(second, "/target")).containsExactly(labels);
    assertThat(column(second, "/facts/driver")).isEqualTo(drivers);
    assertThat(column(second, "/recommended")).containsOnly("nvidia-cuda128");
    assertThat(drift(second)).containsExactly("pool-7 driver 580.107.04 580.300.01");
    assertThat(exitCode).as(said).isZero();

    assertThat(actions.runs()).hasSize(2);
    assertThat(server.issues().tickets()).hasSize(2);
    assertThat(server.issues().comments(REPORT_ISSUE)).hasSize(1);
    assertThat(server.issues().comments(REPORT_ISSUE + 1)).hasSize(1);
    double failed = server.exchanges().stream().filter(Exchange::scripted).count();
    assertThat(failed / server.exchanges().size()).isBetween(0.14, 0.26);
  }
}
