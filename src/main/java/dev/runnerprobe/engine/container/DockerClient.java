package dev.runnerprobe.engine.container;

import dev.runnerprobe.process.Subprocess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The user's docker or podman command.
 *
 * @param folder where it runs
 */
public record DockerClient(String program, Path folder, Map<String, String> environment) {
  static final String SOCKET = "/var/run/docker.sock";

  /** For all but a pull, a build and a step, which have the job's own limit. */
  static final Duration LIMIT = Duration.ofMinutes(10);

  /** Docker where the PATH has it, else podman, else null. */
  public static @Nullable DockerClient find(Path folder, Map<String, String> environment) {
    return Stream.of("docker", "podman")
        .flatMap(
            name ->
                Stream.ofNullable(Subprocess.locate(name, environment.getOrDefault("PATH", ""))))
        .findFirst()
        .map(program -> new DockerClient(program, folder, environment))
        .orElse(null);
  }

  /** Throws where its daemon does not answer. */
  public void verify() throws IOException, InterruptedException {
    (isPodman() ? call("version") : call("version", "--format", "'{{.Server.APIVersion}}'")).ask();
  }

  DockerCall call(String... arguments) {
    return new DockerCall(this).add(arguments);
  }

  String name() {
    return new File(program).getName();
  }

  boolean isPodman() {
    return name().equals("podman");
  }

  /** Null for podman, which has no daemon. */
  @Nullable Path socket() {
    String host = environment.getOrDefault("DOCKER_HOST", "");
    File own = new File(host.replaceFirst("^unix://", ""));
    if (host.startsWith("unix://") && own.exists()) {
      return own.toPath();
    }
    return isPodman() ? null : Path.of(SOCKET);
  }
}
