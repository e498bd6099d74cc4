package dev.runnerprobe.engine;

import static dev.runnerprobe.engine.Repo.conclusions;
import static dev.runnerprobe.engine.Repo.printed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The flags that pick legs, set variables and leave containers out, and the check of an image. */
@Tag("slow")
class RunChoicesTest {
  private static final String MATRICES =
      """
      build:
        strategy: {matrix: {python: [3.9, 3.10], gpu: [{name: a100}, {name: h100}], include: [{python: pypy}]}}
        name: ${{ matrix.python }} ${{ matrix.gpu.name }} ${{ strategy.job-index }}
        steps: [run: 'true']
      old:
        strategy: {matrix: {python: [2.7]}}
        steps: [run: 'true']
      last:
        needs: [build, old]
        steps: [run: 'true']
      """;

  private Repo repo;

  @BeforeEach
  void makeTree(@TempDir Path folder) throws IOException {
    repo = new Repo(folder);
  }

  @Test
  void aLegHasOneValueOfEachKeyAndOtherJobsRunWhole() throws IOException {
    assertThat(
            conclusions(
                repo.jobs(
                    MATRICES,
                    "--matrix",
                    "python=3.10",
                    "--matrix",
                    "python=3.9",
                    "--matrix",
                    "gpu.name=h100")))
        .containsExactly("3.9 h100 1=success", "3.1 h100 3=success", "old=skipped", "last=success");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          pyton=3.9 | no matrix has the key "pyton"; did you mean "python"
          gpu=h100 | gpu.name=h100
          python | takes KEY=VALUE
          python=pypy gpu.name=a100 | no leg has all of these values together
          """)
  void aPickThatFitsNoLegIsRefused(String picks, String message) throws IOException {
    Run run =
        repo.jobs(
            MATRICES,
            Stream.of(picks.split(" "))
                .flatMap(pick -> Stream.of("--matrix", pick))
                .toArray(String[]::new));
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }

  @Test
  void legsArePickedFromAMatrixThatAJobMakes() throws IOException {
    String jobs =
        """
        list:
          outputs: {gpus: '${{ steps.s.outputs.gpus }}'}
          steps: [{id: s, run: 'echo gpus=[1,2,4] >> $GITHUB_OUTPUT'}]
        test:
          needs: list
          strategy: {matrix: {gpus: '${{ fromJSON(needs.list.outputs.gpus) }}'}}
          steps: [run: 'true']
        """;
    assertThat(conclusions(repo.jobs(jobs, "--matrix", "gpus=2")))
        .containsExactly("list=success", "test (2)=success");
    Run none = repo.jobs(jobs, "--matrix", "gpus=3");
    assertThat(none.exitCode()).isEqualTo(2);
    assertThat(none.err()).contains("no leg has gpus=3");
  }

  @Test
  void aVariableIsOverTheJobsAndUnderTheSteps() throws IOException {
    String job =
        "j:\n  env: {A: job, B: job}\n  steps: [{env: {B: step}, run: 'echo $A $B ${{ env.A }}'}]";
    assertThat(printed(repo.jobs(job, "--env", "A=x=1", "--env", "B=flag")))
        .contains("x=1 step x=1");
  }

  @Test
  void theToolCacheLastsBetweenRunsAndCanBeTheUsersOwn() throws IOException {
    String step = "- run: cd $RUNNER_TOOL_CACHE; echo has $(ls); touch tool";
    assertThat(printed(repo.steps(step))).contains("has");
    assertThat(printed(repo.steps(step))).contains("has tool");
    repo.environment.put("RUNNER_TOOL_CACHE", repo.out.toString());
    assertThat(printed(repo.steps(step))).contains("has");
    assertThat(repo.out.resolve("tool")).exists();
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "markdown", "junit"})
  void withoutItsContainerAJobRunsHereAndTheReportSaysSo(String format) throws IOException {
    String job =
        "j:\n  container: {image: cuda, env: {A: a, PATH: /opt}}\n  services: {db: postgres}\n  steps: [run: 'touch $OUT/$A']";
    assertThat(repo.jobs(job, "--no-container", "--format", format).out())
        .contains("--no-container", "the steps ran on the host", "was not started");
    assertThat(repo.out.resolve("a")).exists();
  }

  @Test
  void aStepNeverRunsHereInPlaceOfAContainerThatDidNotStart(@TempDir Path tools)
      throws IOException {
    FakeMachine.tool(
        tools,
        "docker",
        "echo $1 $2 >> \"$OUT/calls\"; [ $1 != create ] || { echo no room >&2; exit 125; }");
    repo.environment.put("PATH", tools + ":" + System.getenv("PATH"));
    Run run = repo.jobs("j:\n  container: ubuntu\n  steps: [{run: touch $OUT/ran, if: always()}]");
    assertThat(run.err())
        .contains("docker create failed: no room", "the job's container did not start");
    assertThat(repo.out.resolve("ran")).doesNotExist();
    assertThat(Files.readAllLines(repo.out.resolve("calls")))
        .containsExactly(
            "version --format", "network create", "image inspect", "create --name", "network rm");
  }

  @Test
  void filesOfAnotherOwnerAreTakenBackInAContainerWithNoVolumeOfTheUsers(@TempDir Path tools)
      throws IOException {
    FakeMachine.tool(
        tools,
        "docker",
        "case $1 in exec) cd \"$TMPDIR\"/*/1/work; chown 1234 tree $OUT/tool || chmod 0 tree ;; run) echo \"$@\" >$OUT/run ;; esac");
    Files.createFile(repo.out.resolve("tool"));
    repo.environment.putAll(
        Map.of(
            "PATH", tools + ":" + System.getenv("PATH"), "RUNNER_TOOL_CACHE", repo.out.toString()));
    repo.jobs(
        "j:\n  container: {image: ubuntu, volumes: ['/data:/__w/data']}\n  steps: [run: 'true']");
    assertThat(repo.out.resolve("run"))
        .content()
        .contains("/work:/__w --entrypoint sh ubuntu -c chown")
        .doesNotContain("/data", "/__t");
  }

  @Test
  void aCompositeActionSeesItsOwnStatus() throws IOException {
    String say =
        "- {shell: sh, run: 'echo is ${{ github.action_status }}; exit 1', if: always()}\n";
    repo.action("a", "", say + say);
    assertThat(printed(repo.steps("- uses: $/a"))).containsSubsequence("is success", "is failure");
  }

  @ParameterizedTest
  @CsvSource({"13.0.0, true", "12.2.0, false"})
  void anImageThatCannotRunOnTheGpuIsNamedBeforeItStarts(
      String cuda, boolean warned, @TempDir Path folder) throws IOException {
    Path tools =
        FakeMachine.nvidia("NVIDIA GeForce RTX 3090", "8.6", "535.183.01", "12.2").install(folder);
    FakeMachine.tool(tools, "docker", "echo id");
    repo.environment.put("PATH", tools + ":" + System.getenv("PATH"));
    String image = "nvidia/cuda:" + cuda + "-base-ubuntu22.04";
    Run run =
        repo.jobs(
            "j:\n  container: {image: '"
                + image
                + "', options: --gpus all}\n  steps: [run: 'true']");
    String warning = "the GPU code of " + image + " cannot run on this machine";
    assertThat(run.json().at("/jobs/0/local/annotations").toString().contains(warning))
        .as(run.err())
        .isEqualTo(warned);
    assertThat(run.err().indexOf(warning)).isLessThan(run.err().indexOf("Starting the container"));
  }
}
