package dev.runnerprobe.engine;

import static dev.runnerprobe.engine.Repo.conclusions;
import static dev.runnerprobe.engine.Repo.ofSteps;
import static dev.runnerprobe.engine.Repo.printed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.Processes;
import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class RunProcessesTest {
  /** Orphans in a new session and without the environment, and a child that ignores TERM. */
  private static final String SPAWN =
      "(setsid sleep 600 & echo $! > $OUT/1); (env -i sleep 600 & echo $! > $OUT/2); trap '' TERM; sleep 600 & echo $! > $OUT/3";

  private Repo repo;

  @BeforeEach
  void makeTree(@TempDir Path folder) throws IOException {
    repo = new Repo(folder);
  }

  private void assertAllEnded() throws Exception {
    for (String name : List.of("1", "2", "3")) {
      assertThat(Processes.ends(Processes.idIn(repo.out.resolve(name)))).as(name).isTrue();
    }
  }

  @Test
  void aStepsTimeLimitEndsItsOwnTreeOnly() throws Exception {
    Run run =
        repo.steps(
            """
            - run: sleep 600 > /dev/null 2>&1 & echo $! > $OUT/server
            - run: %s; wait
              timeout-minutes: 0.025
            - if: failure()
              run: for n in 1 2 3 server; do grep -qs sleep /proc/$(cat $OUT/$n)/cmdline && echo alive $n; done
            """
                .formatted(SPAWN));
    assertThat(printed(run))
        .contains("error: the step ran past its limit of 1.5s")
        .filteredOn(line -> line.startsWith("alive"))
        .containsExactly("alive server");
    assertThat(run.json().at("/jobs/0/failure/rule").asText()).isEqualTo("timed-out");
    assertThat(conclusions(run)).containsExactly("j=failure");
  }

  @Test
  void aJobsTimeLimitCancelsItAndFailsTheRun() throws Exception {
    Run run =
        repo.jobs(
            """
            j:
              timeout-minutes: 0.025
              steps:
                - run: %s; wait
                - run: 'true'
                - {run: 'true', if: failure()}
                - {run: 'true', if: always()}
            next: {runs-on: x, needs: j, steps: [run: 'true']}
            """
                .formatted(SPAWN));
    assertThat(conclusions(run)).containsExactly("j=cancelled", "next=skipped");
    assertThat(ofSteps(run, "outcome"))
        .containsExactly("cancelled", "skipped", "skipped", "success");
    assertThat(run.exitCode()).isEqualTo(1);
    assertAllEnded();
  }

  @Test
  void aCompositeStepsTimeLimitCoversItsSteps() throws IOException {
    repo.action(
        "a", "", "- {shell: sh, run: sleep 600}\n- {shell: sh, run: sleep 600, if: always()}");
    assertThat(ofSteps(repo.steps("- {uses: $/a, timeout-minutes: 0.005}"), "outcome"))
        .containsExactly("failure");
  }

  @Test
  void anInterruptEndsEverythingAndStillReports() throws Exception {
    String jobs =
        """
        j:
          steps:
            - run: %s; wait
            - {run: echo tidy; sleep 600, if: always()}
        next: {runs-on: x, needs: j, steps: [run: 'true']}
        """;
    FutureTask<Run> task = new FutureTask<>(() -> repo.jobs(jobs.formatted(SPAWN)));
    Thread command = new Thread(task);
    command.start();
    Processes.idIn(repo.out.resolve("3"));
    command.interrupt();
    Run run = task.get();
    assertThat(run.exitCode()).isEqualTo(130);
    assertThat(conclusions(run)).containsExactly("j=cancelled", "next=cancelled");
    assertThat(printed(run)).contains("tidy");
    assertThat(repo.temp).isEmptyDirectory();
    assertAllEnded();
  }

  @Test
  void aServerThatHoldsThePipeLivesAndWritesUntilTheJobEnds() throws Exception {
    Run run =
        repo.steps(
            """
            - run: |
                (while :; do echo tick; echo >> $OUT/ticks; sleep 0.02; done) &
                %s
            - run: for n in 1 2 3; do rm $OUT/ticks; until [ -e $OUT/ticks ]; do sleep 0.02; done; done
              timeout-minutes: 0.5
            """
                .formatted(SPAWN));
    assertThat(run.exitCode()).isZero();
    assertAllEnded();
  }

  @Test
  void aFloodKeepsItsCommandsAndItsEnd() throws IOException {
    Run run =
        repo.steps(
            """
            - run: |
                line=$(printf '%0999d' 0)
                yes $line | head -n 100000; echo ::add-mask::hunter22; yes $line | head -n 1000
                echo ::stop-commands::tok; echo ::set-env name=A::text; echo ::tok::
                echo ::notice::near the end; echo last hunter22; exit 1
            """);
    assertThat(run.err().length()).isLessThan(40 << 20);
    assertThat(printed(run))
        .contains("last ***", "::set-env name=A::text", "notice: near the end")
        .anyMatch(line -> line.contains("only its end is shown"));
  }

  @Test
  void anEndlessLineIsCutAndNoSecretWithIt() throws IOException {
    Run run =
        repo.steps(
            "- run: printf '%065532d%s' 0 $S; head -c 100000000 /dev/zero | tr '\\0' x; echo; echo next\n  env: {S: '${{ secrets.S }}'}",
            "--secret", "S=hunter22");
    assertThat(printed(run))
        .containsExactly("0".repeat(65532) + "*** [the line is cut here]", "next");
  }
}
