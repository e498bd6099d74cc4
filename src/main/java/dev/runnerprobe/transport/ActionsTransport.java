package dev.runnerprobe.transport;

import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Timing;
import dev.runnerprobe.github.Workflows;
import dev.runnerprobe.transport.Capture.Remark;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reaches runner labels by dispatching a workflow for each, and brings back the logs. */
public final class ActionsTransport {
  static final String NAME = "actions";

  /** Between any two polls, however many runs are followed: two a second at most. */
  static final Duration POLL = Duration.ofMillis(500);

  /** A cancelled job gets TERM 7.5 s after INT, and the JVM needs some of that to end. */
  private static final Duration CLEAN_UP = Duration.ofSeconds(6);

  private static final Duration CLEAN_UP_SEARCH = Duration.ofSeconds(5);

  /** What all flights share. */
  record Parts(
      Client client,
      Workflows workflows,
      OutputReader output,
      Timing timing,
      Patience patience,
      Progress progress) {}

  private final Parts parts;

  /** The named artifact, if any, is read after each log. */
  public ActionsTransport(
      Client client,
      Timing timing,
      Patience patience,
      Progress progress,
      @Nullable String artifact) {
    OutputReader output = new OutputReader(client, timing, artifact);
    this.parts = new Parts(client, new Workflows(client), output, timing, patience, progress);
  }

  /**
   * One capture for each order, by label. An interrupt cancels the open runs before it is thrown.
   *
   * @param oneByOne whether a dispatch could cancel the one before it
   */
  public Map<String, Capture> probe(List<Order> orders, boolean oneByOne)
      throws InterruptedException {
    Map<String, Capture> captures = new HashMap<>();
    Deque<Order> waiting = new ArrayDeque<>(orders);
    Deque<Flight> open = new ArrayDeque<>();
    Instant nextPoll = Instant.EPOCH;
    try {
      while (!waiting.isEmpty() || !open.isEmpty()) {
        if (!waiting.isEmpty() && (open.isEmpty() || !oneByOne)) {
          open.addFirst(new Flight(parts, waiting.remove()));
        }
        parts.timing().sleepUntil(nextPoll);
        Capture capture = open.element().advance();
        nextPoll = parts.timing().after(POLL);
        Flight flight = open.remove();
        if (capture == null) {
          open.add(flight);
        } else {
          parts.progress().done(flight.label());
          captures.put(flight.label(), capture);
        }
      }
    } catch (InterruptedException e) {
      abandon(open);
      throw e;
    }
    return captures;
  }

  private void abandon(Collection<Flight> open) throws InterruptedException {
    parts.progress().note("Interrupted");
    parts.client().hurry(parts.timing().after(CLEAN_UP));
    Instant searchEnd = parts.timing().after(CLEAN_UP_SEARCH);
    // Known runs go first, since looking for one may use up the time.
    for (Flight flight : open.stream().sorted(Comparator.comparing(f -> !f.hasRun())).toList()) {
      flight.abandon(searchEnd);
    }
  }

  /** The capture of a label that could not even be dispatched. */
  public static Capture unreachable(String label, ForgeException cause) {
    return new Capture(
        label, NAME, Capture.Outcome.UNREACHABLE, "", null, null, List.of(remark(cause)));
  }

  static Remark remark(ForgeException e) {
    return new Remark(e.id(), e.cause(), e.evidence(), e.fix());
  }
}
