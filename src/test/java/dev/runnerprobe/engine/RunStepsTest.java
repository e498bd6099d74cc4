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
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class RunStepsTest {
  private Repo repo;

  @BeforeEach
  void makeTree(@TempDir Path folder) throws IOException {
    repo = new Repo(folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      textBlock =
          """
          ''              @ false | true    @ success
          ''              @ false; true     @ failure
          bash            @ false | true    @ failure
          sh              @ false; true     @ failure
          bash {0}        @ false; true     @ success
          bash -u "{0}"   @ echo $UNSET_ONE @ failure
          /bin/sh -c ". {0}" @ true         @ success
          perl            @ true            @ failure
          no-such {0}     @ true            @ failure
          """)
  void shellsGetGitHubsFlags(String shell, String script, String outcome) throws IOException {
    Run run =
        repo.steps("- run: '" + script + "'\n" + (shell.isEmpty() ? "" : "  shell: " + shell));
    assertThat(ofSteps(run, "outcome")).as(run.err()).containsExactly(outcome);
  }

  @Test
  void powerShellGetsItsScriptWrappedAndIsFoundOnAnAddedPath() throws IOException {
    Run run =
        repo.steps(
            """
            - run: |
                printf '#!/bin/sh\\necho "$1"; f=${2#*\\\\'"'"'}; cat "${f%%?}"' > pwsh
                chmod +x pwsh; pwd >> $GITHUB_PATH
            - {shell: pwsh, run: Write-Host hi}
            """);
    assertThat(printed(run))
        .startsWith("-command", "$ErrorActionPreference = 'stop'", "Write-Host hi")
        .last()
        .asString()
        .contains("exit $LASTEXITCODE");
  }

  @Test
  void stepEnvOutranksExportsWhichOutrankTheJobAndTheWorkflow() throws IOException {
    Run run =
        repo.workflow(
            """
            on: push
            env: {A: workflow, B: workflow, C: workflow, D: workflow, N: 1.10, GITHUB_JOB: mine}
            defaults: {run: {shell: sh, working-directory: nowhere}}
            jobs:
              j:
                runs-on: x
                env: {B: job, C: job, D: job}
                defaults: {run: {working-directory: .}}
                steps:
                  - run: printf 'C=file\\nD=file\\n' >> $GITHUB_ENV; mkdir sub
                  - run: echo $A $B $C $D ${{ env.D }}${{ env.d }} $N $GITHUB_JOB ${PWD##*/} ${0##*.} $GITHUB_ACTION
                    if: env.D == 'step-file'
                    env: {D: 'step-${{ env.D }}'}
                    working-directory: sub
            """);
    assertThat(printed(run))
        .containsExactly("workflow job file step-file step-file 1.1 j sub sh __run_2");
  }

  @Test
  void aFailureSkipsLaterStepsUnlessTheyAskOrItIsAllowed() throws IOException {
    Run run =
        repo.steps(
            """
            - {id: soft, run: exit 3, continue-on-error: true}
            - run: echo ${{ steps.soft.outcome }} ${{ steps.soft.conclusion }} ${{ job.status }}
            - {run: echo no, if: failure()}
            - run: echo x=1 >> $GITHUB_OUTPUT; exit 1
              id: hard
            - {id: plain, run: echo no, if: true}
            - if: failure()
              run: echo ${{ job.status }} ${{ steps.hard.outputs.x }} ${{ steps.plain.outcome }}
            - {run: echo no, if: cancelled()}
            - {run: echo last, if: '!cancelled()'}
            """);
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(printed(run))
        .contains("failure success success", "failure 1 skipped", "last")
        .doesNotContain("no");
  }

  @Test
  void filesTakeValuesOfSeveralLines() throws IOException {
    Run run =
        repo.steps(
            """
            - id: a
              run: |
                printf 'm<<E=F\\none\\n\\n E=F\\nE=F\\n\\nq=a<<b=c\\nnone<<E\\nE' >> $GITHUB_OUTPUT
            - run: echo '${{ toJSON(steps.a.outputs) }}' | cat -A | tr -d ' $\\n'
              shell: bash --posix {0}
            """);
    assertThat(printed(run))
        .containsExactly("{\"m\":\"one\\n\\nE=F\",\"q\":\"a<<b=c\",\"none\":\"\"}");
  }

  @ParameterizedTest
  @CsvSource({
    "'A<<E\\nvalue', no line \"E\"",
    "'A<<E\\nvalueE', no line \"E\"",
    "words, NAME=VALUE",
    "=v, NAME=VALUE",
    "A<<, NAME=VALUE"
  })
  void aMalformedFileFailsItsStep(String content, String message) throws IOException {
    Run run = repo.steps("- run: printf '" + content + "' >> $GITHUB_ENV");
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.json().at("/jobs/0/failure/lines/0").asText()).contains("GITHUB_ENV", message);
  }

  @Test
  void aSummaryOverTheLimitIsLeftOutAndItsStepPasses() throws IOException {
    Run run =
        repo.steps(
            """
            - run: echo '# one' >> $GITHUB_STEP_SUMMARY
            - run: head -c 1048577 /dev/zero >> $GITHUB_STEP_SUMMARY
            - run: echo gone >> $GITHUB_STEP_SUMMARY; rm $GITHUB_STEP_SUMMARY
            - run: printf two > $GITHUB_STEP_SUMMARY
            """);
    assertThat(run.exitCode()).isZero();
    assertThat(run.json().at("/jobs/0/local/summary").asText()).isEqualTo("# one\n\ntwo\n");
    assertThat(run.json().at("/jobs/0/local/annotations/0/message").asText()).contains("1025 KiB");
  }

  @Test
  void commandsAreReadUnlessStopped() throws IOException {
    Run run =
        repo.steps(
            """
            - id: a
              run: |
                echo '::warning file=a%2Cb.c,line=7,title=T%3A::one%0Atwo 100%25'
                echo '::stop-commands::tok'; echo '::error::text'; echo '::tok::'
                echo '  ::SET-OUTPUT name=x::1' >&2; echo '##[set-output name=y;]2'
                echo '::debug::hidden'; echo '::group::G'; echo '::endgroup::'; echo '::other::z'
            - run: echo ${{ steps.a.outputs.x }}${{ steps.a.outputs.y }}
            """);
    assertThat(run.exitCode()).isZero();
    assertThat(run.json().at("/jobs/0/local/annotations/0").toString())
        .isEqualTo(
            "{\"level\":\"warning\",\"message\":\"one\\ntwo 100%\",\"title\":\"T:\",\"file\":\"a,b.c\",\"line\":7}");
    assertThat(run.json().at("/jobs/0/local/annotations")).hasSize(2);
    assertThat(printed(run))
        .contains("::error::text", "▸ G", "::other::z", "12")
        .noneMatch(line -> line.contains("hidden"));
  }

  @Test
  void debugLinesShowWhenAsked() throws IOException {
    assertThat(
            printed(
                repo.steps(
                    "- run: echo ::debug::$RUNNER_DEBUG", "--var", "ACTIONS_STEP_DEBUG=true")))
        .containsExactly("debug: 1");
  }

  @Test
  void setEnvIsDisabledUnlessAllowed() throws IOException {
    Run run =
        repo.steps(
            """
            - {run: 'echo ::set-env name=A::1', continue-on-error: true}
            - {run: 'echo ::set-env name=B::2', env: {ACTIONS_ALLOW_UNSECURE_COMMANDS: true}}
            - run: echo "<$A$B>"
            """);
    assertThat(ofSteps(run, "outcome")).containsExactly("failure", "success", "success");
    assertThat(printed(run)).contains("<2>");
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "markdown", "json", "junit"})
  void secretsAreMaskedInEveryOutput(String format) throws IOException {
    repo.file(
        "secrets",
        "# keys\r\nexport KEY=\"first-line\r\nsecond-line\"\r\nPLAIN=hunter22 # old\r\n");
    Run run =
        repo.jobs(
            """
            j:
              outputs: {leak: 'a${{ secrets.plain }}', fine: ok}
              steps:
                - run: echo "early made-up" >> $GITHUB_STEP_SUMMARY
                  name: first
                - name: Use ${{ secrets.PLAIN }}
                  env: {K: '${{ secrets.KEY }}', P: '${{ secrets.PLAIN }}', ALL: '${{ toJSON(secrets) }}'}
                  run: |
                    echo "::add-mask::made-up%0Aother-half"; echo made-up other-half
                    echo "$K $ALL" | tee -a $GITHUB_STEP_SUMMARY
                    echo "user:$P" | base64; printf 'hunt\\033[1mer22\\n'
                    echo "::error title=$P,file=$P::$P ${{ secrets.FLAG }}"; exit 1
            """,
            "--secret-file", "secrets", "--secret", "FLAG=a=b=flag", "--format", format);
    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out() + run.err())
        .contains("Use ***")
        .doesNotContain(
            "hunter22", "first-line", "second-line", "made-up", "other-half", "b=flag", "dW50ZXIy");
    assertThat(run.out()).contains("the output leak is left out");
  }

  @Test
  void aBadSecretIsNamedByItsPlaceOnly() throws IOException {
    repo.file("secrets", "A=1\nhunter22\n");
    assertThat(repo.steps("- run: 'true'", "--secret-file", "secrets").err())
        .contains("secrets:2")
        .doesNotContain("hunter22");
    assertThat(repo.steps("- run: 'true'", "--secret", "hunter22").err())
        .contains("NAME=VALUE")
        .doesNotContain("hunter22");
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 200})
  void anErrorQuotesNoPartOfASecret(int repeats) throws IOException {
    Run run =
        repo.steps(
            "- run: echo ${{ fromJSON(secrets.S) }}",
            "--secret",
            "S=" + "hunter22".repeat(repeats));
    assertThat(run.out() + run.err()).contains("not JSON").doesNotContain("hunter");
  }

  @Test
  void liveOutputStaysText() throws IOException {
    Run run =
        repo.steps(
            "- run: printf '\\033[31mred\\033]0;title\\007\\r::other::x\\r\\n##[other]y\\tz\\n\\377'");
    assertThat(run.err())
        .contains("[j] red\ufffd]0;title\ufffd\n[j] ::other::x\n[j] ## [other]y z\n[j] \ufffd\n");
  }

  @Test
  void anExpressionThatFailsNamesItsLine() throws IOException {
    Run run = repo.steps("- run: echo ${{ fromJSON('nope') }}\n- {run: echo after, if: always()}");
    assertThat(run.json().at("/jobs/0/failure/lines/0").asText())
        .startsWith(".github/workflows/w.yml:6:")
        .contains("not JSON");
    assertThat(printed(run)).contains("after");
  }

  @Test
  void theCauseComesFromTheStepThatFailedTheJob() throws IOException {
    Run run =
        repo.steps(
            """
            - run: 'echo "Failed to initialize NVML: Driver/library version mismatch"; exit 1'
              continue-on-error: true
            - name: Test
              run: 'echo "RuntimeError: CUDA error: no kernel image is available for execution on the device"; exit 1'
            """);
    assertThat(run.json().at("/jobs/0/cause").asText()).isEqualTo("profile");
    assertThat(run.json().at("/jobs/0/failure/step").asText()).isEqualTo("Test");
  }

  @Test
  void contextsDescribeTheCheckoutAndTheEvent() throws Exception {
    String setUp =
        "git init -qb topic && git -c user.name=a -c user.email=a@example.com commit -qm x --allow-empty && git remote add origin git@example.com:acme/tool.git && git rev-parse HEAD";
    String sha =
        new Subprocess(List.of("sh", "-c", setUp), repo.tree, repo.environment)
            .run("", Duration.ofMinutes(1))
            .out()
            .strip();
    repo.environment.put("GITHUB_ACTION_PATH", "outer");
    Run run =
        repo.workflow(
            """
            name: N
            on: {push: {}, workflow_dispatch: {inputs: {flag: {type: boolean}, pick: {type: choice, options: [a, b]}}}}
            jobs:
              j:
                runs-on: x
                steps:
                  - run: |
                      echo $GITHUB_SHA ${{ github.ref }} $GITHUB_REF_NAME $GITHUB_REPOSITORY $GITHUB_WORKFLOW $CI $GITHUB_ACTION_PATH
                      echo ${{ github.event_name }} ${{ inputs.flag == true }} ${{ github.event.inputs.flag == 'true' }} ${{ inputs.pick }} ${{ vars.V }}
                      grep -c '"flag": "true"' $GITHUB_EVENT_PATH
                      test $PWD = ${{ github.workspace }} -a -d ${{ runner.temp }} -a -d $RUNNER_TOOL_CACHE; echo ${PWD#*/work/}
            """,
            "--input",
            "flag=true",
            "--var",
            "V=v");
    assertThat(printed(run))
        .containsExactly(
            sha + " refs/heads/topic topic acme/tool N true",
            "workflow_dispatch true true a v",
            "1",
            "tool/tool");
  }

  @Test
  void aPayloadGivesThePullRequestsRefs() throws IOException {
    repo.file(
        "event.json",
        "{\"pull_request\": {\"number\": 7, \"base\": {\"ref\": \"main\"}, \"head\": {\"ref\": \"fix\"}}}");
    Run run =
        repo.workflow(
            "on: pull_request\njobs: {j: {runs-on: x, steps: [run: 'echo $GITHUB_REF $GITHUB_HEAD_REF ${{ github.event.pull_request.number }}']}}",
            "--event-file",
            "event.json");
    assertThat(printed(run)).containsExactly("refs/pull/7/merge fix 7");
  }

  @Test
  void aPayloadChoosesItsEventAndGivesItsInputs() throws IOException {
    String workflow =
        """
        on: {push: {}, pull_request: {}, workflow_dispatch: {inputs: {a: {required: true}, b: {default: x}, c: {type: boolean}}}}
        jobs: {j: {runs-on: x, steps: [run: 'echo $GITHUB_EVENT_NAME ${{ inputs.a }} ${{ github.event.inputs.b }} ${{ inputs.c }}']}}
        """;
    repo.file("dispatch.json", "{\"inputs\": {\"a\": \"file\", \"b\": \"file\", \"c\": true}}")
        .file("pull.json", "{\"pull_request\": {}}");
    assertThat(
            printed(repo.workflow(workflow, "--event-file", "dispatch.json", "--input", "B=flag")))
        .containsExactly("workflow_dispatch file flag true");
    assertThat(printed(repo.workflow(workflow, "--event-file", "pull.json")))
        .containsExactly("pull_request");
  }

  @Test
  void aBadPayloadIsNamedWithItsLine() throws IOException {
    repo.file("event.json", "{\n\"a\": 1\n\"b\": 2}");
    Run run = repo.steps("- run: 'true'", "--event-file", "event.json");
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("event.json:3: ");
  }

  @Test
  void aSecretIsMaskedAsAShellTracesItAndToTheEndOfItsBase64() throws IOException {
    Run run =
        repo.steps(
            """
        - run: echo ::add-mask::written-out
        - env: {S: '${{ secrets.S }}'}
          run: 'echo "$S" | base64; set -x; : "$S"'
        """,
            "--secret",
            "S=it's-hunter22");
    assertThat(printed(run)).containsExactly("***", "+ : '***'");
    assertThat(run.out() + run.err()).doesNotContain("written-out");
  }

  @Test
  void nothingInAStepsEnvironmentLeadsBackToTheWorkingTree() throws IOException {
    for (String name : List.of("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "OLDPWD", "PWD")) {
      repo.environment.put(name, repo.tree.toString());
    }
    repo.environment.put("GIT_AUTHOR_NAME", "kept");
    assertThat(printed(repo.steps("- {shell: 'env SCRIPT={0}', run: x}")))
        .contains("GIT_AUTHOR_NAME=kept")
        .noneMatch(line -> line.contains(repo.tree.toString()));
  }

  @Test
  void aWorkflowThatReadsAPayloadIsWarnedOfItsLack() throws IOException {
    String workflow =
        "on: [push, pull_request]\njobs: {j: {runs-on: x, steps: [run: 'echo ${{ github.base_ref }}']}}";
    assertThat(repo.workflow(workflow, "--event", "pull_request").err()).contains("--event-file");
    assertThat(repo.workflow(workflow).err()).doesNotContain("--event-file");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void aSecretFileMayHaveAnyLineEnd(String end) throws IOException {
    repo.file("secrets", String.join(end, "# keys", "A=one-1", "B=two-2"));
    Run run =
        repo.steps(
            "- run: test ${{ secrets.A }}${{ secrets.B }}. = one-1two-2.",
            "--secret-file",
            "secrets");
    assertThat(run.exitCode()).isZero();
  }

  @Test
  void aVariableTooLargeForAProgramIsNamed() throws IOException {
    Run run = repo.steps("- run: printf 'BIG=%08000000d' 0 >> $GITHUB_ENV\n- run: 'true'");
    assertThat(run.json().at("/jobs/0/failure/lines/0").asText())
        .contains("BIG has 8000000 characters");
  }
}
