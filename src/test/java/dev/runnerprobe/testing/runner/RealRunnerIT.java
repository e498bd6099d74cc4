package dev.runnerprobe.testing.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.runnerprobe.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The harness itself: what it passes to the runner, and what it keeps from it. */
class RealRunnerIT {
  @TempDir Path folder;

  private JobRequest job(String workflow) throws Exception {
    return new JobRequest(Files.writeString(folder.resolve("test.yml"), workflow), "test");
  }

  private JobResult run(JobRequest job) throws Exception {
    RealRunner runner = new RealRunner(folder, "gpu-01");
    Programs.lend(runner.tools(), "bash", "cat");
    return runner.run(job);
  }

  @Test
  void aJobHasNoNetworkButLoopback() throws Exception {
    JobResult result =
        run(
            job(
                "jobs: {test: {steps: [{run: cat /proc/net/route /proc/net/dev >>$GITHUB_STEP_SUMMARY}]}}"));
    // A kernel may give each namespace tunnel devices, which are down and have no route.
    assertThat(result.summary().lines())
        .anyMatch(line -> line.strip().startsWith("lo:"))
        .filteredOn(line -> line.contains("\t"))
        .singleElement()
        .asString()
        .startsWith("Iface");
  }

  @Test
  void everyPartOfAJobReachesTheRunner() throws Exception {
    String workflow =
        """
        on:
          workflow_dispatch:
            inputs: {fast: {type: boolean, default: false}, size: {default: small}}
        env: {A: workflow, B: workflow}
        defaults: {run: {shell: bash}}
        jobs:
          test:
            env: {B: job}
            outputs: {seen: "${{ steps.show.outputs.seen }}"}
            steps:
              - {name: Skipped, if: inputs.fast, run: exit 1}
              - {name: Tolerated, id: pipe, continue-on-error: true, run: false | true}
              - name: Show ${{ matrix.gpus[1] }}
                id: show
                env: {C: 1.50, KEY: "${{ secrets.KEY }}"}
                working-directory: /usr
                run: |
                  echo "seen=$A $B $C $PWD {'${{ inputs.size }}'} ${{ '}}' }} ${{ steps.pipe.outcome }}" >>"$GITHUB_OUTPUT"
                  echo "the key is $KEY"
              - {name: Fails, run: echo "::warning title=T::M"; exit 1}
              - {name: After a failure, if: "${{ failure() }}", run: "true"}
              - {name: Not after a failure, if: "true", run: "true"}
        """;
    JobResult result =
        run(
            job(workflow)
                .with("matrix", Map.of("gpus", List.of("a100", "h100")))
                .withSecret("KEY", "not-to-be-shown"));
    assertThat(result.outputs())
        .as(result.log())
        .containsEntry("seen", "workflow job 1.5 /usr {'small'} }} failure");
    assertThat(result.log()).contains("Runner name: 'gpu-01'", "the key is ***");
    assertThat(result.annotations()).contains("warning T: M");
    assertThat(result.conclusion()).isEqualTo("failure");
    assertThat(result.steps())
        .extracting(JobResult.Step::name, JobResult.Step::conclusion)
        .containsSequence(
            tuple("Skipped", "skipped"),
            tuple("Tolerated", "success"),
            tuple("Show h100", "success"),
            tuple("Fails", "failure"),
            tuple("After a failure", "success"),
            tuple("Not after a failure", "skipped"));
  }
}
