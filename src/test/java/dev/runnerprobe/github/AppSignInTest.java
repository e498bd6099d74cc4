package dev.runnerprobe.github;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.FakeTime;
import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.Step;
import dev.runnerprobe.testing.forge.Exchange;
import dev.runnerprobe.testing.forge.FakeApp;
import dev.runnerprobe.testing.forge.FakeForge;
import dev.runnerprobe.testing.forge.FakeForge.Kind;
import dev.runnerprobe.testing.forge.FakeIssues;
import dev.runnerprobe.testing.forge.Replies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code --app-id} and {@code --app-key}, on a clock that the test owns. */
@Tag("slow")
class AppSignInTest {
  @TempDir Path folder;
  private final FakeTime time = new FakeTime();
  @AutoClose private FakeForge forge = new FakeForge(Kind.GITHUB, time);
  private final Map<String, String> environment = new HashMap<>(forge.environment());

  @BeforeEach
  void saveKey() throws IOException {
    Files.writeString(folder.resolve("app.pem"), FakeApp.pem(FakeApp.KEY));
    Files.writeString(folder.resolve("a.log"), ProbeLog.h100().toString());
  }

  private Run run(String words) {
    Run run = Run.at(time, folder, environment, words.split(" "));
    assertThat(run.out() + run.err()).doesNotContain("installation-", "eyJ", "MII");
    return run;
  }

  private Run comment() {
    return run("analyze a.log --comment 7 --app-id 4242 --app-key app.pem");
  }

  @Test
  void theAppIsUsedInPlaceOfATokenAndKeepsItsOwnComment() {
    forge.issues().add(7, "maintainer", "Looks good");
    assertThat(comment().exitCode()).isZero();
    assertThat(comment().exitCode()).isZero();
    assertThat(forge.issues().comments(7))
        .extracting(FakeIssues.Note::author)
        .containsExactly("maintainer", FakeApp.LOGIN);
    assertThat(forge.exchanges("POST ~/issues/7/comments")).hasSize(1);
    assertThat(forge.exchanges().toString()).doesNotContain(FakeForge.TOKEN);
    assertThat(forge.exchanges("POST .*/access_tokens"))
        .extracting(Exchange::body)
        .containsOnly("{\"repositories\":[\"kernels\"]}");
  }

  @Test
  void aRunOfThreeHoursRenewsItsTokenBeforeEachExpiry() {
    forge
        .actions()
        .runner("gpu-01", "h100")
        .takes(Duration.ofSeconds(2), Duration.ofHours(3))
        .prints(ProbeLog.h100().toString());
    Run run =
        run("dispatch --runner h100 --timeout 4h --comment 7 --app-id 4242 --app-key app.pem");
    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(forge.app().tokens()).hasSize(4);
    assertThat(forge.exchanges()).noneMatch(each -> each.status() == 401);
    assertThat(forge.exchanges("POST .*/dispatches")).hasSize(1);
    assertThat(forge.issues().comments(7)).hasSize(1);
  }

  @Test
  void aTokenThatExpiresDuringARateLimitIsRenewed() {
    forge.answer(
        "POST .*/dispatches", 1, Replies.error(429, "Slow down").withHeader("Retry-After", "3700"));
    forge.actions().runner("gpu-01", "h100").prints(ProbeLog.h100().toString());
    Run run =
        run(
            "dispatch --runner h100 --timeout 2h --queue-timeout 2h --app-id 4242 --app-key app.pem");
    assertThat(run.exitCode()).as(run.out()).isZero();
    assertThat(forge.app().tokens()).hasSize(2);
  }

  @Test
  void theDashboardIsFoundAgainWithNoQuestionAboutTheUser() {
    forge.actions().runner("gpu-01", "h100").prints(ProbeLog.h100().toString());
    for (int night = 0; night < 2; night++) {
      assertThat(run("fleet --runner h100 --dashboard --app-id 4242 --app-key app.pem").exitCode())
          .isZero();
    }
    assertThat(forge.issues().tickets())
        .extracting(FakeIssues.Ticket::author)
        .containsExactly(FakeApp.LOGIN);
    assertThat(forge.exchanges("GET /user|POST /graphql")).isEmpty();
  }

  static Stream<String> keysAsPeopleSaveThem() {
    String pem = FakeApp.pem(FakeApp.KEY);
    return Stream.of(
        FakeApp.pem("PRIVATE KEY", FakeApp.KEY.getPrivate().getEncoded()),
        "\ufeff" + pem.replace("\n", "\r\n"),
        pem.replace("\n", "\\n"),
        pem.replace('\n', ' '));
  }

  @ParameterizedTest
  @MethodSource("keysAsPeopleSaveThem")
  void aKeyIsReadInEachUsualForm(String key) throws IOException {
    Files.writeString(folder.resolve("app.pem"), key);
    assertThat(comment().exitCode()).isZero();
    assertThat(forge.issues().comments(7)).hasSize(1);
  }

  @Test
  void anotherAppsKeyIsNamed() throws IOException {
    Files.writeString(folder.resolve("app.pem"), FakeApp.pem(FakeApp.newKey()));
    Run run = comment();
    assertThat(run.exitCode()).isEqualTo(3);
    assertThat(run.err()).contains("rejects the sign-in of the GitHub App 4242", "--app-key");
    assertThat(run.out()).contains("Use ");
  }

  @Test
  void anAppThatIsNotInstalledIsNamed() {
    forge.answer("GET ~/installation", FakeForge.ALWAYS, Replies.error(404, "Not Found"));
    Run run = run("dispatch --runner h100 --format json --app-id 4242 --app-key app.pem");
    assertThat(run.findings()).containsExactly("error app-not-installed");
    assertThat(run.exitCode()).isEqualTo(3);
  }

  @Test
  void aMissingPermissionIsTheAppsToGet() {
    forge.answer(
        "POST ~/issues/7/comments",
        1,
        Replies.error(403, "Resource not accessible by integration"));
    assertThat(comment().err())
        .contains("Give the GitHub App 4242 the permission issues: write")
        .doesNotContain("classic");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--app-id 4242 | --app-id needs --app-key",
        "--app-key app.pem | --app-key needs --app-id",
        "--app-id 4242 --app-key none.pem | cannot read none.pem",
        "--app-id 4242 --app-key a.log | a.log is not a GitHub App's private key",
        "--app-id 4242 --app-key app.pem --save app.pem | app.pem"
      })
  void badFlagsAreRefusedBeforeAnyRequest(String flags, String message) {
    Run run = run("dispatch --runner h100 " + flags);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(message);
    assertThat(forge.exchanges()).isEmpty();
    assertThat(folder.resolve("app.pem")).hasContent(FakeApp.pem(FakeApp.KEY));
  }

  @Test
  void giteaIsSentNothing() {
    forge.close();
    forge = new FakeForge(Kind.GITEA, time);
    environment.putAll(forge.environment());
    assertThat(comment().err()).contains("Gitea has no GitHub Apps");
    assertThat(forge.exchanges()).isEmpty();
  }

  @Test
  void theActionTakesTheKeyItselfAndKeepsItFromSteps() throws IOException {
    Step step =
        new Step(folder)
            .on(forge)
            .with("app-id", FakeApp.ID)
            .with("app-key", FakeApp.pem(FakeApp.KEY));
    step.environment.put("PATH", System.getenv("PATH"));
    Files.writeString(
        step.workspace.resolve("case.yml"),
        """
        id: TC-1
        name: Environment
        suite: build
        steps:
          - name: Save
            command: env > seen.txt
        """);
    Run run =
        Run.at(
            time,
            step.workspace,
            step.with("command", "check")
                .with("paths", "case.yml")
                .with("comment", "7")
                .environment,
            "action");
    assertThat(forge.issues().comments(7))
        .as(run.err())
        .extracting(FakeIssues.Note::author)
        .containsExactly(FakeApp.LOGIN);
    assertThat(step.workspace.resolve("seen.txt"))
        .content()
        .contains("INPUT_COMMAND")
        .doesNotContain("PRIVATE KEY");
  }
}
