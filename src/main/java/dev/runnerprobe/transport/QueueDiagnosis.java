package dev.runnerprobe.transport;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.github.Runner;
import dev.runnerprobe.text.Durations;
import dev.runnerprobe.transport.Capture.Remark;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says why no runner took a job, as far as the runner list shows. */
final class QueueDiagnosis {
  static final String BUSY = "runner-busy";

  private static final int NAMES_SHOWN = 20;

  private QueueDiagnosis() {}

  /**
   * Explains a wait that ended with the job still queued.
   *
   * @param runners null where the list cannot be read
   */
  static Remark of(
      String status, List<String> labels, @Nullable List<Runner> runners, Duration waited) {
    String lead =
        "No runner took the job for %s in %s"
            .formatted(String.join(", ", labels), Durations.format(waited));
    if (status.matches("waiting|pending|action_required")) {
      return new Remark(
          "run-held",
          lead + ": the run is held for an approval, or behind its concurrency group.",
          "status " + status,
          "Approve it, or take the environment or concurrency key out of the probe workflow.");
    }
    if (runners == null) {
      return new Remark(
          "queue-timeout",
          lead
              + ". The label may be mistyped, or its runners offline, busy or closed to this"
              + " repository; without the runner list these look the same.",
          null,
          "Check the label under Settings > Actions > Runners, or raise --queue-timeout. A token"
              + " with administration: read lets runnerprobe tell which.");
    }
    List<Runner> matching = runners.stream().filter(runner -> runner.hasAll(labels)).toList();
    return matching.isEmpty() ? unlisted(lead, runners) : listed(lead, matching);
  }

  private static Remark unlisted(String lead, List<Runner> runners) {
    String known = some(runners.stream().flatMap(runner -> runner.labels().stream()));
    return new Remark(
        "queue-timeout",
        lead
            + ", and no listed runner has that label. It may be mistyped, or belong to runners that"
            + " the list omits (an organization's, or a scale set) and that are offline or busy.",
        known.isEmpty() ? "the list shows no labels" : "listed labels: " + known,
        "Check the label's spelling, or raise --queue-timeout.");
  }

  private static Remark listed(String lead, List<Runner> matching) {
    List<Runner> online = matching.stream().filter(Runner::online).toList();
    if (online.isEmpty()) {
      return new Remark(
          "runner-offline",
          lead + ": every listed runner with that label is offline.",
          names(matching),
          "Start the runner's service on the machine.");
    }
    if (online.stream().allMatch(Runner::busy)) {
      return new Remark(
          BUSY,
          lead + ": every online runner with that label is busy.",
          names(online),
          "Try later, or raise --queue-timeout. A job that waits on the label's only runner blocks"
              + " its own probe.");
    }
    return new Remark(
        "queue-timeout",
        lead + ", though a runner with that label is idle.",
        names(online),
        "Check that its runner group admits this repository and workflow.");
  }

  private static String names(List<Runner> runners) {
    return some(runners.stream().map(Runner::name));
  }

  private static String some(Stream<String> names) {
    return names.distinct().sorted().limit(NAMES_SHOWN).collect(joining(", "));
  }
}
