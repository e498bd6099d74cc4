package dev.runnerprobe.github;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.List;
import okhttp3.HttpUrl;

/** The comments of issues and pull requests, which share their routes. */
public final class Comments {
  private final Client client;
  private final Repository repository;

  /** A comment. A text that the server left out is empty. */
  public record Comment(long id, String author, String body, String url) {
    static Comment of(JsonNode comment) {
      return new Comment(
          comment.path("id").asLong(),
          comment.path("user").path("login").asText(""),
          comment.path("body").asText(""),
          comment.path("html_url").asText(""));
    }
  }

  public Comments(Client client) {
    this.client = client;
    this.repository = client.repository();
  }

  /** Oldest first. */
  public List<Comment> list(int number) throws InterruptedException {
    HttpUrl url = Runs.paged(repository.url("issues", number, "comments"));
    return client.list(Purpose.COMMENT, url, "").stream().map(Comment::of).toList();
  }

  /** After a transient {@link ForgeException} the comment may be there all the same. */
  public Comment create(int number, String body) throws InterruptedException {
    HttpUrl url = repository.url("issues", number, "comments");
    return Comment.of(client.create(Purpose.COMMENT, url, json(body), "id"));
  }

  public Comment edit(long id, String body) throws InterruptedException {
    HttpUrl url = repository.url("issues", "comments", id);
    return Comment.of(client.write(Purpose.COMMENT, "PATCH", url, json(body), true).json());
  }

  public void delete(long id) throws InterruptedException {
    HttpUrl url = repository.url("issues", "comments", id);
    client.write(Purpose.COMMENT, "DELETE", url, null, true);
  }

  private static JsonNode json(String body) {
    return JsonNodeFactory.instance.objectNode().put("body", body);
  }
}
