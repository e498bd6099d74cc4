package dev.runnerprobe.workflow;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlanTest {
  @TempDir Path folder;

  private Run plan(String workflow, String... flags) throws IOException {
    write("ci.yml", workflow);
    return Run.in(
        folder,
        Stream.concat(Stream.of("workflow", "plan", ".github/workflows/ci.yml"), Stream.of(flags))
            .toArray(String[]::new));
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve(".github/workflows")).resolve(name),
        text.replace("STEPS", "steps: [{run: make}]"));
  }

  private List<String> column(String pointer, String workflow, String... flags) throws IOException {
    Run run =
        plan(
            workflow,
            Stream.concat(Stream.of("--format", "json"), Stream.of(flags)).toArray(String[]::new));
    return run.json()
        .get("jobs")
        .valueStream()
        .map(job -> job.at(pointer))
        .map(value -> value.isTextual() ? value.asText() : value.toString().replace("\"", ""))
        .toList();
  }

  private static String job(String keys) {
    return "on: push\njobs:\n  a:\n    STEPS\n" + keys.indent(4);
  }

  @Test
  void theSampleGivesItsEightJobsInOrder() {
    JsonNode jobs =
        Run.in(
                folder,
                "workflow",
                "plan",
                Shared.file("samples/presubmit.yml").toString(),
                "--format",
                "json")
            .json()
            .get("jobs");
    List<String> ids = jobs.valueStream().map(job -> job.get("id").asText()).toList();
    assertThat(ids).hasSize(8).startsWith("pre_job", "efficios_dep");
    jobs.forEach(
        job ->
            job.get("needs")
                .forEach(
                    need ->
                        assertThat(ids)
                            .containsSubsequence(need.asText(), job.get("id").asText())));
    assertThat(jobs.at("/1/plan/runs").isNull()).isTrue();
  }

  @Test
  void includeExtendsLegsOrAddsOne() throws IOException {
    String workflow =
        job(
            """
        runs-on: ${{ matrix.pool || 'none' }}
        strategy:
          matrix:
            gpu: [a100, h100]
            cuda: [12.10, '13.0']
            exclude: [{gpu: a100, cuda: '13.0'}]
            include:
              - pool: shared
              - {gpu: h100, pool: fast}
              - {gpu: b200}
              - {gpu: b200, pool: new}
        """);
    assertThat(column("/name", workflow))
        .containsExactly(
            "a (a100, 12.1)", "a (h100, 12.1)", "a (h100, 13.0)", "a (b200)", "a (b200, new)");
    assertThat(column("/labels", workflow))
        .containsExactly("[shared]", "[fast]", "[fast]", "[none]", "[new]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      h100                                        ; [h100]
      [self-hosted, h100]                         ; [self-hosted,h100]
      {group: pool, labels: h100}                 ; [h100]
      {group: pool}                               ; []
      ${{ fromJSON('["a", "b"]') }}               ; [a,b]
      ${{ fromJSON('{"labels":["a"]}') }}         ; [a]
      [self-hosted, '${{ vars.GPU }}']            ; null
      ${{ vars.GPU || 'h100' }}                   ; null
      """)
  void readsEveryFormOfRunsOn(String runsOn, String labels) throws IOException {
    assertThat(column("/labels", job("runs-on: " + runsOn))).containsExactly(labels);
  }

  @Test
  void whatOnlyARunKnowsStaysUnknown() throws IOException {
    String workflow =
        """
        on: [push, pull_request]
        jobs:
          list: {runs-on: x, if: github.event_name == 'push', STEPS}
          each:
            needs: list
            runs-on: ${{ matrix.gpu }}
            strategy: {matrix: "${{ fromJSON(needs.list.outputs.all) }}"}
            STEPS
          tidy: {needs: [each], if: always(), runs-on: x, STEPS}
        """;
    assertThat(column("/plan/runs", workflow)).containsExactly("null", "null", "true");
    assertThat(column("/plan/runs", workflow, "--event", "push"))
        .containsExactly("true", "true", "true");
    assertThat(column("/conclusion", workflow, "--event", "pull_request"))
        .containsExactly("skipped", "skipped", "null");
    assertThat(column("/id", workflow, "--job", "each")).containsExactly("list", "each");
    assertThat(plan(workflow).out())
        .contains(
            "Stage 3",
            "${{ matrix.gpu }}",
            "its matrix is unknown",
            "if github.event_name == 'push'");
    assertThat(plan(workflow, "--format", "markdown").out())
        .contains("```mermaid\nflowchart LR", "j0 --> j1", "j1 --> j2");
  }

  @Test
  void inputsAreTypedAndChecked() throws IOException {
    String workflow =
        """
        on:
          workflow_dispatch:
            inputs:
              gpu: {type: choice, options: [a100, h100], default: a100}
              slow: {type: boolean, default: false}
        jobs:
          a: {runs-on: "${{ github.event.inputs.gpu }}", if: inputs.slow, STEPS}
        """;
    assertThat(column("/plan/runs", workflow)).containsExactly("false");
    assertThat(column("/labels", workflow, "--input", "gpu=h100", "--input", "slow=true"))
        .containsExactly("[h100]");
    assertThat(plan(workflow, "--input", "gpu=t4").err()).contains("a100, h100");
    assertThat(plan(workflow, "--input", "gup=h100").err()).contains("did you mean \"gpu\"");
    assertThat(plan(workflow, "--event", "push").exitCode()).isEqualTo(2);
  }

  @Test
  void aLocalWorkflowsJobsStandInForItsCall() throws IOException {
    write(
        "gpu.yml",
        """
        on: {workflow_call: {inputs: {runner: {type: string, required: true}}}}
        jobs:
          build: &job {runs-on: "${{ inputs.runner }}", STEPS}
          test: {<<: *job, needs: build}
        """);
    String workflow =
        """
        on: push
        jobs:
          end: {needs: gpu, uses: other/repo/.github/workflows/x.yml@v1}
          gpu: {uses: ./.github/workflows/gpu.yml, with: {runner: h100}}
        """;
    assertThat(column("/id", workflow)).containsExactly("gpu/build", "gpu/test", "end");
    assertThat(column("/plan/stage", workflow)).containsExactly("1", "2", "3");
    assertThat(column("/labels", workflow)).containsExactly("[h100]", "[h100]", "null");
    assertThat(plan(workflow.replace("runner:", "runer:")).err())
        .contains("did you mean \"runner\"", "requires the input");
    assertThat(plan("on: workflow_call\njobs: {a: {uses: ./.github/workflows/ci.yml}}").err())
        .contains("cycle");
  }

  @Test
  void aCycleIsPrintedInFull() throws IOException {
    Run run =
        plan(
            """
        on: push
        jobs:
          z: {needs: a, runs-on: x, STEPS}
          a: {needs: c, runs-on: x, STEPS}
          b: {needs: a, runs-on: x, STEPS}
          c: {needs: B, runs-on: x, STEPS}
        """);
    assertThat(run.err()).contains("ci.yml:4:3: ", "a -> c -> b -> a");
    assertThat(run.exitCode()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      needs: b                                    ; 6:12: the job "a" needs "b"
      if: github.ref == "main"                    ; 6:23: the expression has ""main"" where a value belongs
      if: env.GPU                                 ; 6:9: "env" is not a context that can be used here
      name: x ${{ matirx.gpu }}                   ; 6:17: "matirx" is not a context
      name: x ${{ matrix.gpu                      ; 6:13: the expression is not closed
      if: startWith(1, 2)                         ; did you mean "startsWith"
      strategy: {matrix: {gpu: []}}               ; 6:24: the matrix's "gpu" must be a list
      uses: a/b/.github/workflows/c.yml@v1        ; cannot have "runs-on"
      if: !cancelled()                            ; starts with ! is a YAML tag
      strategy: {matrix: {gpu: [a], exclude: [{gup: a}]}} ; did you mean "gpu"
      env: [A]                                    ; 6:10: env must be a mapping
      """)
  void anErrorHasItsPlaceAndItsFix(String key, String message) throws IOException {
    Run run = plan(job("runs-on: x\n" + key));
    assertThat(run.err()).contains(".github/workflows/ci.yml:", message);
    assertThat(run.exitCode()).isEqualTo(2);
  }

  @Test
  void anErrorInAScriptIsOnItsOwnLine() throws IOException {
    assertThat(
            plan("on: push\njobs:\n  a:\n    runs-on: x\n    steps:\n      - run: |\n          echo nope\n          echo ${{ nope.x }}\n")
                .err())
        .contains("ci.yml:8:20:");
  }

  @Test
  void anUnknownKeyOnlyWarns() throws IOException {
    Run run = plan(job("runs-on: x\ntimeout-minuts: 5"));
    assertThat(run.out()).contains("ci.yml:6:5", "did you mean \"timeout-minutes\"");
    assertThat(run.exitCode()).isZero();
  }

  @Test
  void aMatrixPastTheLimitIsRefusedUnexpanded() throws IOException {
    Function<Integer, String> axes =
        count ->
            IntStream.range(0, count).mapToObj(i -> "k" + i + ": [0, 1]").collect(joining(", "));
    assertThat(plan(job("runs-on: x\nstrategy: {matrix: {" + axes.apply(70) + "}}")).err())
        .contains("1180591620717411303424 legs", "limit of 256");
    assertThat(
            plan(job("runs-on: x\nstrategy: {matrix: {" + axes.apply(8) + ", include: [{k0: 2}]}}"))
                .err())
        .contains("257 legs");
    assertThat(
            column(
                "/id",
                job("runs-on: x\nstrategy: {matrix: {" + axes.apply(9) + ", exclude: [{k8: 1}]}}")))
        .hasSize(256);
  }

  @Test
  void aSkipReachesPastAJobThatAlwaysRuns() throws IOException {
    assertThat(
            column(
                "/plan/runs",
                """
        on: push
        jobs:
          a: {if: false, runs-on: x, STEPS}
          b: {needs: a, if: always(), runs-on: x, STEPS}
          c: {needs: b, runs-on: x, STEPS}
        """))
        .containsExactly("false", "true", "false");
  }

  @Test
  void aLegKnowsItsIndex() throws IOException {
    assertThat(
            column(
                "/labels",
                job("runs-on: gpu-${{ strategy.job-index }}\nstrategy: {matrix: {v: [a, b]}}")))
        .containsExactly("[gpu-0]", "[gpu-1]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\u00a0", "\u202f", "\u2003", "\u3000"})
  void anyWhiteSpaceOfTheRunnerSeparatesTheWordsOfAnExpression(String space) throws IOException {
    String keys = "runs-on: ${{_format_('h{0}',_100_)_}}\nif: 1_==_'_1_'_&&_true_";
    assertThat(plan(job(keys.replace("_", space))).out()).contains("✓", "h100");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "runs-on: ${{ vars_.GPU }}",
        "runs-on: ${{ _ vars.GPU }}",
        "runs-on: ${{ 'h100'_ }}",
        "runs-on_: h100"
      })
  void anInvisibleCharacterThatIsRefusedIsNamed(String keys) throws IOException {
    Run run = plan(job(keys.replace("_", "\u200b")));
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("U+200B (ZERO WIDTH SPACE)");
  }
}
