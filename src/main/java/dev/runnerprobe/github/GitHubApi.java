package dev.runnerprobe.github;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.runnerprobe.text.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.kohsuke.github.GHException;
import org.kohsuke.github.GHRepository;
import org.kohsuke.github.GitHub;
import org.kohsuke.github.GitHubBuilder;
import org.kohsuke.github.connector.GitHubConnectorRequest;
import org.kohsuke.github.connector.GitHubConnectorResponse;

/**
 * Runs calls of the library {@code org.kohsuke:github-api} over our {@link Client}. The client
 * throws for every refusal, so the library never sees one, and never waits or sends a request
 * again.
 */
final class GitHubApi {
  private final Client client;
  private final Purpose purpose;
  private final GitHub github;
  private boolean repeatable;
  private int pages;

  /** A call of the library. */
  interface Call<T> {
    T on(GitHub github) throws IOException;
  }

  GitHubApi(Client client, Purpose purpose) {
    this.client = client;
    this.purpose = purpose;
    try {
      this.github =
          new GitHubBuilder()
              .withEndpoint(client.repository().server().toString())
              .withConnector(this::send)
              .build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** For reads, and for a write that must not arrive twice. */
  <T> T call(Call<T> call) throws InterruptedException {
    return call(call, false);
  }

  /**
   * Throws {@link ForgeException} for every failure.
   *
   * @param mayRepeat whether a second arrival of its write changes nothing; see {@link
   *     Client#write}
   */
  <T> T call(Call<T> call, boolean mayRepeat) throws InterruptedException {
    repeatable = mayRepeat;
    pages = 0;
    try {
      return call.on(github);
    } catch (IOException | GHException e) {
      InterruptedException interrupt =
          ExceptionUtils.throwableOfType(e, InterruptedException.class);
      if (interrupt != null) {
        throw interrupt;
      }
      throw client.unreadable(purpose);
    }
  }

  /** Sends a write that returns nothing. */
  void write(IORunnable write, boolean mayRepeat) throws InterruptedException {
    call(
        unused -> {
          write.run();
          return write;
        },
        mayRepeat);
  }

  GHRepository repository() throws IOException {
    return github.getRepository(client.repository().toString());
  }

  private GitHubConnectorResponse send(GitHubConnectorRequest request) throws IOException {
    HttpUrl url = HttpUrl.get(request.url().toString());
    JsonNode known = request.method().equals("GET") ? known(url) : null;
    if (known != null) {
      return new Response(request, 200, Map.of(), Json.MAPPER.writeValueAsBytes(known));
    }
    try {
      if (!request.method().equals("GET")) {
        InputStream body = request.body();
        JsonNode json =
            body == null || request.method().equals("DELETE") ? null : Json.MAPPER.readTree(body);
        Reply reply = client.write(purpose, request.method(), url, json, repeatable);
        return new Response(request, reply.status(), Map.of(), checked(request, reply));
      }
      Reply reply =
          client.get(purpose, client.repository().server().isGitea() ? forGitea(url) : url);
      HttpUrl next = ++pages < Client.MAX_PAGES ? reply.nextPage(url) : null;
      Map<String, List<String>> headers =
          next == null ? Map.of() : Map.of("Link", List.of("<" + next + ">; rel=\"next\""));
      return new Response(request, reply.status(), headers, checked(request, reply));
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
  }

  /** The library would return null for an empty reply, or for a null in a list. */
  private byte[] checked(GitHubConnectorRequest request, Reply reply) {
    JsonNode json = reply.json();
    if (request.method().matches("GET|POST")
        && (!json.isContainerNode()
            || (json.isArray() && !json.valueStream().allMatch(JsonNode::isObject)))) {
      throw client.unreadable(purpose);
    }
    return reply.body();
  }

  /**
   * The library reads a repository and an issue before it acts on them, but needs only their names.
   * These reads are answered here: they would cost quota, and a Gitea token that may comment need
   * not be allowed to read the repository.
   */
  private @Nullable JsonNode known(HttpUrl url) {
    Repository repository = client.repository();
    ObjectNode json = Json.MAPPER.createObjectNode();
    if (url.equals(repository.url())) {
      json.putObject("owner").put("login", repository.owner());
      return json.put("name", repository.name()).put("full_name", repository.toString());
    }
    String last = url.pathSegments().get(url.pathSize() - 1);
    return url.equals(repository.url("issues", last))
        ? json.put("number", Integer.parseInt(last))
        : null;
  }

  /**
   * Gitea's list of issues has other parameters for its page size and for leaving out pull
   * requests.
   */
  private static HttpUrl forGitea(HttpUrl url) {
    return url.encodedPath().endsWith("/issues")
        ? url.newBuilder()
            .setQueryParameter("limit", "50")
            .setQueryParameter("type", "issues")
            .build()
        : url;
  }

  private static final class Response extends GitHubConnectorResponse {
    private final byte[] body;

    Response(
        GitHubConnectorRequest request,
        int status,
        Map<String, List<String>> headers,
        byte[] body) {
      super(request, status, headers);
      this.body = body;
    }

    @Override
    protected InputStream rawBodyStream() {
      return new ByteArrayInputStream(body);
    }
  }
}
