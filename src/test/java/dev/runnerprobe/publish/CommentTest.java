package dev.runnerprobe.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.runnerprobe.app.NoAnswerException;
import dev.runnerprobe.testing.forge.FakeForge;
import dev.runnerprobe.testing.forge.FakeForge.Kind;
import dev.runnerprobe.testing.forge.FakeIssues;
import dev.runnerprobe.testing.forge.FakeIssues.Note;
import dev.runnerprobe.testing.forge.ForgeFixture;
import dev.runnerprobe.testing.forge.Replies;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class CommentTest extends ForgeFixture {
  private static final String CREATE = "POST .*/comments";

  private String post(String markdown) {
    return context().forge().comment(42, "dispatch h100", markdown);
  }

  private List<Note> comments() {
    return server.issues().comments(42);
  }

  /** The body of a comment with our marker, learned on another issue. */
  private String marked() {
    context().forge().comment(1, "dispatch h100", "old");
    return server.issues().comments(1).get(0).body();
  }

  @ParameterizedTest
  @CsvSource({"GITHUB, maintainer", "GITHUB, github-actions[bot]", "GITEA, maintainer"})
  void aSecondReportEditsTheFirstPastTheFirstPage(Kind kind, String user) {
    start(kind);
    server.actAs(user);
    IntStream.range(0, 101).forEach(each -> server.issues().add(42, "other", "+1"));
    String url = post("first");
    assertThat(post("second")).isEqualTo(url).isEqualTo(comments().get(101).url());
    assertThat(comments().get(101).body()).endsWith("\nsecond");
    assertThat(server.exchanges(CREATE)).hasSize(1);
  }

  @Test
  void eachKeyHasItsOwnComment() {
    start(Kind.GITHUB);
    assertThat(context().forge().comment(42, "dispatch h100 -->", "other"))
        .isNotEqualTo(post("ours"));
    assertThat(comments())
        .hasSize(2)
        .allSatisfy(each -> assertThat(each.body()).containsOnlyOnce("-->"));
  }

  @ParameterizedTest
  @CsvSource({
    "maintainer, other",
    "maintainer, github-actions[bot]",
    "github-actions[bot], other",
    "github-actions[bot], other[bot]",
    "github-actions[bot], gitea-actions"
  })
  void someoneElsesCommentWithOurMarkerIsLeftAlone(String user, String author) {
    start(Kind.GITHUB);
    server.actAs(user);
    Note theirs = server.issues().add(42, author, marked());
    post("first");
    post("second");
    assertThat(comments()).hasSize(2).startsWith(theirs);
    assertThat(comments().get(1).body()).endsWith("second");
  }

  @Test
  void ourOwnReplyThatQuotesTheCommentIsLeftAlone() {
    start(Kind.GITHUB);
    Note quote = server.issues().add(42, server.login(), "> " + marked());
    post("first");
    assertThat(comments()).hasSize(2).startsWith(quote);
  }

  @Test
  void anAppThatCannotAskItsNameStillKeepsOneComment() {
    start(Kind.GITHUB);
    server.actAs("prober[bot]");
    assertThat(post("first")).isEqualTo(post("second"));
    assertThat(comments()).singleElement().extracting(Note::body).asString().endsWith("second");
  }

  @Test
  void aCommentThatWasDeletedMeanwhileIsMadeAgain() {
    start(Kind.GITHUB);
    post("first");
    server.answer("PATCH .*", FakeForge.ALWAYS, Replies.notFound());
    assertThat(post("second")).isEqualTo(comments().get(1).url());
  }

  @Test
  void aLostReplyMakesOneComment() {
    start(Kind.GITHUB);
    server.actButAnswer(CREATE, Replies.dropped());
    assertThat(List.of(post("first"))).isEqualTo(comments().stream().map(Note::url).toList());
  }

  @Test
  void aFailureThatMadeNoCommentIsTriedAgain() {
    start(Kind.GITHUB);
    server.answer(CREATE, 2, Replies.error(502, "Bad Gateway"));
    assertThat(List.of(post("first"))).isEqualTo(comments().stream().map(Note::url).toList());
  }

  @Test
  void aLongReportIsCutAtALineAndWhatIsOpenIsClosed() {
    start(Kind.GITHUB);
    post("Use cuda128\n<details>\n\n````text\n```\n" + "\ud83d\ude00 line\n".repeat(20_000));
    assertThat(comments().get(0).body())
        .hasSizeBetween(64_000, 65_536)
        .contains("Use cuda128", " line\n````\n\n</details>\n\n_Cut to fit");
  }

  @Test
  void aReportThatJustFitsIsWhole() {
    start(Kind.GITHUB);
    String report = "x".repeat(65_536 - (marked().length() - "old".length()));
    post(report);
    assertThat(comments().get(0).body()).hasSize(65_536).endsWith(report);
  }

  @ParameterizedTest
  @CsvSource({
    "GITHUB, 403, Resource not accessible by integration, pull-requests: write",
    "GITHUB, 403, Unable to create comment because issue is locked., Unlock",
    "GITHUB, 404, Not Found, number after --comment",
    "GITHUB, 410, Issues are disabled, enable issues",
    "GITHUB, 422, Body is too long (maximum is 65536 characters), fewer labels",
    "GITHUB, 500, Server Error, Try again later",
    "GITEA, 403, token does not have the scope, write:issue"
  })
  void aRefusalNamesTheIssueAndTheFix(Kind kind, int status, String words, String fix) {
    start(kind);
    server.answer(
        CREATE,
        FakeForge.ALWAYS,
        status == 422 ? FakeIssues.tooLong() : Replies.error(status, words));
    assertThatThrownBy(() -> post("first"))
        .isInstanceOf(NoAnswerException.class)
        .hasMessageContainingAll("acme/kernels#42", words, fix);
  }
}
