package dev.runnerprobe.engine.container;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.process.Subprocess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jspecify.annotations.Nullable;

/** A call of the docker command, as it is put together. */
final class DockerCall {
  /**
   * With a step's value for one of these, the command would lose its own settings or its daemon.
   */
  private static final Pattern CLIENT_VARIABLE =
      Pattern.compile(
          "HOME|PATH|TMPDIR|LD_\\w+|XDG_\\w+|CONTAINERS?_(?:HOST|CONNECTION|\\w*CONF)"
              + "|DOCKER_(?:HOST|CONTEXT|CONFIG|API_VERSION|CERT_PATH|TLS|TLS_VERIFY)");

  private static final List<String> PROXIES =
      List.of("HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy");

  private final DockerClient client;
  private final List<String> command = new ArrayList<>();
  private final Map<String, String> environment;
  private final Set<String> given = new HashSet<>();

  DockerCall(DockerClient client) {
    this.client = client;
    command.add(client.program());
    environment = new HashMap<>(client.environment());
  }

  DockerCall add(String... arguments) {
    return add(List.of(arguments));
  }

  DockerCall add(List<String> arguments) {
    command.addAll(arguments);
    return this;
  }

  /** Nothing for an empty value. */
  DockerCall option(String flag, @Nullable String value) {
    return value == null || value.isEmpty() ? this : add(flag, value);
  }

  DockerCall mount(Path folder, String target) {
    return add("-v", folder + ":" + target);
  }

  /**
   * Gives the container a variable whose value is in the arguments. An empty one is the user's own.
   */
  DockerCall showVariable(String name, String value) {
    given.add(name);
    return add("-e", value.isEmpty() ? name : name + "=" + value);
  }

  /** Gives the container a variable whose value other users of this machine cannot see. */
  DockerCall passVariable(String name, String value) {
    given.add(name);
    if (CLIENT_VARIABLE.matcher(name).matches()) {
      return add("-e", name + "=" + value);
    }
    environment.put(name, value);
    return add("-e", name);
  }

  /** The user's proxies, and the variables that every new container has. */
  DockerCall usualVariables() {
    PROXIES.stream()
        .filter(name -> !given.contains(name) && !environment.getOrDefault(name, "").isEmpty())
        .forEach(name -> add("-e", name));
    add("-e", "GITHUB_ACTIONS=true");
    return given.contains("CI") ? this : add("-e", "CI=true");
  }

  /** As on a runner, steps in a container can use the daemon. */
  DockerCall mountSocket() {
    Path socket = client.socket();
    return socket == null ? this : mount(socket, DockerClient.SOCKET);
  }

  Subprocess program() {
    return new Subprocess(List.copyOf(command), client.folder(), environment);
  }

  /** What it printed. It fails with the command's own words. */
  String ask() throws IOException, InterruptedException {
    return feed("");
  }

  String feed(String input) throws IOException, InterruptedException {
    Subprocess.Result result = program().inOwnSession().run(input, DockerClient.LIMIT);
    if (!result.succeeded()) {
      String said = result.timedOut() ? "it did not end in time" : result.err().strip();
      throw new IOException(
          "%s %s failed: %s"
              .formatted(
                  client.name(),
                  command.get(command.get(1).equals("--config") ? 3 : 1),
                  said.isEmpty() ? "exit code " + result.exitCode() : said));
    }
    return result.out().strip();
  }

  boolean succeeds() throws InterruptedException {
    try {
      ask();
      return true;
    } catch (IOException failed) {
      return false;
    }
  }

  /** As {@link #ask}, but no interrupt ends it: the daemon would go on, and we would not know. */
  String askToTheEnd() throws IOException {
    CompletableFuture<String> answer = new CompletableFuture<>();
    BasicThreadFactory.builder()
        .namingPattern("docker")
        .daemon(true)
        .build()
        .newThread(
            () -> {
              try {
                answer.complete(ask());
              } catch (IOException | InterruptedException | RuntimeException e) {
                answer.completeExceptionally(e);
              }
            })
        .start();
    try {
      return answer.join();
    } catch (CompletionException e) {
      throw new IOException(requireNonNullElse(e.getCause(), e).getMessage(), e);
    }
  }
}
