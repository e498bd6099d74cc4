package dev.runnerprobe.github;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.Json;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** An HTTP reply, read to its end or to the size limit. */
public final class Reply {

  private static final Pattern NEXT = Pattern.compile("<([^>]+)>\\s*;\\s*rel=\"?next\\b");

  private final int status;
  private final Headers headers;
  private final byte[] body;

  Reply(int status, Headers headers, byte[] body) {
    this.status = status;
    this.headers = headers;
    this.body = body;
  }

  public int status() {
    return status;
  }

  Headers headers() {
    return headers;
  }

  byte[] body() {
    return body;
  }

  String text() {
    return Decoding.text(body);
  }

  /** A missing node where the body is not JSON. */
  JsonNode json() {
    try {
      return Json.MAPPER.readTree(body);
    } catch (IOException notJson) {
      return MissingNode.getInstance();
    }
  }

  @Nullable String field(String name) {
    return textOf(json().path(name));
  }

  /**
   * The address of the page after the one at {@code url}; null on the last. Only the link's query
   * is taken, so that a link cannot lead the token elsewhere.
   */
  @Nullable HttpUrl nextPage(HttpUrl url) {
    Matcher link = NEXT.matcher(String.join(",", headers.values("Link")));
    HttpUrl next = link.find() ? url.resolve(link.group(1)) : null;
    return next == null ? null : url.newBuilder().encodedQuery(next.encodedQuery()).build();
  }

  /** The server's own words on an error. */
  String message() {
    JsonNode json = json();
    List<String> parts = new ArrayList<>(List.of(json.path("message").asText("")));
    json.path("errors").forEach(error -> parts.add(error.path("message").asText(error.asText(""))));
    return parts.stream().filter(part -> !part.isBlank()).collect(joining("; "));
  }

  /** Null for a value that is missing, null or empty. */
  static @Nullable String textOf(JsonNode value) {
    String text = value.asText("");
    return text.isEmpty() ? null : text;
  }

  /** Null for a value that is no time. Gitea writes 1970 for a time that has not come. */
  static @Nullable Instant timeOf(JsonNode value) {
    try {
      Instant time = OffsetDateTime.parse(value.asText("")).toInstant();
      return time.getEpochSecond() > 0 ? time : null;
    } catch (DateTimeException none) {
      return null;
    }
  }
}
