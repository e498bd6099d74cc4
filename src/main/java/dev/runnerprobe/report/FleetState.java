package dev.runnerprobe.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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

  /**
   * The labels from the runner list whose runners are ephemeral, and so leave the list between jobs
   * or when their machine dies. One that has been announced as offline is given up.
   */
  public List<String> ephemeralLabels() {
    return labels(true).stream()
        .filter(
            label ->
                requireNonNull(targets.get(label)).machines().stream()
                    .anyMatch(machine -> machine.ephemeral() && !machine.isOffline()))
        .toList();
  }

  /** By name, the newest working answer of each lasting runner under any of these labels. */
  public Map<String, KnownMachine> runners(Predicate<String> labels) {
    Map<String, KnownMachine> newest = new HashMap<>();
    targets.entrySet().stream()
        .filter(entry -> MachineEntry.isLabel(entry.getKey()) && labels.test(entry.getKey()))
        .flatMap(entry -> entry.getValue().machines().stream())
        .filter(
            each ->
                each.runner() != null
                    && each.facts() != null
                    && each.node() == null
                    && !each.ephemeral())
        .sorted(KnownMachine.OLDEST_FIRST)
        .forEachOrdered(each -> newest.put(each.runner(), each));
    return newest;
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
    List<Drift> drift = new ArrayList<>();
    Map<String, Snapshot> lastKnown = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    byName(report.nodes())
        .forEach(
            (name, nodes) -> {
              TargetUpdate update =
                  new TargetUpdate(targets.get(name), nodes, report.generatedAt());
              Snapshot next = update.next();
              drift.addAll(update.drift());
              if (next != null
                  && !next.equals(new TargetUpdate(null, nodes, report.generatedAt()).next())) {
                lastKnown.put(name, next);
              }
            });
    List<MachineEntry> nodes = new ArrayList<>();
    for (MachineEntry node : report.nodes()) {
      nodes.add(node.withLastKnown(lastKnown.remove(node.qualifiedName())));
    }
    return new Result.Fleet(report.withNodes(nodes), drift, List.of());
  }

  /** What both states know; where both know a target, the later one counts. */
  public FleetState merged(FleetState other) {
    FleetState both = new FleetState(targets);
    other.targets.forEach(
        (name, known) ->
            both.targets.merge(
                name,
                known,
                (own, its) -> own.updatedAt().compareTo(its.updatedAt()) < 0 ? its : own));
    return both;
  }

  /** Whether the report has nothing newer to say of any machine. */
  public boolean includes(Result.Machines report) {
    return with(report).targets.entrySet().stream()
        .allMatch(
            entry -> {
              Snapshot own = targets.get(entry.getKey());
              return own != null && times(own).containsAll(times(entry.getValue()));
            });
  }

  private static Set<String> times(Snapshot known) {
    return known.machines().stream().map(KnownMachine::updatedAt).collect(Collectors.toSet());
  }

  /**
   * The report with the last answer of each machine that it does not show, from an earlier report.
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
                  && (carried == null
                      || requireNonNull(carried.get(0).lastKnown()).isOlderThan(last.seenAt()))) {
                unseen.put(name, stillKnown(nodes, last, shown.getOrDefault(name, List.of())));
              }
            });
    return new Result.Fleet(
        report.machines(), report.drift(), unseen.values().stream().flatMap(List::stream).toList());
  }

  /** The earlier nodes whose machines are known and not shown. The first has what is known. */
  private static List<MachineEntry> stillKnown(
      List<MachineEntry> earlier, Snapshot known, List<MachineEntry> shown) {

    List<@Nullable KnownMachine> matches = MachineMatch.of(earlier, known.others(shown));
    List<MachineEntry> kept =
        IntStream.range(0, earlier.size())
            .filter(i -> matches.get(i) != null)
            .mapToObj(earlier::get)
            .toList();
    List<MachineEntry> nodes = kept.isEmpty() && shown.isEmpty() ? earlier.subList(0, 1) : kept;
    return IntStream.range(0, nodes.size())
        .mapToObj(i -> nodes.get(i).withLastKnown(i == 0 ? known : null))
        .toList();
  }

  /** By qualified name: the latest node that shows each machine, else the target's latest nodes. */
  public static Map<String, List<MachineEntry>> lastAnswers(Result.Fleet report) {
    Map<String, List<MachineEntry>> last = byName(report.nodes());
    last.putAll(
        byName(
            Stream.concat(
                    currentAnswers(report.machines()).values().stream().flatMap(List::stream),
                    report.lastKnownNodes().stream())
                .toList()));
    return last;
  }

  /** Whether another run saw the node's machine later than this report did. */
  public static boolean isOutdated(
      MachineEntry node, @Nullable Snapshot known, Result.Machines report) {
    if (known == null || !TargetUpdate.isOutdated(node, known.seenAt(), report.generatedAt())) {
      return false;
    }
    KnownMachine machine = known.find(node);
    return machine != null && TargetUpdate.isOutdated(node, machine.seenAt(), report.generatedAt());
  }

  private static Map<String, List<MachineEntry>> currentAnswers(Result.Machines report) {
    return byName(
        byName(report.nodes()).values().stream()
            .flatMap(
                nodes ->
                    nodes.stream()
                        .filter(
                            node ->
                                node.showsMachine()
                                    && !isOutdated(node, nodes.get(0).lastKnown(), report)))
            .toList());
  }

  private FleetState with(Result.Machines report) {
    FleetState next = new FleetState(targets);
    byName(report.nodes())
        .forEach(
            (target, nodes) ->
                next.targets.compute(
                    target,
                    (any, before) -> new TargetUpdate(before, nodes, report.generatedAt()).next()));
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
