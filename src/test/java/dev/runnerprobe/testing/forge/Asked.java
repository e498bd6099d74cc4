package dev.runnerprobe.testing.forge;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;

/**
 * A request, as a route sees it.
 *
 * @param parts the route's groups
 */
record Asked(Matcher parts, String url, Map<String, String> query, String body) {
  String part(int group) {
    return parts.group(group);
  }

  long number() {
    return Long.parseLong(part(1));
  }

  JsonNode json() {
    try {
      return Bodies.JSON.readTree(body);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** One page, with a link to the next. */
  <T> ResponseDefinitionBuilder page(List<T> all, Function<List<T>, Object> body) {
    int size = Math.min(100, Integer.parseInt(query.getOrDefault("per_page", "30")));
    int page = Integer.parseInt(query.getOrDefault("page", "1"));
    List<T> items = all.stream().skip((page - 1L) * size).limit(size).toList();
    ResponseDefinitionBuilder reply = Replies.json(200, body.apply(items));
    String next = url.replaceAll("&page=\\d+", "") + "&page=" + (page + 1);
    return all.size() > page * size
        ? reply.withHeader("Link", "<" + next + ">; rel=\"next\"")
        : reply;
  }
}
