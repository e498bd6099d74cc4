package dev.runnerprobe.engine;

import static dev.runnerprobe.engine.Repo.conclusions;
import static dev.runnerprobe.engine.Repo.printed;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Actions and workflows of other repositories. */
@Tag("slow")
class RunRemoteTest {
  private static final String CALLED =
      """
      on:
        workflow_call:
          inputs: {gpu: {type: string, required: true}, fast: {type: boolean}}
          secrets: {KEY: {required: true}}
      jobs:
        outer: {uses: ./.github/workflows/inner.yml, with: {gpu: '${{ inputs.gpu }}'}}
      """;
  private static final String CALL = "call: {uses: acme/ci/.github/workflows/test.yml@v1, %s}";

  private Repo repo;
  private ActionForge forge;

  @BeforeEach
  void makeTree(@TempDir Path folder) throws IOException {
    repo = new Repo(folder);
    forge = new ActionForge(Files.createDirectory(folder.resolve("forge")));
  }

  private String publishWorkflows() throws Exception {
    return forge.publish(
        "acme/ci",
        ".github/workflows/test.yml",
        CALLED,
        ".github/workflows/inner.yml",
        """
        on: {workflow_call: {inputs: {gpu: {type: string}}}}
        jobs:
          test: {runs-on: x, steps: [run: 'echo on ${{ inputs.gpu }} [$GH_TOKEN]', uses: $/greet]}
          other: {runs-on: x, steps: [run: echo other]}
        """,
        "greet/action.yml",
        "runs: {using: composite, steps: [{shell: sh, run: echo greeted}]}");
  }

  @Test
  void aTagABranchAndACommitEachGiveTheirOwnFilesAndTheReportNamesTheCommit() throws Exception {
    String first = forge.publishScript("acme/a", "echo first");
    String second = forge.publishScript("acme/a", "echo second");
    String third =
        forge.git(
            "acme/a",
            "sed -i s/second/third/ action.yml; git commit -qam x; git branch v1; git rev-parse HEAD");
    Run run =
        repo.steps(
            "- uses: acme/a@v1\n- uses: acme/a@main\n- uses: acme/a@" + first, forge.flags());
    assertThat(printed(run)).containsSubsequence("second", "third", "first");
    assertThat(run.json().at("/jobs/0/local/fetched").findValuesAsText("commit"))
        .containsExactly(second, third, first);
    for (String format : List.of("text", "markdown", "junit")) {
      assertThat(repo.steps("- uses: acme/a@v1", forge.flags("--format", format)).out())
          .contains(second);
    }
  }

  @Test
  void aMovedTagIsFollowedUnlessFetchingIsOffOrTheSiteIsGone() throws Exception {
    String step = "- uses: acme/a@v1";
    String[] offline = {"--no-fetch", "--actions-url", "file://" + forge.folder()};
    forge.publishScript("acme/a", "echo old");
    assertThat(repo.steps(step, offline).err()).contains("acme/a@v1 is not in the cache");
    assertThat(repo.steps(step, forge.flags()).err()).contains("Fetching acme/a@v1");
    assertThat(repo.steps(step, forge.flags()).err()).doesNotContain("Fetching");
    forge.publishScript("acme/a", "echo new");
    assertThat(printed(repo.steps(step, offline))).contains("old");
    assertThat(printed(repo.steps(step, forge.flags()))).contains("new");
    Files.move(forge.folder().resolve("acme"), forge.folder().resolve("gone"));
    assertThat(repo.steps(step, forge.flags()).err()).contains("] new", "is taken from the cache");
  }

  @Test
  void whatAnActionWritesToItsFolderReachesNoOtherJobOrRun() throws Exception {
    forge.publishScript("acme/a", "cd $GITHUB_ACTION_PATH; echo has $(ls); touch mark");
    String jobs =
        "a: {runs-on: x, steps: [uses: acme/a@v1]}\nb: {runs-on: x, needs: a, steps: [uses: acme/a@v1]}";
    for (int run = 0; run < 2; run++) {
      assertThat(printed(repo.jobs(jobs, forge.flags())))
          .filteredOn(line -> line.startsWith("has"))
          .containsExactly("has action.yml", "has action.yml");
    }
  }

  @Test
  void allThatCannotBeFetchedIsSaidBeforeAnythingRuns() throws Exception {
    forge.publish(
        "acme/a",
        "action.yml",
        "runs: {using: composite, steps: [uses: acme/deep@v1]}",
        "bad/action.yml",
        "runs: {using: perl}");
    Run run =
        repo.steps(
            """
            - run: touch $OUT/ran
            - uses: acme/a@v1
            - uses: acme/a@v2
            - uses: acme/a@abc1234
            - uses: acme/a@%s
            - uses: acme/a/none@v1
            - uses: acme/a/bad@v1
            """
                .formatted("1".repeat(40)),
            forge.flags());
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err())
        .contains(
            "acme/deep cannot be read",
            "no tag or branch \"v2\"",
            "a commit needs its full id",
            "has no commit 1111",
            "acme/a/none@v1: it has no action.yml",
            "not \"perl\"");
    assertThat(repo.out).isEmptyDirectory();
  }

  @Test
  void whatAKnownConditionRulesOutIsNeitherFetchedNorRefused() throws Exception {
    forge.publish(
        "acme/a",
        "action.yml",
        "inputs: {mac: {default: 'false'}}\nruns: {using: composite, steps: [{uses: no/inner@v1, if: inputs.mac == 'true'}]}");
    Run run =
        repo.jobs(
            """
            fork: {runs-on: x, if: github.repository_owner == 'upstream', container: x, steps: [uses: no/fork@v1]}
            after: {needs: fork, uses: no/call/.github/workflows/w.yml@v1}
            guarded: {needs: fork, if: "always() && needs.fork.result == 'success'", uses: no/guarded/.github/workflows/w.yml@v1}
            unchosen: {uses: no/other/.github/workflows/w.yml@v1}
            j:
              needs: [after, guarded]
              if: always()
              strategy: {matrix: {os: [linux, mac]}}
              steps:
                - {uses: no/leg@v1, if: matrix.os == 'mac'}
                - {uses: no/windows@v1, if: runner.os == 'Windows' && steps.a.outputs.b}
                - {uses: no/variable@v1, if: vars.DEPLOY}
                - uses: acme/a@v1
            """,
            forge.flags("--job", "j", "--matrix", "os=linux"));
    assertThat(conclusions(run))
        .containsExactly("fork=skipped", "after=skipped", "guarded=skipped", "j (linux)=success");
    assertThat(repo.steps("- {uses: no/maybe@v1, if: env.A || failure()}", forge.flags()).err())
        .contains("nothing was run", "no/maybe");
  }

  @Test
  void aCalledWorkflowFindsItsOwnRepositorysFilesAndNotTheUsersToken() throws Exception {
    String commit = publishWorkflows();
    repo.environment.put("GH_TOKEN", "the-users-token");
    Run run =
        repo.jobs(
            CALL.formatted("with: {gpu: h100}, secrets: inherit"),
            forge.flags("--job", "call/outer/test"));
    assertThat(conclusions(run)).containsExactly("call / outer / test=success");
    assertThat(printed(run)).contains("on h100 []", "greeted");
    assertThat(run.json().at("/jobs/0/local/fetched").findValuesAsText("commit"))
        .containsExactly(commit, commit, commit);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          secrets: inherit | requires the input "gpu"
          with: {gpu: a, gpus: b}, secrets: inherit | declares no input "gpus"
          with: {gpu: a, fast: maybe}, secrets: inherit | the input fast cannot be "maybe"
          with: {gpu: a} | requires the secret "KEY"
          with: {gpu: a}, secrets: {KEY: a, KEYS: b} | declares no secret "KEYS"
          """)
  void aPlanRefusesTheCallsThatARunDoes(String keys, String message) throws Exception {
    publishWorkflows();
    repo.file(
        "called.yml", CALLED.replaceFirst("outer: .*", "j: {runs-on: x, steps: [run: echo]}"));
    for (String call : List.of(CALL, "call: {uses: ./called.yml, %s}")) {
      for (Run each :
          List.of(repo.jobs(call.formatted(keys), forge.flags()), repo.plan(forge.flags()))) {
        assertThat(each.exitCode()).isEqualTo(2);
        assertThat(each.err()).contains("w.yml:3:", message);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "steps: [uses: actions/checkout], runs-on: x",
        "steps: [uses: checkout@v4], runs-on: x",
        "steps: [uses: 'a/b@'], runs-on: x",
        "steps: [uses: a/b/../../c@v1], runs-on: x",
        "steps: [uses: a/b@--upload-pack=x], runs-on: x",
        "steps: [uses: 'docker://'], runs-on: x",
        "steps: [uses: 'a/b@${{ env.V }}'], runs-on: x",
        "uses: acme/ci@v1",
        "uses: acme/ci/.github/workflows/w.yml",
        "uses: ./.github/workflows/w.yml@main"
      })
  void aPlanRefusesAMalformedUsesAsARunDoes(String keys) throws IOException {
    for (Run each : List.of(repo.jobs("j: {" + keys + "}"), repo.plan())) {
      assertThat(each.exitCode()).isEqualTo(2);
      assertThat(each.err()).contains("w.yml:3:", "\" names no ");
    }
  }

  @Test
  void anActionHasTheUsersTokenOnlyAsASecret() throws Exception {
    Programs.require("node");
    forge.publish(
        "acme/js",
        "action.yml",
        "inputs: {token: {default: '${{ github.token }}'}}\nruns: {using: node16, main: m.js}",
        "m.js",
        """
        const names = Object.keys(process.env).filter(name => process.env[name].includes('users-token'));
        console.log(`token in [${names}]`);
        if (!process.env.INPUT_TOKEN) throw new Error('Input required and not supplied: token');
        """);
    Stream.of("GITHUB_TOKEN", "GH_TOKEN", "GITEA_TOKEN", "GH_ENTERPRISE_TOKEN")
        .forEach(name -> repo.environment.put(name, "the-users-token"));
    Run without = repo.steps("- uses: acme/js@v1", forge.flags());
    assertThat(printed(without)).contains("token in []");
    assertThat(without.json().at("/jobs/0/failure/fix").asText()).contains("--secret GITHUB_TOKEN");
    assertThat(printed(repo.steps("- uses: acme/js@v1", forge.flags("--secret", "GITHUB_TOKEN"))))
        .contains("token in [INPUT_TOKEN]");
  }

  @Test
  void aMissingOrOldNodeIsSaidBeforeAnythingRuns(@TempDir Path tools) throws Exception {
    forge.publish("acme/js", "action.yml", "runs: {using: node24, main: m.js}", "m.js", "");
    Programs.lend(tools, "git", "bash");
    repo.environment.put("PATH", tools.toString());
    String steps = "- run: echo > $OUT/ran\n- uses: acme/js@v1";
    assertThat(repo.steps(steps, forge.flags()).err())
        .contains("needs Node 24 or later, and your PATH has no node");
    FakeMachine.tool(tools, "node", "echo v18.19.0");
    assertThat(repo.steps(steps, forge.flags()).err()).contains("your PATH has only Node 18");
    assertThat(repo.out).isEmptyDirectory();
  }

  @Test
  void aDryRunListsWhatWouldHappenAndDoesNoneOfIt(@TempDir Path tools) throws Exception {
    String commit =
        forge.publish(
            "acme/a", "action.yml", "runs: {using: composite, steps: [uses: 'docker://lint:1']}");
    FakeMachine.tool(tools, "docker", "echo \"$@\" >> \"$OUT/docker\"");
    repo.environment.put("PATH", tools + ":" + System.getenv("PATH"));
    String jobs =
        """
        j:
          container: cuda:13
          services: {db: postgres}
          steps:
            - {name: Touch, run: touch $OUT/ran}
            - {uses: actions/checkout@v4, with: {repository: acme/data, ref: main}}
            - uses: acme/a@v1
            - {run: never, if: false}
        """;
    Run cold = repo.jobs(jobs, forge.flags("--dry-run", "--format", "text"));
    assertThat(cold.exitCode()).isZero();
    assertThat(cold.out().lines().skip(4).map(String::strip))
        .containsExactly(
            "fetch acme/data@main",
            "fetch acme/a@v1",
            "start the container cuda:13",
            "start the service db (postgres)",
            "step  Touch",
            "step  Run actions/checkout@v4",
            "step  Run acme/a@v1");
    assertThat(Path.of(repo.environment.get("HOME"))).doesNotExist();
    assertThat(
            repo.steps(
                    "- {run: x, background: true}\n- uses: acme/a@v1",
                    forge.flags("--skip-action", "docker://lint:1"))
                .exitCode())
        .isEqualTo(2);
    JsonNode warm =
        repo.jobs(jobs, forge.flags("--dry-run", "--no-container"))
            .json()
            .at("/jobs/0/plan/dry_run");
    assertThat(warm.at("/fetches/1/commit").asText()).isEqualTo(commit);
    assertThat(warm.get("starts").toString()).isEqualTo("[\"the image lint:1\"]");
    assertThat(warm.get("without_containers")).hasSize(2);
    assertThat(repo.out).isEmptyDirectory();
    assertThat(repo.temp).isEmptyDirectory();
  }

  @Test
  void aDryRunSaysWhichFlagsARealRunWouldNeed() throws IOException {
    Run run =
        repo.workflow(
            "on: {workflow_dispatch: {inputs: {gpu: {required: true}}}}\njobs: {j: {runs-on: x, if: inputs.gpu, steps: [uses: acme/a@v1]}}",
            "--dry-run",
            "--no-fetch",
            "--fail-on",
            "warning");
    assertThat(run.json().get("findings").toString())
        .contains("--input gpu=VALUE", "the cache lacks acme/a@v1");
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void theContextNamesTheForgeOfTheRemoteSoThatItsTokenGoesNowhereElse() throws Exception {
    new ActionForge(repo.tree)
        .git(
            ".",
            "git init -q; git remote add origin http://me:word@127.0.0.1:1/code/acme/kernels.git");
    repo.environment.put("GITEA_TOKEN", "the-users-token");
    assertThat(printed(repo.steps("- run: echo $GITHUB_SERVER_URL $GITHUB_API_URL")))
        .contains("http://127.0.0.1:1/code http://127.0.0.1:1/code/api/v1");
    assertThat(repo.steps("- uses: acme/a@v1", "--fetch").err())
        .contains("http://127.0.0.1:1/code/acme/a cannot be read");
    assertThat(repo.steps("- run: echo", "--actions-url", "http://me:word@127.0.0.1:1").err())
        .contains("with no login")
        .doesNotContain("word");
  }
}
