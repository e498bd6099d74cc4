package dev.runnerprobe.app.probe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.report.FleetState;
import dev.runnerprobe.report.ReportJson;
import dev.runnerprobe.report.Snapshot;
import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.forge.FakeForge;
import dev.runnerprobe.testing.forge.FakeIssues;
import dev.runnerprobe.testing.forge.FakeRunner;
import dev.runnerprobe.testing.forge.Replies;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several commands at one time, on the real clock. */
@Tag("slow")
class FleetsAtOnceTest {
  private static final List<String> LABELS = List.of("a", "b", "c");

  @TempDir Path root;

  private void runAll(FakeForge forge, String flags) throws Exception {
    List<Callable<Run>> runs = new ArrayList<>();
    for (String label : LABELS) {
      String command = "fleet --runner " + label + " " + flags;
      runs.add(() -> Run.at(Clock.systemUTC(), root, forge.environment(), command.split(" ")));
    }
    ExecutorService pool = Executors.newFixedThreadPool(runs.size());
    for (Future<Run> run : pool.invokeAll(runs)) {
      assertThat(run.get().exitCode()).as(run.get().err()).isZero();
    }
    pool.shutdown();
  }

  private static FakeRunner print(FakeRunner runner, String driver) {
    return runner.prints(ProbeLog.nvidia("NVIDIA L40", "8.9", driver, "13.0").toString());
  }

  @Test
  void oneIssueOneCommentAndOneFileHaveEveryRunsLabels() throws Exception {
    try (FakeForge forge = new FakeForge(FakeForge.Kind.GITHUB, Clock.systemUTC())) {
      List<FakeRunner> runners =
          LABELS.stream()
              .map(
                  label ->
                      print(forge.actions().runner(label, label), "580.178.04")
                          .takes(Duration.ZERO, Duration.ZERO))
              .toList();
      // Each finds no issue and no comment at first, as when all three look at the same moment.
      forge.answer("GET ~/issues", 2 * LABELS.size(), Replies.json(200, List.of()));
      forge.answer("GET ~/issues/7/comments", LABELS.size(), Replies.json(200, List.of()));
      String flags = "--dashboard --comment 7 --comment-key k --baseline f.json --save f.json";
      runAll(forge, flags);
      runners.forEach(runner -> print(runner, "580.95.05"));
      runAll(forge, flags);
      assertThat(forge.issues().comments(7)).hasSize(1);
      assertThat(forge.issues().tickets())
          .filteredOn(FakeIssues.Ticket::open)
          .singleElement()
          .extracting(FakeIssues.Ticket::body)
          .asString()
          .contains("`a`", "`b`", "`c`")
          .doesNotContain("580.178.04");
      assertThat(forge.issues().comments(1)).hasSize(LABELS.size());
      FleetState saved = FleetState.of(ReportJson.read(root.resolve("f.json"), "f.json").toFleet());
      assertThat(saved.targets().values())
          .extracting(Snapshot::driver)
          .containsExactly("580.95.05", "580.95.05", "580.95.05");
      assertThat(root.toFile().list()).containsExactly("f.json");
    }
  }
}
