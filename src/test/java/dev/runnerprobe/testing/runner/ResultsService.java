package dev.runnerprobe.testing.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stands in for the services from which a runner gets actions, and to which it reports a job. */
final class ResultsService implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String JOB_LOG = "/blobs/job-log";
  private static final String SUMMARY = "/blobs/summary";
  private static final String ARCHIVES = "/archives/";
  private static final Map<String, String> CONCLUSIONS =
      Map.of("succeeded", "success", "failed", "failure", "canceled", "cancelled");

  private final Map<String, ByteArrayOutputStream> blobs = new HashMap<>();
  private final Map<String, Path> archives;
  private final HttpServer server;
  private @Nullable JsonNode completion;

  /** Takes the tar.gz of each action's repository, by {@code OWNER/NAME}. */
  ResultsService(Map<String, Path> archives) throws IOException {
    this.archives = archives;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::handle);
    server.start();
  }

  int port() {
    return server.getAddress().getPort();
  }

  String url() {
    return "http://127.0.0.1:" + port();
  }

  /** Empty until the runner has completed the job. */
  synchronized Optional<JobResult> result() {
    return Optional.ofNullable(completion).map(this::result);
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private JobResult result(JsonNode job) {
    Map<String, String> outputs = new HashMap<>();
    job.path("outputs")
        .forEachEntry((name, output) -> outputs.put(name, output.path("value").asText("")));
    return new JobResult(
        conclusion(job),
        blob(JOB_LOG).toString(UTF_8),
        blob(SUMMARY).toString(UTF_8),
        outputs,
        job.path("stepResults").valueStream().map(ResultsService::step).toList());
  }

  private static JobResult.Step step(JsonNode step) {
    return new JobResult.Step(
        step.path("name").asText(),
        conclusion(step),
        step.path("annotations").valueStream().map(ResultsService::annotation).toList());
  }

  private static JobResult.Annotation annotation(JsonNode annotation) {
    return new JobResult.Annotation(
        annotation.path("level").asText(),
        annotation.path("title").asText(),
        annotation.path("message").asText(),
        annotation.path("path").asText(),
        annotation.path("startLine").asInt());
  }

  private static String conclusion(JsonNode jobOrStep) {
    String result = jobOrStep.path("conclusion").asText();
    return CONCLUSIONS.getOrDefault(result, result);
  }

  private synchronized void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      byte[] request = exchange.getRequestBody().readAllBytes();
      byte[] reply;
      if (path.startsWith(ARCHIVES)) {
        reply = Files.readAllBytes(archives.get(path.substring(ARCHIVES.length())));
      } else if (exchange.getRequestMethod().equals("PUT")) {
        blob(path).write(request);
        reply = new byte[0];
      } else {
        String method = path.substring(path.lastIndexOf('/') + 1);
        reply = JSON.writeValueAsBytes(call(method, JSON.readTree(request)));
        exchange.getResponseHeaders().set("Content-Type", "application/json");
      }
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write(reply);
    }
  }

  private ObjectNode call(String method, JsonNode request) {
    ObjectNode reply = JSON.createObjectNode().put("ok", true);
    switch (method) {
      case "GetJobLogsSignedBlobURL" -> reply.put("logs_url", signed(JOB_LOG));
      case "GetStepLogsSignedBlobURL" -> reply.put("logs_url", signed("/blobs/step-logs"));
      case "GetStepSummarySignedBlobURL" ->
          reply.put("summary_url", signed(SUMMARY)).put("soft_size_limit", 1 << 20);
      case "actions" -> reply.set("actions", resolve(request.path("actions")));
      case "completejob" -> completion = request;
      default -> {
        // Progress and the sizes of uploads need only to be acknowledged.
      }
    }
    return reply;
  }

  /** Leaves out an action that has no archive, which fails the job's set-up. */
  private ObjectNode resolve(JsonNode wanted) {
    ObjectNode found = JSON.createObjectNode();
    for (JsonNode action : wanted) {
      String name = action.path("action").asText();
      String ref = action.path("version").asText();
      if (archives.containsKey(name)) {
        found
            .putObject(name + "@" + ref)
            .put("name", name)
            .put("resolved_name", name)
            .put("version", ref)
            .put("resolved_sha", ref)
            .put("tar_url", url() + ARCHIVES + name);
      }
    }
    return found;
  }

  /** The runner appends to the address's query, so it must have one. */
  private String signed(String path) {
    return url() + path + "?sig=none";
  }

  private ByteArrayOutputStream blob(String path) {
    return blobs.computeIfAbsent(path, name -> new ByteArrayOutputStream());
  }
}
