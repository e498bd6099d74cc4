package dev.runnerprobe.github;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Predicate;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Finds, opens and edits a repository's issues. */
public final class Issues {
  private final Client client;
  private final Repository repository;

  /** An issue. A text that the server left out is empty. */
  public record Issue(
      int number, String author, String title, String body, boolean open, String url) {
    static Issue of(JsonNode issue) {
      return new Issue(
          issue.path("number").asInt(),
          issue.path("user").path("login").asText(""),
          issue.path("title").asText(""),
          issue.path("body").asText(""),
          !issue.path("state").asText("").equals("closed"),
          issue.path("html_url").asText(""));
    }
  }

  public Issues(Client client) {
    this.client = client;
    this.repository = client.repository();
  }

  /** An author's issues, open or closed, as far as the first page that has a wanted one. */
  public List<Issue> by(String author, Predicate<Issue> wanted) throws InterruptedException {
    HttpUrl.Builder url =
        Runs.paged(repository.url("issues")).newBuilder().addQueryParameter("state", "all");
    if (repository.server().isGitea()) {
      // Its filter does not know the user that workflows write as.
      url.addQueryParameter("type", "issues").addQueryParameter("limit", "50");
    } else {
      url.addQueryParameter("creator", author).addQueryParameter("sort", "updated");
    }
    Predicate<JsonNode> own =
        item ->
            !item.hasNonNull("pull_request") && Issue.of(item).author().equalsIgnoreCase(author);
    return client
        .list(Purpose.DASHBOARD, url.build(), "", own.and(item -> wanted.test(Issue.of(item))))
        .stream()
        .filter(own)
        .map(Issue::of)
        .toList();
  }

  /** After a transient {@link ForgeException} the issue may be there all the same. */
  public Issue create(String title, String body) throws InterruptedException {
    JsonNode fields = JsonNodeFactory.instance.objectNode().put("title", title).put("body", body);
    return Issue.of(client.create(Purpose.DASHBOARD, repository.url("issues"), fields, "number"));
  }

  /** It is sent once: a second try could overwrite what another run has written meanwhile. */
  public void edit(int number, String body, boolean reopen) throws InterruptedException {
    ObjectNode fields = JsonNodeFactory.instance.objectNode().put("body", body);
    client.write(
        Purpose.DASHBOARD,
        "PATCH",
        repository.url("issues", number),
        reopen ? fields.put("state", "open") : fields,
        false);
  }

  public void close(int number, String title, String body) throws InterruptedException {
    JsonNode fields =
        JsonNodeFactory.instance
            .objectNode()
            .put("title", title)
            .put("body", body)
            .put("state", "closed");
    client.write(Purpose.DASHBOARD, "PATCH", repository.url("issues", number), fields, true);
  }

  /** The name that an App's token writes as, which only GraphQL tells; null where it does not. */
  public @Nullable String appLogin() throws InterruptedException {
    HttpUrl url =
        HttpUrl.get(
            repository.server().url("graphql").toString().replaceFirst("/v3/graphql$", "/graphql"));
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
