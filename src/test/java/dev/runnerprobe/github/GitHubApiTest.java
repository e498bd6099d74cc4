package dev.runnerprobe.github;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.runnerprobe.app.NoAnswerException;
import dev.runnerprobe.testing.forge.FakeForge;
import dev.runnerprobe.testing.forge.FakeForge.Kind;
import dev.runnerprobe.testing.forge.ForgeFixture;
import dev.runnerprobe.testing.forge.Replies;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the library github-api would do by itself, and must not do over our client. */
@Tag("slow")
class GitHubApiTest extends ForgeFixture {
  private static final String COMMENTS = "GET ~/issues/42/comments";

  private String post() {
    return context().forge().comment(42, "key", "text");
  }

  @ParameterizedTest
  @EnumSource(names = {"GITHUB", "GITEA"})
  void anUpdateReadsNoRepositoryIssueOrAuthor(Kind kind) {
    start(kind);
    server.issues().add(42, "gitea-actions", "Started");
    post();
    int before = server.exchanges().size();
    post();
    assertThat(server.exchanges().subList(before, server.exchanges().size()))
        .extracting(each -> each.method() + " " + each.path().replaceAll("\\d+", "N"))
        .containsExactly(
            "GET /repos/acme/kernels/issues/N/comments",
            "GET /user",
            "PATCH /repos/acme/kernels/issues/comments/N");
  }

  @Test
  void aCommentOfADeletedAccountIsRead() {
    start(Kind.GITHUB);
    server.answer(COMMENTS, 1, Replies.text(200, "[{\"id\": 1, \"user\": null, \"body\": null}]"));
    assertThat(post()).isEqualTo(server.issues().comments(42).get(0).url());
  }

  @Test
  void aLinkToTheNextPageCannotLeadToAnotherServer() {
    start(Kind.GITHUB);
    try (FakeForge other = new FakeForge(Kind.GITEA, time)) {
      server.answer(
          COMMENTS,
          1,
          Replies.text(200, "[]")
              .withHeader("Link", "<" + other.apiUrl() + "/x?page=2>; rel=\"next\""));
      post();
      assertThat(other.exchanges()).isEmpty();
    }
    assertThat(server.exchanges(COMMENTS).get(1).query()).containsEntry("page", "2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"<html>Sign in</html>", "", "null", "{}", "[1]", "[null]"})
  void aReplyThatIsNotAListOfCommentsIsNamed(String body) {
    start(Kind.GITHUB);
    server.answer(COMMENTS, FakeForge.ALWAYS, Replies.text(200, body));
    assertThatThrownBy(this::post)
        .isInstanceOf(NoAnswerException.class)
        .hasMessageContaining("is not what the API describes");
    assertThat(server.exchanges("POST .*")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {500, 502, 503})
  void aCommentThatArrivedIsNotSentAgainWhateverTheReply(int status) {
    start(Kind.GITHUB);
    server.actButAnswer(
        "POST .*/comments", Replies.error(status, "Failed").withHeader("Retry-After", "0"));
    post();
    assertThat(server.exchanges("POST .*")).hasSize(1);
  }

  @Test
  void anInterruptIsNotTakenForABadReply() {
    start(Kind.GITHUB);
    server.answer(COMMENTS, FakeForge.ALWAYS, Replies.error(502, "Bad Gateway"));
    time.interruptAt(seconds(1));
    assertThatThrownBy(this::post).hasMessage("interrupted");
    assertThat(Thread.interrupted()).isTrue();
  }
}
