package dev.runnerprobe.engine;

import static dev.runnerprobe.engine.Repo.conclusions;
import static dev.runnerprobe.engine.Repo.printed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class RunJobsTest {
  private static final String CALLED =
      """
      on:
        workflow_call:
          inputs: {n: {type: number, default: 7}, flag: {type: boolean}, word: {type: string, required: true}}
          secrets: {key: {}}
          outputs: {said: {value: '${{ jobs.in.outputs.said }}'}}
      jobs:
        in:
          runs-on: x
          outputs: {said: '${{ inputs.word }}!'}
          steps:
            - run: echo ${{ inputs.word }} ${{ toJSON(inputs.n) }} ${{ toJSON(inputs.flag) }} ${{ secrets.key != '' }} ${{ secrets.OTHER != '' }} "<$TOP>"
      """;

  private Repo repo;

  @BeforeEach
  void makeTree(@TempDir Path folder) throws IOException {
    repo = new Repo(folder);
  }

  @Test
  void statusFunctionsSeeEveryJobBefore() throws IOException {
    Run run =
        repo.jobs(
            """
            bad: {runs-on: x, steps: [run: exit 1]}
            off: {runs-on: x, if: false, steps: [run: exit 1]}
            next: {runs-on: x, needs: bad, steps: [run: 'true']}
            anyway: {runs-on: x, needs: bad, if: always(), steps: [run: 'true']}
            unless: {runs-on: x, needs: off, if: '!failure()', steps: [run: 'true']}
            onfail: {runs-on: x, needs: off, if: failure(), steps: [run: 'true']}
            far: {runs-on: x, needs: [next, anyway], if: failure(), steps: [run: 'echo ${{ join(needs.*.result) }}']}
            plain: {runs-on: x, needs: anyway, steps: [run: 'true']}
            beyond: {runs-on: x, needs: unless, if: true, steps: [run: 'true']}
            """);
    assertThat(conclusions(run))
        .containsExactlyInAnyOrder(
            "bad=failure",
            "off=skipped",
            "next=skipped",
            "anyway=success",
            "unless=success",
            "onfail=skipped",
            "far=success",
            "plain=skipped",
            "beyond=skipped");
    assertThat(printed(run)).contains("skipped,success");
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void aJobThatMayFailFailsNeitherItsMatrixNorTheRun() throws IOException {
    String jobs =
        """
        m:
          strategy: {max-parallel: 1, matrix: {code: [1, 0]}}
          continue-on-error: ${{ matrix.code == 1 }}
          steps: [run: 'exit ${{ matrix.code }}']
        after: {runs-on: x, needs: m, steps: [run: 'echo ${{ needs.m.result }}']}
        """;
    Run run = repo.jobs(jobs);
    assertThat(conclusions(run)).containsExactly("m (1)=failure", "m (0)=success", "after=success");
    assertThat(printed(run)).contains("success");
    assertThat(run.exitCode()).isZero();
    assertThat(repo.jobs(jobs, "--format", "text").out())
        .startsWith("No job failed, except 1 with continue-on-error");
  }

  @Test
  void aMatrixComesFromAnEarlierOutputAndItsOutputsMerge() throws IOException {
    Run run =
        repo.jobs(
            """
            gate:
              outputs: {list: '${{ steps.s.outputs.list }}'}
              steps: [{id: s, run: 'echo list=[\\"a\\",\\"b\\"] >> $GITHUB_OUTPUT'}]
            m:
              needs: gate
              strategy: {matrix: {k: '${{ fromJSON(needs.gate.outputs.list) }}'}}
              outputs: {a: '${{ steps.s.outputs.a }}', b: '${{ steps.s.outputs.b }}'}
              steps: [{id: s, run: 'echo ${{ matrix.k }}=${{ strategy.job-index }}/${{ strategy.job-total }} >> $GITHUB_OUTPUT'}]
            end: {runs-on: x, needs: m, steps: [run: 'echo ${{ needs.m.outputs.a }} ${{ needs.m.outputs.b }}']}
            broken: {runs-on: x, needs: gate, strategy: {matrix: '${{ fromJSON(needs.gate.outputs.none) }}'}, steps: [run: 'true']}
            """);
    assertThat(conclusions(run))
        .containsExactly(
            "gate=success", "m (a)=success", "m (b)=success", "broken=failure", "end=success");
    assertThat(printed(run))
        .contains("0/2 1/2")
        .anyMatch(line -> line.contains("fromJSON() was given empty text"));
  }

  @Test
  void failFastCancelsRunningAndWaitingLegs() throws IOException {
    Run run =
        repo.jobs(
            """
            m:
              strategy: {max-parallel: 2, matrix: {k: [fails, sleeps, waits]}}
              steps:
                - if: matrix.k == 'fails'
                  run: until [ -e $OUT/sleeps ]; do sleep 0.02; done; exit 1
                - run: touch $OUT/${{ matrix.k }}; sleep 600
                - {if: cancelled(), run: 'echo ${{ matrix.k }} ${{ job.status }}'}
            after: {runs-on: x, needs: m, if: '!cancelled()', steps: [run: 'echo ${{ needs.m.result }}']}
            """);
    assertThat(conclusions(run))
        .containsExactly(
            "m (fails)=failure", "m (sleeps)=cancelled", "m (waits)=cancelled", "after=success");
    assertThat(printed(run)).contains("sleeps cancelled", "failure");
    assertThat(repo.out.resolve("waits")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({"1, 9", "9, 1"})
  void eitherBoundKeepsLegsApart(String parallel, int maxParallel) throws IOException {
    String job =
        "m:\n  strategy: {fail-fast: false, max-parallel: %d, matrix: {k: [1, 2, 3]}}\n  steps: [run: 'mkdir $OUT/lock; sleep 0.05; rmdir $OUT/lock; test ${{ matrix.k }} != 1']";
    assertThat(conclusions(repo.jobs(job.formatted(maxParallel), "--parallel", parallel)))
        .containsExactly("m (1)=failure", "m (2)=success", "m (3)=success");
  }

  @Test
  void jobsRunTogetherEachInAFreshWorkspaceThatIsRemoved() throws IOException {
    Run run =
        repo.jobs(
            """
            m:
              strategy: {matrix: {k: [1, 2]}}
              timeout-minutes: 1
              steps:
                - run: |
                    test -z "$(ls -A)"; mkdir -p ro/in; ln -s $OUT link; touch $'ro/\\377'; chmod -R a-w ro
                    touch $OUT/${{ matrix.k }}; until [ -e $OUT/1 -a -e $OUT/2 ]; do sleep 0.02; done; pwd
            """);
    assertThat(printed(run))
        .hasSize(2)
        .doesNotHaveDuplicates()
        .allMatch(path -> path.startsWith(repo.temp + "/"));
    assertThat(repo.temp).isEmptyDirectory();
    assertThat(repo.out.resolve("1")).exists();
  }

  @Test
  void aChosenJobRunsWithWhatItNeedsAndNothingElseIsJudged() throws IOException {
    String jobs =
        """
        a: {runs-on: x, steps: [run: 'true']}
        b: {runs-on: x, needs: A, steps: [run: 'true']}
        c: {runs-on: x, steps: [uses: some/thing@v1]}
        """;
    assertThat(conclusions(repo.jobs(jobs, "--job", "b")))
        .containsExactly("a=success", "b=success");
    assertThat(repo.jobs(jobs, "--job", "d").exitCode()).isEqualTo(2);
  }

  @Test
  void calledWorkflowsTakeTypedInputsAndOnlyTheSecretsPassed() throws IOException {
    repo.file(".github/workflows/called.yml", CALLED)
        .file(
            ".github/workflows/middle.yml",
            """
            on: {workflow_call: {outputs: {said: {value: '${{ jobs.deep.outputs.said }}'}}}}
            jobs: {deep: {uses: ./.github/workflows/called.yml, with: {word: deep}, secrets: inherit}}
            """);
    Run run =
        repo.workflow(
            """
            on: push
            env: {TOP: top}
            jobs:
              m:
                strategy: {matrix: {w: [a, b]}}
                uses: ./.github/workflows/called.yml
                with: {word: '${{ matrix.w }}', flag: true, n: 2}
                secrets: {key: '${{ secrets.OTHER }}'}
              mid: {uses: ./.github/workflows/middle.yml, secrets: inherit}
              end: {runs-on: x, needs: [m, mid], steps: [run: 'echo ${{ needs.m.outputs.said }} ${{ needs.mid.outputs.said }}']}
            """,
            "--secret",
            "OTHER=hunter22");
    assertThat(conclusions(run))
        .containsExactly(
            "m (a) / in=success", "m (b) / in=success", "mid / deep / in=success", "end=success");
    assertThat(run.json().at("/jobs/2/id").asText()).isEqualTo("mid/deep/in");
    assertThat(printed(run))
        .containsExactlyInAnyOrder(
            "a 2 true true false <>",
            "b 2 true true false <>",
            "deep 7 false false true <>",
            "b! deep!");
  }

  @Test
  void aCallWithAWrongInputOrSecretDoesNotRun() throws IOException {
    repo.file(".github/workflows/called.yml", CALLED);
    Run typed =
        repo.jobs(
            "c: {uses: ./.github/workflows/called.yml, with: {word: w, n: '${{ github.event_name }}'}}");
    assertThat(typed.json().at("/jobs/0/failure/lines/0").asText()).contains("must be a number");
    Run secret =
        repo.jobs("c: {uses: ./.github/workflows/called.yml, with: {word: w}, secrets: {kye: x}}");
    assertThat(secret.exitCode()).isEqualTo(2);
    assertThat(secret.err()).contains("declares no secret \"kye\"");
  }

  @Test
  void aRequiredInputIsAskedFor() throws IOException {
    Run run = repo.workflow(CALLED);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("--input word=VALUE");
  }

  @Test
  void aSummaryStaysTextInMarkdown() throws IOException {
    Run run =
        repo.steps(
            "- run: printf '```\\n@team <img>\\n' > $GITHUB_STEP_SUMMARY", "--format", "markdown");
    assertThat(run.out()).contains("\n````markdown\n```\n@team <img>\n````\n");
  }

  @Test
  void aRunOfSkippedJobsSaysThatNoneRanAndWhy() throws IOException {
    Run run =
        repo.jobs(
            "a:\n  if: false\n  steps: [run: 'true']\nb:\n  needs: a\n  steps: [run: 'true']\nc:\n  needs: b\n  if: failure()\n  steps: [run: 'true']",
            "--format",
            "text");
    assertThat(run.out()).startsWith("No job ran");
    assertThat(run.err().lines())
        .containsExactly(
            "[a] ■ skipped: its \"if\" is false",
            "[b] ■ skipped: an earlier job did not succeed",
            "[c] ■ skipped: its \"if\" is false");
  }

  @Test
  void aRunsOnThatGitHubWouldRefuseGivesAWarning() throws IOException {
    Run run =
        repo.jobs(
            """
        broken: {runs-on: '${{ fromJSON(vars.NONE) }}', steps: [run: 'true']}
        empty: {runs-on: '${{ matrix.typo }}', steps: [run: 'true']}
        group: {runs-on: {group: gpus}, steps: [run: 'true']}
        """);
    assertThat(run.json().get("jobs"))
        .extracting(job -> job.at("/local/annotations").toString().contains("would not start"))
        .containsExactly(true, true, false);
  }

  @Test
  void theHeadlineCountsAllowedFailuresApart() throws IOException {
    Run run =
        repo.jobs(
            "a:\n  steps: [run: exit 1]\nb:\n  continue-on-error: true\n  steps: [run: exit 1]",
            "--format",
            "text");
    assertThat(run.out())
        .startsWith("1 of 2 jobs failed: cause unknown; 1 more with continue-on-error");
  }
}
