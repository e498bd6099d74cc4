package dev.runnerprobe.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of each target, from one run of {@code fleet} to the next. A saved report and the
 * dashboard follow one rule: what a run did not see stays as it was known.
 */
public final class FleetState {
  public static final FleetState EMPTY = new FleetState(Map.of());

  /** A label that is no longer probed leaves the state after this long. */
  private static final Duration MEMORY = Duration.ofDays(90);

  private static final Duration CLOCK_MARGIN = Duration.ofMinutes(10);

  /** By {@link MachineEntry#qualifiedName}. As on GitHub, the case of a label does not count. */
  private final Map<String, Snapshot> targets = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public FleetState(Map<String, Snapshot> targets) {
    this.targets.putAll(targets);
  }

  /** What a saved report knows. */
  public static FleetState of(Result.Fleet report) {
    Map<String, Snapshot> carried = new HashMap<>();
    for (MachineEntry node :
        Stream.concat(report.lastKnownNodes().stream(), report.nodes().stream()).toList()) {
      if (node.lastKnown() != null) {
        carried.put(node.qualifiedName(), node.lastKnown());
      }
    }
    return new FleetState(carried).with(report.machines());
  }

  public Map<String, Snapshot> targets() {
    return Collections.unmodifiableMap(targets);
  }

  /** The runner labels that are known: all, or only those that came from the runner list. */
  public List<String> labels(boolean listedOnly) {
    return targets.entrySet().stream()
        .filter(
            entry ->
                MachineEntry.isLabel(entry.getKey())
                    && (!listedOnly || entry.getValue().listed() != null))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** This state, brought up to date by a report. */
  public FleetState after(Result.Machines report) {
    FleetState next = with(report);
    String oldest = Report.timeStamp(report.generatedAt().minus(MEMORY));
    Map<String, List<MachineEntry>> probed = byName(report.nodes());
    next.targets
        .entrySet()
        .removeIf(
            entry -> !probed.containsKey(entry.getKey()) && entry.getValue().isOlderThan(oldest));
    return next;
  }

  /** The report with its drift from this state, and with what its nodes alone would forget. */
  public Result.Fleet compare(Result.Machines report) {
    FleetState next = with(report);
    FleetState alone = EMPTY.with(report);
    List<Drift> drift = new ArrayList<>();
    for (List<MachineEntry> nodes : byName(report.nodes()).values()) {
      MachineEntry first = nodes.get(0);
      Snapshot before = targets.get(first.qualifiedName());
      if (before != null) {
        drift.addAll(
            Drift.between(first, before, requireNonNull(next.targets.get(first.qualifiedName()))));
      }
    }
    List<MachineEntry> nodes = new ArrayList<>();
    for (MachineEntry node : report.nodes()) {
      Snapshot known = next.targets.get(node.qualifiedName());
      nodes.add(
          Objects.equals(known, alone.targets.get(node.qualifiedName()))
              ? node
              : node.withLastKnown(known));
    }
    return new Result.Fleet(report.withNodes(nodes), drift, List.of());
  }

  /** What both states know; where both know a target, the later answer counts. */
  public FleetState merged(FleetState other) {
    FleetState both = new FleetState(targets);
    other.targets.forEach(
        (name, known) ->
            both.targets.merge(
                name, known, (own, its) -> own.isOlderThan(its.seenAt()) ? its : own));
    return both;
  }

  /** Whether each target that answered in the report is known here from that time or later. */
  public boolean includes(Result.Machines report) {
    return EMPTY.with(report).targets.entrySet().stream()
        .allMatch(
            entry ->
                targets.containsKey(entry.getKey())
                    && !targets.get(entry.getKey()).isOlderThan(entry.getValue().seenAt()));
  }

  /**
   * The report with the last answer of each target that it does not show, from an earlier report.
   */
  public static Result.Fleet carryOver(Result.Fleet earlier, Result.Fleet report) {
    FleetState known = of(earlier).after(report.machines());
    Map<String, List<MachineEntry>> shown = currentAnswers(report.machines());
    Map<String, List<MachineEntry>> unseen = byName(report.lastKnownNodes());
    lastAnswers(earlier)
        .forEach(
            (name, nodes) -> {
              Snapshot last = known.targets.get(name);
              List<MachineEntry> carried = unseen.get(name);
              if (last != null
                  && !shown.containsKey(name)
                  && (carried == null
                      || requireNonNull(carried.get(0).lastKnown()).isOlderThan(last.seenAt()))) {
                unseen.put(name, nodes.stream().map(node -> node.withLastKnown(last)).toList());
              }
            });
    return new Result.Fleet(
        report.machines(), report.drift(), unseen.values().stream().flatMap(List::stream).toList());
  }

  /** By qualified name: the latest nodes that show a machine, else the latest nodes. */
  public static Map<String, List<MachineEntry>> lastAnswers(Result.Fleet report) {
    Map<String, List<MachineEntry>> last = byName(report.nodes());
    last.putAll(byName(report.lastKnownNodes()));
    last.putAll(currentAnswers(report.machines()));
    return last;
  }

  /**
   * Whether another run saw the node's target later than this report did. A time well past the
   * report's own comes from a wrong clock, and must not stop the state from moving.
   */
  public static boolean isOutdated(
      MachineEntry node, @Nullable Snapshot known, Result.Machines report) {

    return known != null
        && node.probedAt() != null
        && node.probedAt().compareTo(requireNonNullElse(known.seenAt(), "")) < 0
        && known.isOlderThan(Report.timeStamp(report.generatedAt().plus(CLOCK_MARGIN)));
  }

  private static Map<String, List<MachineEntry>> currentAnswers(Result.Machines report) {
    return byName(
        report.nodes().stream()
            .filter(node -> node.showsMachine() && !isOutdated(node, node.lastKnown(), report))
            .toList());
  }

  private FleetState with(Result.Machines report) {
    FleetState next = new FleetState(targets);
    byName(report.nodes())
        .forEach(
            (target, nodes) ->
                next.targets.compute(
                    target,
                    (any, before) ->
                        isOutdated(nodes.get(0), before, report)
                            ? before
                            : Snapshot.after(before, nodes)));
    return next;
  }

  private static Map<String, List<MachineEntry>> byName(List<MachineEntry> nodes) {
    return nodes.stream()
        .collect(
            groupingBy(
                MachineEntry::qualifiedName,
                () -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER),
                Collectors.toList()));
  }
}
