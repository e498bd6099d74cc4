package dev.runnerprobe.transport.actions;

import dev.runnerprobe.facts.Origin;
import dev.runnerprobe.facts.TransportKind;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Quota;
import dev.runnerprobe.github.Timing;
import dev.runnerprobe.github.Workflows;
import dev.runnerprobe.text.Durations;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.Progress;
import dev.runnerprobe.transport.Timeouts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Reaches runner labels by dispatching a workflow, and brings back the logs. */
final class DispatchLoop {

  /** Between any two polls, however many runs are followed: two a second at most. */
  static final Duration POLL = Duration.ofMillis(500);

  private static final Duration SLOWEST_POLL = Duration.ofSeconds(5);
  private static final int GAP_DIVISOR = 60;

  /** A cancelled job gets TERM 7.5 s after INT, and the JVM needs some of that to end. */
  private static final Duration CLEAN_UP = Duration.ofSeconds(6);

  private static final Duration CLEAN_UP_SEARCH = Duration.ofSeconds(5);

  /** The dispatch, the run's three states and its jobs. */
  private static final int RUN_COST = 5;

  /** How often each page of a matrix's jobs is read in its first minute or two. */
  private static final int JOB_READINGS = 12;

  /** What all run watchers share. */
  record Parts(
      Client client,
      Workflows workflows,
      OutputReader output,
      Timing timing,
      Timeouts timeouts,
      Progress progress,
      QueueDiagnosis diagnosis,
      Set<Long> ownRuns) {}

  private final Parts parts;

  /**
   * The named artifact, if any, is read after each log. The runs that it makes are added to {@code
   * ownRuns}.
   */
  DispatchLoop(
      Client client,
      Timing timing,
      Timeouts timeouts,
      Progress progress,
      @Nullable String artifact,
      Set<Long> ownRuns) {
    OutputReader output = new OutputReader(client, timing, artifact);
    QueueDiagnosis diagnosis = new QueueDiagnosis(new BusyRunners(client, timing, ownRuns));
    this.parts =
        new Parts(
            client, new Workflows(client), output, timing, timeouts, progress, diagnosis, ownRuns);
  }

  /**
   * One capture for each leg, in no set order. An interrupt cancels the open runs before it is
   * thrown.
   *
   * @param oneByOne whether a dispatch could cancel the one before it
   */
  List<Capture> probe(List<DispatchRequest> requests, boolean oneByOne)
      throws InterruptedException {
    List<Capture> captures = new ArrayList<>();
    Deque<DispatchRequest> waiting = new ArrayDeque<>(requests);
    Deque<RunWatcher> open = new ArrayDeque<>();
    ForgeException overQuota = awaitQuota(requests);
    if (overQuota != null) {
      return unreachable(requests, overQuota);
    }
    Instant start = parts.timing().now();
    Instant nextPoll = Instant.EPOCH;
    try {
      while (!waiting.isEmpty() || !open.isEmpty()) {
        if (!waiting.isEmpty() && parts.timing().limit().isOver()) {
          captures.addAll(
              unreachable(
                  waiting,
                  new ForgeException(
                      FindingKind.RUN_TIMEOUT,
                      "The time of --timeout was over before this label was dispatched.",
                      null,
                      "Raise --timeout, or lower --queue-timeout.")));
          waiting.clear();
          continue;
        }
        if (!waiting.isEmpty() && (open.isEmpty() || !oneByOne)) {
          DispatchRequest request = waiting.remove();
          open.addFirst(
              request.matrix()
                  ? new MatrixRunWatcher(parts, request)
                  : new SingleRunWatcher(parts, request));
        }
        parts.timing().sleepUntil(parts.timing().limit().isOver() ? Instant.EPOCH : nextPoll);
        List<Capture> finished = open.element().advance();
        nextPoll = parts.timing().after(open.size() == 1 ? gapAfter(start) : POLL);
        RunWatcher watcher = open.remove();
        if (finished == null) {
          open.add(watcher);
        } else {
          parts.progress().done(watcher.label());
          captures.addAll(finished);
          captures.addAll(skipWaiting(waiting, watcher, finished.get(0)));
        }
      }
    } catch (InterruptedException e) {
      cancelOnInterrupt(open);
      throw e;
    }
    return captures;
  }

  /** A run that has taken minutes is not waited for by the half second. */
  private Duration gapAfter(Instant start) {
    Duration share = Duration.between(start, parts.timing().now()).dividedBy(GAP_DIVISOR);
    return ObjectUtils.median(POLL, share, SLOWEST_POLL);
  }

  /**
   * Skips the queued dispatches that would fail for the same reason, and returns their captures.
   */
  private static List<Capture> skipWaiting(
      Deque<DispatchRequest> waiting, RunWatcher watcher, Capture result) {
    ForgeException refusal = watcher.commonRefusal();
    if (refusal != null) {
      List<Capture> captures = unreachable(waiting, refusal);
      waiting.clear();
      return captures;
    }
    int before = waiting.size();
    // Each further sample of a dead label would take a queue time-out of its own.
    if (!watcher.request.matrix()
        && result.origin().runUrl() != null
        && result.origin().runnerName() == null
        && result instanceof Capture.NoAnswer) {
      waiting.removeIf(request -> request.legs().equals(watcher.request.legs()));
    }
    return Collections.nCopies(before - waiting.size(), result);
  }

  /**
   * Waits for a quota that is too low to be renewed. Returns the refusal where that takes too long.
   */
  private @Nullable ForgeException awaitQuota(List<DispatchRequest> requests)
      throws InterruptedException {
    int cost = requests.stream().mapToInt(DispatchLoop::cost).sum();
    Quota quota = parts.client().quota();
    Duration wait = Duration.between(parts.client().serverNow(), quota.reset()).plusSeconds(1);
    if (quota.remaining() >= cost || wait.isNegative()) {
      return null;
    }
    String shortage =
        "The token has %d requests left, and this needs about %d"
            .formatted(quota.remaining(), cost);
    if (wait.compareTo(parts.timing().limit().cap(parts.timeouts().total())) > 0) {
      return new ForgeException(
          FindingKind.RATE_LIMITED,
          shortage + ", so nothing was dispatched.",
          "the quota is renewed in " + Durations.format(wait),
          "Try again then, raise --timeout to wait for it, or probe fewer labels.");
    }
    parts.progress().note(shortage + "; waiting " + Durations.format(wait));
    parts.timing().sleep(wait);
    return null;
  }

  private static int cost(DispatchRequest request) {
    int legs = request.legs().size();
    return RUN_COST + legs + (request.matrix() ? JOB_READINGS * (1 + (legs - 1) / 100) : 0);
  }

  private static List<Capture> unreachable(
      Collection<DispatchRequest> requests, ForgeException cause) {
    return requests.stream()
        .flatMap(request -> request.legs().stream())
        .map(leg -> unreachable(leg.target().name(), cause))
        .toList();
  }

  private void cancelOnInterrupt(Collection<RunWatcher> open) throws InterruptedException {
    parts.progress().note("Interrupted");
    parts.client().cutOffAt(parts.timing().after(CLEAN_UP));
    Instant searchEnd = parts.timing().after(CLEAN_UP_SEARCH);
    // Known runs go first, since looking for one may use up the time.
    for (RunWatcher watcher :
        open.stream().sorted(Comparator.comparing(each -> !each.hasRun())).toList()) {
      watcher.cancelOnInterrupt(searchEnd);
    }
  }

  /** The capture of a label that could not even be dispatched. */
  static Capture unreachable(String label, ForgeException cause) {
    return new Capture.NoAnswer(Origin.of(label, TransportKind.ACTIONS), List.of(cause.finding()));
  }
}
