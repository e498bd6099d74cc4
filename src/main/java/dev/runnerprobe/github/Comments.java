package dev.runnerprobe.github;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.kohsuke.github.GHIssueComment;
import org.kohsuke.github.GHUser;

/** The comments of issues and pull requests, which share their routes. */
public final class Comments {
  private final Client client;
  private final GitHubApi api;

  /** The library's object for each comment that was listed or made, by id. */
  private final Map<Long, GHIssueComment> known = new HashMap<>();

  /** A comment. A text that the server left out is empty. */
  public record Comment(long id, String author, String body, String url) {}

  public Comments(Client client) {
    this.client = client;
    this.api = new GitHubApi(client, Purpose.COMMENT);
  }

  /** Oldest first. */
  public List<Comment> list(int number) throws InterruptedException {
    return api
        .call(github -> api.repository().getIssue(number).listComments().withPageSize(100).toList())
        .stream()
        .map(this::remember)
        .toList();
  }

  /** After a transient {@link ForgeException} the comment may be there anyway. */
  public Comment create(int number, String body) throws InterruptedException {
    GHIssueComment made = api.call(github -> api.repository().getIssue(number).comment(body));
    if (made.getId() == 0) {
      throw client.unreadable(Purpose.COMMENT);
    }
    return remember(made);
  }

  public void edit(Comment comment, String body) throws InterruptedException {
    api.write(() -> requireNonNull(known.get(comment.id())).update(body), true);
  }

  public void delete(Comment comment) throws InterruptedException {
    api.write(() -> requireNonNull(known.get(comment.id())).delete(), true);
  }

  private Comment remember(GHIssueComment comment) {
    known.put(comment.getId(), comment);
    return new Comment(
        comment.getId(),
        author(comment),
        Objects.toString(comment.getBody(), ""),
        Objects.toString(comment.getHtmlUrl(), ""));
  }

  /**
   * Not by {@code getUser()}: that sends a request for each author, and fails for a deleted account
   * and for the user that Gitea's workflows write as.
   */
  private static String author(GHIssueComment comment) {
    try {
      return FieldUtils.readField(comment, "user", true) instanceof GHUser user
          ? Objects.toString(user.getLogin(), "")
          : "";
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
