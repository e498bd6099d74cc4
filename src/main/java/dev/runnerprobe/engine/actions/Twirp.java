package dev.runnerprobe.engine.actions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import dev.runnerprobe.text.Json;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Answers calls in Twirp's JSON form, for those who bear the token.
 *
 * @param services each service's methods, by name
 */
record Twirp(String token, Map<String, Map<String, Method>> services) {
  private static final Pattern ROUTE =
      Pattern.compile("POST /twirp/github\\.actions\\.results\\.api\\.v1\\.(\\w+)/(\\w+)");

  /** The largest real request has ten keys of 512 characters. */
  private static final int REQUEST_LIMIT = 1 << 20;

  /** One call. An {@link ActionFailure} is the caller's fault, and so is not tried again. */
  interface Method {
    Map<String, Object> call(JsonNode request) throws IOException;
  }

  enum Code {
    MALFORMED(400),
    INVALID_ARGUMENT(400),
    UNAUTHENTICATED(401),
    NOT_FOUND(404),
    BAD_ROUTE(404),
    ALREADY_EXISTS(409),
    INTERNAL(500);

    private final int status;

    Code(int status) {
      this.status = status;
    }
  }

  /** The client shows the message in the step's log. */
  static final class Failure extends IOException {
    private static final long serialVersionUID = 1;
    private final Code code;

    Failure(Code code, String message) {
      super(message);
      this.code = code;
    }
  }

  static String required(JsonNode request, String field) throws ActionFailure {
    String value = request.path(field).asText("");
    if (value.isEmpty()) {
      throw new ActionFailure(field + " is required");
    }
    return value;
  }

  void handle(HttpExchange exchange) throws IOException {
    int status = 200;
    Map<String, Object> response;
    try {
      response = method(exchange).call(request(exchange));
    } catch (IOException error) {
      Code code = error instanceof ActionFailure ? Code.INVALID_ARGUMENT : Code.INTERNAL;
      if (error instanceof Failure failure) {
        code = failure.code;
      }
      status = code.status;
      response =
          Map.of(
              "code", code.name().toLowerCase(Locale.ROOT), "msg", ActionFailure.describe(error));
    }
    byte[] body = Json.MAPPER.writeValueAsBytes(response);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    // The JDK logs a warning to standard error if HEAD is answered with a length.
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
    } else {
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Method method(HttpExchange exchange) throws Failure {
    String given = requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "");
    if (!MessageDigest.isEqual(given.getBytes(UTF_8), ("Bearer " + token).getBytes(UTF_8))) {
      throw new Failure(Code.UNAUTHENTICATED, "this run's ACTIONS_RUNTIME_TOKEN is required");
    }
    String line = exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
    Matcher route = ROUTE.matcher(line);
    Method method =
        route.matches()
            ? services.getOrDefault(route.group(1), Map.of()).get(route.group(2))
            : null;
    if (method == null) {
      throw new Failure(Code.BAD_ROUTE, "a local run does not serve " + line);
    }
    return method;
  }

  private static JsonNode request(HttpExchange exchange) throws IOException {
    try {
      return Json.MAPPER.readTree(exchange.getRequestBody().readNBytes(REQUEST_LIMIT));
    } catch (JsonProcessingException error) {
      throw new Failure(Code.MALFORMED, "the request is not JSON: " + error.getOriginalMessage());
    }
  }
}
