package dev.runnerprobe.engine;

import static dev.runnerprobe.engine.Repo.ofSteps;
import static dev.runnerprobe.engine.Repo.printed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class RunActionsTest {
  private static final String CHECKOUT = "- uses: actions/checkout@v4\n";

  private Repo repo;

  @BeforeEach
  void makeTree(@TempDir Path folder) throws IOException {
    repo = new Repo(folder);
  }

  @Test
  void compositeActionsNestEachWithItsOwnInputsAndSteps() throws IOException {
    repo.action(
            "outer",
            "inputs: {who: {default: nobody}, job: {default: '${{ github.job }}'}}\noutputs: {said: {value: '${{ steps.s.outputs.said }}+${{ inputs.who }}'}}",
            """
            - {id: s, uses: ./inner, with: {who: 'inner-${{ inputs.who }}'}}
            - shell: bash
              run: echo ${{ inputs.job }} ${GITHUB_ACTION_PATH##*/} "<${{ steps.top.outcome }}$INPUT_WHO>" $E $SET
            """)
        .action(
            "inner",
            "inputs: {who: {required: true}}\noutputs: {said: {value: '${{ steps.s.outputs.v }}'}}",
            """
            - id: s
              shell: sh
              run: echo v=${{ inputs.who }} >> $GITHUB_OUTPUT; echo SET=set >> $GITHUB_ENV; echo $E $(basename ${{ github.action_path }}) "<${{ inputs.job }}>"
            """);
    Run run =
        repo.steps(
            CHECKOUT
                + """
                - {id: top, run: 'true'}
                - {id: s, uses: ./outer/, with: {WHO: me}, env: {E: e}}
                - run: echo ${{ steps.s.outputs.said }} "<$E$GITHUB_ACTION_PATH${{ steps.s.outputs.v }}>" $SET
                """);
    assertThat(printed(run)).endsWith("e inner <>", "j outer <> e set", "inner-me+me <> set");
  }

  @Test
  void statusInACompositeActionIsItsOwn() throws IOException {
    repo.action(
        "a",
        "",
        """
        - {shell: sh, run: 'echo runs ${{ job.status }}'}
        - {shell: sh, run: echo no, if: failure()}
        - {shell: sh, run: exit 1}
        - {shell: sh, run: echo no}
        - {shell: sh, run: echo handles, if: failure()}
        """);
    Run run =
        repo.steps(
            CHECKOUT + "- run: exit 1\n- {uses: ./a, if: always(), continue-on-error: true}");
    assertThat(printed(run)).contains("runs failure", "handles").doesNotContain("no");
    assertThat(ofSteps(run, "outcome")).startsWith("success", "failure", "failure");
    assertThat(ofSteps(run, "conclusion")).startsWith("success", "failure", "success");
  }

  @Test
  void postStepsRunLastToFirstFromAnyDepth() throws IOException {
    String cache = "- {name: %1$s, uses: actions/cache@v4, with: {path: f, key: %1$s}}\n";
    repo.action("a", "", cache.formatted("two") + cache.formatted("three"));
    Run run =
        repo.steps(
            CHECKOUT
                + cache.formatted("one")
                + "- {name: A, uses: ./a}\n"
                + cache.formatted("four")
                + "- run: touch f");
    assertThat(ofSteps(run, "name"))
        .containsSequence("Run touch f", "Post four", "Post A", "Post one");
    assertThat(run.err())
        .containsSubsequence("Post four", "Post A / Post three", "Post A / Post two", "Post one");
    assertThat(run.exitCode()).isZero();
  }

  @Test
  void aDetachedCommitPassesForNoBranch() throws Exception {
    String setUp =
        "git init -qb main && for n in old new; do echo $n > f; git add f; git -c user.name=a -c user.email=a@example.com commit -qm $n; done && git checkout -q HEAD~1";
    new Subprocess(List.of("sh", "-c", setUp), repo.tree, repo.environment)
        .run("", Duration.ofMinutes(1));
    Run run =
        repo.steps(
            CHECKOUT
                + "- {uses: actions/checkout@v4, with: {ref: main, path: m}}\n- run: echo $GITHUB_REF_NAME $(cat f m/f)");
    assertThat(printed(run)).contains("detached-head old new");
  }

  @Test
  void thePayloadNamesTheDefaultBranchOnlyWhereTheCloneKnowsIt() throws Exception {
    String step = "- run: echo '<${{ github.event.repository.default_branch }}>'";
    assertThat(printed(repo.steps(step))).contains("<>");
    String setUp =
        "git init -q && git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk";
    new Subprocess(List.of("sh", "-c", setUp), repo.tree, repo.environment)
        .run("", Duration.ofMinutes(1));
    assertThat(printed(repo.steps(step))).contains("<trunk>");
  }

  @Test
  void aLocalActionNeedsItsCheckout() throws IOException {
    repo.action("a", "", "- {shell: sh, run: 'true'}");
    Run run = repo.steps("- uses: ./a");
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err()).contains("actions/checkout comes first");
    assertThat(repo.steps(CHECKOUT + "- uses: ./b").err())
        .contains("./b has no action.yml")
        .doesNotContain("comes first");
  }

  @Test
  void anActionThatUsesItselfFails() throws IOException {
    repo.action("a", "", "- uses: ./a");
    assertThat(repo.steps(CHECKOUT + "- uses: ./a").err()).contains("nested over 10 deep");
  }

  @Test
  void allThatCannotRunIsRefusedAtOnceBeforeAnythingRuns() throws IOException {
    repo.action("a", "", "- uses: in/composite@v1")
        .file("js/action.yaml", "runs: {using: node999, main: x.js}")
        .file(
            ".github/workflows/called.yml",
            "on: workflow_call\njobs: {in: {runs-on: x, steps: [uses: in/called@v1]}}");
    repo.environment.put("PATH", repo.out.toString());
    Run run =
        repo.jobs(
            """
            first: {runs-on: x, container: '', steps: [run: touch $OUT/ran]}
            j:
              needs: first
              container: {image: 'ubuntu:24.04'}
              services: {db: {image: postgres}, none: {image: ''}}
              steps:
                - {uses: actions/checkout@v4, with: {path: src}}
                - uses: ./src/a
                - uses: ./js
                - uses: docker://alpine:3
                - {uses: actions/setup-python@v5, if: false}
            c: {uses: ./.github/workflows/called.yml}
            r: {uses: acme/ci/.github/workflows/far.yml@main}
            """);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err())
        .containsOnlyOnce("nothing was run")
        .contains(
            "ubuntu:24.04",
            "service db",
            "in/composite@v1",
            "./js: it needs Node 999 or later",
            "docker://alpine:3",
            "--skip-action in/composite",
            "--no-container",
            "in/called@v1 is not in the cache",
            "(job c/in)",
            "far.yml@main")
        .doesNotContain("service none", "first", "setup-python");
    assertThat(repo.out).isEmptyDirectory();
    assertThat(repo.temp).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "markdown", "json", "junit"})
  void whatWasSkippedShowsInTheReport(String format) throws IOException {
    Run run =
        repo.steps(
            "- uses: Acme/tools/lint@v2\n- run: echo on",
            "--skip-action",
            "acme/tools",
            "--format",
            format);
    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).contains("Acme/tools/lint@").containsIgnoringCase("skipped");
    assertThat(printed(run)).contains("on");
  }

  @Test
  void skippingOneActionSkipsNoOtherWithItsPrefix() throws IOException {
    assertThat(
            repo.steps(
                    "- uses: acme/tools-extra@v2",
                    "--skip-action",
                    "acme/tools",
                    "--skip-action",
                    "acme")
                .exitCode())
        .isEqualTo(2);
  }

  @Test
  void aScriptThatMissesAFileInAnEmptyWorkspaceIsToldOfCheckout() throws IOException {
    String fix = "/jobs/0/failure/fix";
    assertThat(repo.steps("- run: bash build.sh").json().at(fix).asText())
        .contains("actions/checkout");
    assertThat(repo.steps(CHECKOUT + "- run: bash build.sh").json().at(fix).asText())
        .isNotEmpty()
        .doesNotContain("actions/checkout");
    assertThat(repo.steps("- run: no-such-tool").json().at(fix).asText())
        .isNotEmpty()
        .doesNotContain("actions/checkout");
  }

  @Test
  void stepsThatRunBesideOneAnotherAreRefused() throws IOException {
    Run run =
        repo.steps(
            """
        - {run: touch $OUT/ran, id: s, background: true}
        - wait: s
        - parallel: [uses: in/group@v1]
        """);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err())
        .contains("\"background\"", "\"wait\"", "\"parallel\"", "in/group@v1")
        .doesNotContain("not a known key");
    assertThat(repo.out).isEmptyDirectory();
    assertThat(repo.steps("- {run: 'true', background: false}").exitCode()).isZero();
  }

  @Test
  void anActionWithoutAVersionIsToldItsForm() throws IOException {
    assertThat(repo.steps("- uses: actions/checkout").err()).contains("OWNER/NAME@VERSION");
  }
}
