package dev.runnerprobe.testing.forge;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A request to a {@link FakeForge}, and its reply.
 *
 * @param path after the API's root, without the query
 * @param headers the request's, by lower-case name
 * @param scripted whether the test, not the forge, chose the reply
 */
public record Exchange(
    Instant at,
    String method,
    String path,
    Map<String, String> query,
    Map<String, String> headers,
    String body,
    int status,
    String reply,
    boolean scripted) {

  public static long mostInOneSecond(List<Exchange> exchanges) {
    return exchanges.stream()
        .mapToLong(
            first ->
                exchanges.stream()
                    .filter(
                        each ->
                            !each.at().isBefore(first.at())
                                && each.at().isBefore(first.at().plusSeconds(1)))
                    .count())
        .max()
        .orElseThrow();
  }

  /** Whether a pattern such as {@code "POST .*dispatches"} matches the method and path. */
  public boolean is(String route) {
    return (method + " " + path).matches(route);
  }

  public boolean isStorage() {
    return path.startsWith("/storage/");
  }

  /** Whether it costs the token quota. */
  public boolean isCounted() {
    return status != 304 && !isStorage();
  }
}
