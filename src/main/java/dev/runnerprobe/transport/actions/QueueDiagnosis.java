package dev.runnerprobe.transport.actions;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.github.Runner;
import dev.runnerprobe.text.Durations;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says why no runner took a job, as far as the runner list or other jobs show. */
final class QueueDiagnosis {

  private static final int NAMES_SHOWN = 20;

  private final BusyRunners busyRunners;

  QueueDiagnosis(BusyRunners busyRunners) {
    this.busyRunners = busyRunners;
  }

  /** Explains a wait that ended with the job still queued. */
  Finding of(String status, List<String> labels, @Nullable String group, Duration waited)
      throws InterruptedException {
    String where =
        (String.join(", ", labels) + (group == null ? "" : " (group " + group + ")")).strip();
    String lead = "No runner took the job for %s in %s".formatted(where, Durations.format(waited));
    if (status.matches("waiting|pending|action_required")) {
      return FindingKind.RUN_HELD.found(
          lead + ": the run is held for an approval, or behind its concurrency group.",
          "status " + status,
          "Approve it, or remove the environment or concurrency key from the probe workflow.");
    }
    List<Runner> runners = busyRunners.runners();
    // The list does not say which group a runner is in.
    List<Runner> matching =
        runners == null || group != null
            ? List.of()
            : runners.stream().filter(runner -> runner.hasAll(labels)).toList();
    if (!matching.isEmpty()) {
      return listed(lead, matching);
    }
    List<String> busyWith = busyRunners.busyWith(labels, group);
    if (!busyWith.isEmpty()) {
      return busy(lead + ": other jobs show that its runners are busy.", some(busyWith.stream()));
    }
    if (group != null) {
      return FindingKind.QUEUE_TIMEOUT.found(
          lead
              + ". The group may be mistyped or closed to this repository, or its runners offline, busy or without the labels.",
          null,
          "Check the group, or raise --queue-timeout. To ask for the group alone, write labels: [] in the settings.");
    }
    if (runners == null) {
      return FindingKind.QUEUE_TIMEOUT.found(
          lead
              + ". The label may be mistyped, or its runners offline, busy or closed to this"
              + " repository; without the runner list these look the same.",
          null,
          "Check the label under Settings > Actions > Runners, or raise --queue-timeout. A token"
              + " with administration: read lets runnerprobe tell which.");
    }
    return unlisted(lead, runners);
  }

  private static Finding unlisted(String lead, List<Runner> runners) {
    String known = some(runners.stream().flatMap(runner -> runner.labels().stream()));
    return FindingKind.QUEUE_TIMEOUT.found(
        lead
            + ", and no listed runner has that label. It may be mistyped, or belong to runners that"
            + " the list omits (an organization's, or a scale set) and that are offline or busy.",
        known.isEmpty() ? "the list shows no labels" : "listed labels: " + known,
        "Check the label's spelling, or raise --queue-timeout.");
  }

  private static Finding listed(String lead, List<Runner> matching) {
    List<Runner> online = matching.stream().filter(Runner::online).toList();
    if (online.isEmpty()) {
      return FindingKind.RUNNER_OFFLINE.found(
          lead + ": every listed runner with that label is offline.",
          names(matching),
          "Start the runner's service on the machine.");
    }
    if (online.stream().allMatch(Runner::busy)) {
      return busy(lead + ": every online runner with that label is busy.", names(online));
    }
    return FindingKind.QUEUE_TIMEOUT.found(
        lead + ", though a runner with that label is idle.",
        names(online),
        "Check that its runner group admits this repository and workflow.");
  }

  private static Finding busy(String message, String runners) {
    return FindingKind.RUNNER_BUSY.found(
        message,
        runners,
        "Try later, or raise --queue-timeout. A job that waits on the label's only runner blocks its own probe.");
  }

  private static String names(List<Runner> runners) {
    return some(runners.stream().map(Runner::name));
  }

  private static String some(Stream<String> names) {
    return names.distinct().sorted().limit(NAMES_SHOWN).collect(joining(", "));
  }
}
