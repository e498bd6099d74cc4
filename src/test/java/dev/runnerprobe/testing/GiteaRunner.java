package dev.runnerprobe.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.runnerprobe.process.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Takes jobs over Gitea's runner protocol and has act run them on this machine; conda-forge has no
 * runner daemon. A log holds only the steps' own output, and is sent when its job ends.
 */
final class GiteaRunner {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Gitea gitea;
  private final Path folder;
  private final String name;
  private final List<String> labels = new ArrayList<>(List.of("self-hosted"));
  private final Thread thread = new Thread(this::work, "gitea-runner");
  private JsonNode identity = JSON.createObjectNode();

  GiteaRunner(Gitea gitea, Path folder, List<String> labels) throws IOException {
    this.gitea = gitea;
    this.folder = folder;
    this.name = folder.getFileName().toString();
    this.labels.addAll(labels);
    Programs.lend(
        tools(),
        "bash cat df getconf grep head ls mkdir readlink rm sed sh sleep sort tail tee tr uname uniq"
            .split(" "));
  }

  Path tools() {
    return folder.resolve("tools");
  }

  void start() throws IOException, InterruptedException {
    JsonNode token = gitea.post("/admin/actions/runners/registration-token", Map.of()).get("token");
    identity =
        call("Register", Map.of("name", name, "token", token, "version", "0", "labels", labels))
            .get("runner");
    thread.setDaemon(true);
    thread.start();
  }

  void stop() throws InterruptedException {
    thread.interrupt();
    thread.join();
  }

  private void work() {
    try {
      while (true) {
        Thread.sleep(gitea.pollMillis());
        try {
          JsonNode task = call("FetchTask", Map.of("tasksVersion", "0")).path("task");
          if (task.has("id")) {
            report(task.get("id"), run(task));
          }
        } catch (IOException failure) {
          System.err.println(name + ": " + failure);
        }
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private Subprocess.Result run(JsonNode task) throws IOException, InterruptedException {
    Path place = Files.createDirectories(folder.resolve("task-" + task.get("id").asText()));
    if (new String(task.get("workflowPayload").binaryValue(), UTF_8).contains("actions/checkout")) {
      // In place of that action, act copies the folder that it starts in.
      gitea.checkOut(task.at("/context/repository").asText(), place);
    }
    // Gitea rewrites these values as strings, which act refuses.
    Files.writeString(
        place.resolve("job.yml"),
        new String(task.get("workflowPayload").binaryValue(), UTF_8)
            .replaceAll("(?m)^( +(?:fail-fast|max-parallel|timeout-minutes): )\"(.*)\"", "$1$2"));
    JSON.writeValue(place.resolve("event.json").toFile(), task.at("/context/event"));
    List<String> command =
        new ArrayList<>(
            List.of(Programs.require("act").toString(), task.at("/context/event_name").asText()));
    command.addAll(
        List.of(
            ("-W job.yml -e event.json --json --no-cache-server --action-offline-mode"
                    + " --container-daemon-socket - --artifact-server-addr 127.0.0.1")
                .split(" ")));
    command.addAll(
        List.of(
            "--env",
            "RUNNER_NAME=" + name,
            "--env",
            "GITHUB_RUN_ID=" + task.at("/context/run_id").asText()));
    command.addAll(Offline.FLAGS);
    command.addAll(Linger.flags(folder));
    labels.forEach(label -> command.addAll(List.of("-P", label + "=-self-hosted")));
    Map<String, String> environment =
        Map.of(
            "PATH",
            tools().toString(),
            "HOME",
            place.toString(),
            "ACT_DISABLE_VERSION_CHECK",
            "1",
            "RUNNERPROBE_ROOT",
            folder.resolve("root").toString());
    return new Subprocess(command, place, environment).run("", Duration.ofMinutes(3));
  }

  private void report(JsonNode id, Subprocess.Result result)
      throws IOException, InterruptedException {
    List<Map<String, String>> rows = new ArrayList<>(List.of(row("Job started on " + name)));
    for (String line : result.out().lines().filter(line -> line.startsWith("{")).toList()) {
      JsonNode entry = JSON.readTree(line);
      if (entry.path("raw_output").asBoolean()) {
        entry.get("msg").asText().lines().map(GiteaRunner::row).forEach(rows::add);
      }
    }
    if (!result.succeeded()) {
      result.err().lines().map(GiteaRunner::row).forEach(rows::add);
    }
    call("UpdateLog", Map.of("taskId", id, "index", "0", "noMore", true, "rows", rows));
    String outcome = result.succeeded() ? "RESULT_SUCCESS" : "RESULT_FAILURE";
    call(
        "UpdateTask",
        Map.of(
            "state", Map.of("id", id, "result", outcome, "stoppedAt", Instant.now().toString())));
  }

  private static Map<String, String> row(String content) {
    return Map.of("time", Instant.now().toString(), "content", content);
  }

  private JsonNode call(String method, Object body) throws IOException, InterruptedException {
    return JSON.readTree(
        Gitea.send(
            gitea.url() + "/api/actions/runner.v1.RunnerService/" + method,
            body,
            "x-runner-uuid",
            identity.path("uuid").asText(),
            "x-runner-token",
            identity.path("token").asText()));
  }
}
