package dev.runnerprobe.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What is known of each target, from one run of {@code fleet} to the next. */
public final class FleetState {
  public static final FleetState EMPTY = new FleetState(Map.of());

  /** A label that is no longer probed leaves the state after this long. */
  private static final Duration MEMORY = Duration.ofDays(90);

  /** By {@link Node#place}. As on GitHub, the case of a label does not count. */
  private final Map<String, Snapshot> targets = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public FleetState(Map<String, Snapshot> targets) {
    this.targets.putAll(targets);
  }

  /** What a saved report knows. */
  public static FleetState of(Report report) {
    Map<String, Snapshot> carried = new HashMap<>();
    for (Node node : report.nodes()) {
      if (node.lastKnown() != null) {
        carried.put(node.place(), node.lastKnown());
      }
    }
    return new FleetState(carried).with(report);
  }

  public Map<String, Snapshot> targets() {
    return Collections.unmodifiableMap(targets);
  }

  /** This state, brought up to date by a report. */
  public FleetState after(Report report) {
    FleetState next = with(report);
    String oldest = Report.timeStamp(Instant.parse(report.generatedAt()).minus(MEMORY));
    Map<String, List<Node>> probed = byPlace(report);
    next.targets
        .entrySet()
        .removeIf(
            entry ->
                !probed.containsKey(entry.getKey())
                    && requireNonNullElse(entry.getValue().seenAt(), "").compareTo(oldest) < 0);
    return next;
  }

  /** The report with its drift from this state, and with what its nodes alone would forget. */
  public Report compare(Report report) {
    FleetState next = with(report);
    FleetState alone = EMPTY.with(report);
    List<Drift> drift = new ArrayList<>();
    for (List<Node> nodes : byPlace(report).values()) {
      Node first = nodes.get(0);
      Snapshot before = targets.get(first.place());
      if (before != null) {
        drift.addAll(Drift.between(first, before, requireNonNull(next.targets.get(first.place()))));
      }
    }
    List<Node> nodes = new ArrayList<>();
    for (Node node : report.nodes()) {
      Snapshot known = next.targets.get(node.place());
      nodes.add(
          Objects.equals(known, alone.targets.get(node.place())) ? node : node.knowing(known));
    }
    return report.with(nodes, drift);
  }

  private FleetState with(Report report) {
    FleetState next = new FleetState(targets);
    byPlace(report)
        .forEach(
            (target, nodes) ->
                next.targets.compute(target, (any, before) -> Snapshot.after(before, nodes)));
    return next;
  }

  private static Map<String, List<Node>> byPlace(Report report) {
    return report.nodes().stream()
        .collect(
            groupingBy(
                Node::place,
                () -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER),
                Collectors.toList()));
  }
}
