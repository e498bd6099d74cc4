package dev.runnerprobe.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.security.auth.module.UnixSystem;
import dev.runnerprobe.process.Subprocess;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * A real Gitea on loopback, whose runners really run jobs. It skips the test where gitea or act is
 * missing.
 *
 * <pre>
 * Gitea gitea = Gitea.start(tempDir);
 * gitea.addRunner("gpu-01", FakeMachine.h100(), "h100");
 * Path clone = gitea.createRepository("fleet");   // ci/fleet
 * gitea.push(clone);                              // after writing a workflow there
 * </pre>
 */
public final class Gitea implements AutoCloseable {
  public static final String OWNER = "ci";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String SETTINGS =
      """
      WORK_PATH = %s
      [server]
      HTTP_ADDR = 127.0.0.1
      HTTP_PORT = %d
      ROOT_URL = %s/
      DISABLE_SSH = true
      OFFLINE_MODE = true
      [database]
      DB_TYPE = sqlite3
      SQLITE_JOURNAL_MODE = WAL
      SQLITE_TIMEOUT = 20000
      [security]
      INSTALL_LOCK = true
      [cron.update_checker]
      ENABLED = false
      [actions]
      ENABLED = true
      DEFAULT_ACTIONS_URL = self
      """;

  private final Path folder;
  private final List<String> program = new ArrayList<>();
  private final List<GiteaRunner> runners = new CopyOnWriteArrayList<>();
  private String url;
  private String token;
  private Process server;

  private Gitea(Path folder) {
    this.folder = folder;
  }

  /** Starts a server with all its files in this empty folder. */
  public static Gitea start(Path folder) throws Exception {
    Programs.require("act");
    Gitea gitea = new Gitea(folder);
    try {
      gitea.install();
      gitea.serve();
      return gitea;
    } catch (Exception | AssertionError failure) {
      gitea.close();
      throw failure;
    }
  }

  private void install() throws Exception {
    Path binary = Programs.require("gitea");
    Path home = Files.createDirectory(folder.resolve("server"));
    int port = Programs.freePort();
    url = "http://127.0.0.1:" + port;
    Path settings = Files.writeString(home.resolve("app.ini"), SETTINGS.formatted(home, port, url));
    String user = System.getProperty("user.name");
    if (new UnixSystem().getUid() == 0) {
      // Gitea does not run as root, and another user may not reach where it is installed.
      user = "nobody";
      binary = Files.copy(binary, home.resolve("gitea"));
      run(folder, "chmod", "755", ".");
      run(folder, "chown", "-R", user, "server");
      program.addAll(
          List.of(
              "setpriv",
              "--reuid=" + user,
              "--regid=" + run(folder, "id", "-g", user),
              "--clear-groups"));
    }
    program.addAll(
        List.of(
            "env",
            "-i",
            "PATH=" + System.getenv("PATH"),
            "HOME=" + home,
            "USER=" + user,
            binary.toString(),
            "-c",
            settings.toString()));
    run(folder, command("migrate"));
    run(
        folder,
        command(
            "admin user create --admin --username ci --random-password --email ci@example.invalid --must-change-password=false"));
    token = newToken(folder, "all");
  }

  /** Another token of the same user. The scopes are separated by commas. */
  public String newToken(Path folder, String scopes) throws Exception {
    return run(
            folder,
            command(
                "admin user generate-access-token -u ci --raw --token-name "
                    + UUID.randomUUID()
                    + " --scopes "
                    + scopes))
        .replaceFirst("(?s).*\\s", "");
  }

  private String[] command(String words) {
    return Stream.concat(program.stream(), Stream.of(words.split(" "))).toArray(String[]::new);
  }

  private void serve() throws Exception {
    Path log = folder.resolve("server.log");
    server =
        new ProcessBuilder(command("web"))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    for (Instant end = Instant.now().plus(PATIENCE);
        server.isAlive() && Instant.now().isBefore(end);
        Thread.sleep(100)) {
      try {
        get("/version");
        return;
      } catch (IOException notYet) {
        // It is still starting.
      }
    }
    throw new IOException("Gitea did not start:\n" + Files.readString(log));
  }

  public String url() {
    return url;
  }

  public String apiUrl() {
    return url + "/api/v1";
  }

  /** An administrator's token. */
  public String token() {
    return token;
  }

  /**
   * Starts a runner for every repository, labelled {@code self-hosted} too.
   *
   * @param machine null for one with no GPU
   * @return the folder that is all of its jobs' PATH; install there to change the machine
   */
  public Path addRunner(String name, FakeMachine machine, String... labels) throws Exception {
    GiteaRunner runner =
        new GiteaRunner(this, folder.resolve("runners").resolve(name), List.of(labels));
    if (machine != null) {
      machine.install(runner.tools());
    }
    runners.add(runner);
    runner.start();
    return runner.tools();
  }

  /** All runners together ask for jobs ten times a second: each request costs a slow hash. */
  long pollMillis() {
    return Math.max(200, 100L * runners.size());
  }

  /** Makes an empty private repository of {@link #OWNER}, and returns a clone of it. */
  public Path createRepository(String name) throws Exception {
    post("/user/repos", Map.of("name", name, "default_branch", "trunk", "private", true));
    Path clone = Files.createDirectories(folder.resolve("clones").resolve(name));
    run(clone, "git", "init", "--initial-branch=trunk");
    run(clone, "git", "remote", "add", "origin", url + "/" + OWNER + "/" + name + ".git");
    return clone;
  }

  void checkOut(String repository, Path place) throws IOException, InterruptedException {
    run(
        place,
        "git",
        "-c",
        "http.extraHeader=Authorization: Bearer " + token,
        "clone",
        url + "/" + repository + ".git",
        ".");
  }

  /** Commits everything and pushes it. */
  public void push(Path clone) throws Exception {
    run(clone, "git", "add", "--all");
    run(
        clone,
        "git",
        "-c",
        "user.name=ci",
        "-c",
        "user.email=ci@example.invalid",
        "commit",
        "--message=Change");
    run(
        clone,
        "git",
        "-c",
        "http.extraHeader=Authorization: Bearer " + token,
        "push",
        "origin",
        "trunk");
    // The server takes a push in after it has answered.
    String repository = "/repos/" + OWNER + "/" + clone.getFileName();
    for (int tries = 0; tries < 600 && get(repository).path("empty").asBoolean(); tries++) {
      Thread.sleep(100);
    }
  }

  /** Asks the API; the route starts after /api/v1. */
  /** Runs the built jar in a clone, against this server. */
  public Subprocess.Result runnerprobe(
      String words, Path clone, Path home, Map<String, String> variables)
      throws IOException, InterruptedException {
    Map<String, String> environment = Offline.with(variables);
    environment.putAll(
        Map.of("PATH", System.getenv("PATH"), "HOME", home.toString(), "GITHUB_API_URL", apiUrl()));
    return new Subprocess(Programs.jar(words), clone, environment).run("", Duration.ofMinutes(3));
  }

  public JsonNode get(String route) throws IOException, InterruptedException {
    return JSON.readTree(text(route));
  }

  public String text(String route) throws IOException, InterruptedException {
    return send(apiUrl() + route, null, "Authorization", "Bearer " + token);
  }

  public JsonNode post(String route, Object body) throws IOException, InterruptedException {
    return JSON.readTree(send(apiUrl() + route, body, "Authorization", "Bearer " + token));
  }

  public void patch(String route, Object body) throws IOException, InterruptedException {
    exchange("PATCH", apiUrl() + route, body, "Authorization", "Bearer " + token);
  }

  static String send(String address, Object body, String... headers)
      throws IOException, InterruptedException {
    return exchange("POST", address, body, headers);
  }

  private static String exchange(String method, String address, Object body, String... headers)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address)).timeout(PATIENCE).headers(headers);
    if (body != null) {
      request
          .header("Content-Type", "application/json")
          .method(method, HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)));
    }
    HttpResponse<String> reply = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    if (reply.statusCode() >= 300) {
      throw new IOException(address + " answered " + reply.statusCode() + ": " + reply.body());
    }
    return reply.body();
  }

  private String run(Path place, String... command) throws IOException, InterruptedException {
    Subprocess.Result result =
        new Subprocess(
                List.of(command),
                place,
                Map.of("PATH", System.getenv("PATH"), "HOME", folder.toString()))
            .run("", PATIENCE);
    assertThat(result.succeeded()).as("%s: %s%s", command[0], result.out(), result.err()).isTrue();
    return result.out().strip();
  }

  @Override
  public void close() throws InterruptedException {
    for (GiteaRunner runner : runners) {
      runner.stop();
    }
    if (server != null) {
      List<ProcessHandle> children = server.descendants().toList();
      server.destroyForcibly().waitFor();
      children.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
