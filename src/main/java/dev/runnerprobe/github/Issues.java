package dev.runnerprobe.github;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import org.kohsuke.github.GHIssue;
import org.kohsuke.github.GHIssueQueryBuilder;
import org.kohsuke.github.GHIssueState;
import org.kohsuke.github.GHUser;
import org.kohsuke.github.PagedIterator;

/** Finds, opens and edits a repository's issues. */
public final class Issues {
  private final Client client;
  private final GitHubApi api;

  /** An issue. A text that the server left out is empty. */
  public record Issue(
      int number, String author, String title, String body, boolean open, String url) {
    static Issue of(GHIssue issue) {
      GHUser user = issue.getUser();
      return new Issue(
          issue.getNumber(),
          user == null ? "" : user.getLogin(),
          Objects.toString(issue.getTitle(), ""),
          Objects.toString(issue.getBody(), ""),
          issue.getState() != GHIssueState.CLOSED,
          Objects.toString(issue.getHtmlUrl(), ""));
    }
  }

  public Issues(Client client) {
    this.client = client;
    this.api = new GitHubApi(client, Purpose.DASHBOARD);
  }

  /** An author's issues, open or closed, as far as the first page that has a wanted one. */
  public List<Issue> by(String author, Predicate<Issue> wanted) throws InterruptedException {
    return api.call(
        github -> {
          GHIssueQueryBuilder.ForRepository query = api.repository().queryIssues();
          query.state(GHIssueState.ALL).pageSize(100);
          // Gitea's filter does not know the user that workflows write as.
          if (!client.repository().server().isGitea()) {
            query.creator(author).sort(GHIssueQueryBuilder.Sort.UPDATED);
          }
          List<Issue> own = new ArrayList<>();
          PagedIterator<GHIssue> pages = query.list().iterator();
          while (own.stream().noneMatch(wanted) && pages.hasNext()) {
            pages.nextPage().stream()
                .filter(issue -> !issue.isPullRequest())
                .map(Issue::of)
                .filter(issue -> issue.author().equalsIgnoreCase(author))
                .forEach(own::add);
          }
          return own;
        });
  }

  /** After a transient {@link ForgeException} the issue may be there anyway. */
  public Issue create(String title, String body) throws InterruptedException {
    GHIssue made = api.call(github -> api.repository().createIssue(title).body(body).create());
    if (made.getNumber() == 0) {
      throw client.unreadable(Purpose.DASHBOARD);
    }
    return Issue.of(made);
  }

  /** The body is sent once: a second try could overwrite what another run has written meanwhile. */
  public void edit(int number, String body) throws InterruptedException {
    api.write(() -> api.repository().getIssue(number).setBody(body), false);
  }

  public void reopen(int number) throws InterruptedException {
    api.write(() -> api.repository().getIssue(number).reopen(), true);
  }

  public void close(int number, String title, String body) throws InterruptedException {
    api.write(
        () -> {
          GHIssue issue = api.repository().getIssue(number);
          issue.close();
          issue.setBody(body);
          issue.setTitle(title);
        },
        true);
  }

  /** The name that an App's token writes as, which only GraphQL tells; null where it does not. */
  public @Nullable String appLogin() throws InterruptedException {
    HttpUrl url =
        HttpUrl.get(
            client
                .repository()
                .server()
                .url("graphql")
                .toString()
                .replaceFirst("/v3/graphql$", "/graphql"));
    JsonNode query = JsonNodeFactory.instance.objectNode().put("query", "{viewer{login}}");
    try {
      JsonNode reply = client.write(Purpose.USER, "POST", url, query, true).json();
      if (!reply.isObject()) {
        throw client.unreadable(Purpose.USER);
      }
      return Reply.textOf(reply.at("/data/viewer/login"));
    } catch (ForgeException e) {
      if (e.isOutage()) {
        throw e;
      }
      return null;
    }
  }
}
