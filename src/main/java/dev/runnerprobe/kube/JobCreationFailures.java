package dev.runnerprobe.kube;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Why Jobs have no pod. The Job controller says so only in events, which one request reads for all
 * of them, and ever more seldom.
 */
final class JobCreationFailures {
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  private final Api api;
  private final Map<String, String> byJob = new HashMap<>();
  private Duration pause = Duration.ofSeconds(2);
  private long nextReading = System.nanoTime();
  private @Nullable KubeException unread;

  JobCreationFailures(Api api) {
    this.api = api;
  }

  /** What is known of a Job with no pod. */
  synchronized PendingReason of(String job) throws InterruptedException {
    if (System.nanoTime() - nextReading >= 0) {
      read();
      nextReading = System.nanoTime() + pause.toNanos();
      pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
    }
    String said = byJob.get(job);
    return said != null
        ? PendingReason.refused(said)
        : PendingReason.noPod(unread == null ? null : unread.getMessage());
  }

  private void read() throws InterruptedException {
    try {
      api.list("events", "fieldSelector", "involvedObject.kind=Job,reason=FailedCreate")
          .items()
          .forEach(
              event ->
                  byJob.put(
                      event.at("/involvedObject/name").asText(), event.path("message").asText()));
      unread = null;
    } catch (KubeException e) {
      unread = e;
    }
  }
}
