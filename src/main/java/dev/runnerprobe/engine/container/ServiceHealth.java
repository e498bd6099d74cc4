package dev.runnerprobe.engine.container;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.text.Json;
import java.io.IOException;
import java.time.Duration;

/** Waits for a service's health check. */
final class ServiceHealth {
  private static final String STATUS =
      "--format={{if .Config.Healthcheck}}{{print .State.Health.Status}}{{end}}";
  private static final String HEALTHY = "healthy";
  private static final String STARTING = "starting";
  private static final Duration POLL = Duration.ofSeconds(1);

  /** For a check that names no interval, or no time-out. */
  private static final long USUAL_NANOS = Duration.ofSeconds(30).toNanos();

  private static final int USUAL_RETRIES = 3;

  private ServiceHealth() {}

  /**
   * Returns whether it became healthy, as one without a check is. The check's own retries bound the
   * wait.
   *
   * @param onWait run once, where the answer is not there at once
   */
  static boolean await(DockerClient docker, String id, Runnable onWait)
      throws IOException, InterruptedException {
    DockerCall status = docker.call("inspect", STATUS, id);
    String health = status.ask();
    if (health.isEmpty() || health.equals(HEALTHY)) {
      return true;
    }
    if (docker.isPodman()) {
      onWait.run();
      return checkOurselves(docker, id, status);
    }
    if (health.equals(STARTING)) {
      onWait.run();
    }
    while (health.equals(STARTING)) {
      Thread.sleep(POLL.toMillis());
      health = status.ask();
    }
    return health.equals(HEALTHY);
  }

  /**
   * Without systemd, podman runs no check by itself. It counts each of ours as a retry, however
   * soon that comes, and none for a container that has stopped. So the clock decides.
   */
  private static boolean checkOurselves(DockerClient docker, String id, DockerCall status)
      throws IOException, InterruptedException {
    long end = System.nanoTime() + allowedNanos(docker, id);
    do {
      Thread.sleep(POLL.toMillis());
      docker.call("healthcheck", "run", id).succeeds();
      if (status.ask().equals(HEALTHY)) {
        return true;
      }
    } while (end - System.nanoTime() > 0);
    return false;
  }

  /** The longest that Docker would wait. */
  private static long allowedNanos(DockerClient docker, String id)
      throws IOException, InterruptedException {
    JsonNode check =
        Json.MAPPER.readTree(
            docker.call("inspect", "--format={{json .Config.Healthcheck}}", id).ask());
    long eachTry =
        check.path("Interval").asLong(USUAL_NANOS) + check.path("Timeout").asLong(USUAL_NANOS);
    return check.path("StartPeriod").asLong()
        + check.path("Retries").asInt(USUAL_RETRIES) * eachTry;
  }
}
