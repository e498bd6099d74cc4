package dev.runnerprobe.report;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.facts.RunnerState;
import dev.runnerprobe.finding.FindingKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one run's nodes of a target make of what was known of it: its next state, and the drift. */
public final class TargetUpdate {
  /** How long a machine is remembered that the runner list does not vouch for. */
  private static final Duration MEMORY = Duration.ofDays(30);

  private static final Duration EPHEMERAL_MEMORY = Duration.ofDays(7);

  /** Of such machines that look the same, no more than this many are remembered. */
  private static final int MOST_ALIKE = 8;

  /** This many ephemeral machines in a row that agree show what their pool's image is. */
  private static final int ENOUGH_ALIKE = 3;

  private static final Duration CLOCK_MARGIN = Duration.ofMinutes(10);

  private static final Comparator<KnownMachine> NEWEST_FIRST = KnownMachine.OLDEST_FIRST.reversed();

  private final @Nullable Snapshot before;
  private final List<MachineEntry> nodes;
  private final MachineEntry first;
  private final Instant now;
  private final List<KnownMachine> old;
  private final List<MachineEntry> answers;
  private final Map<String, RunnerState> runners = new HashMap<>();
  private final List<KnownMachine> seen = new ArrayList<>();
  private final List<KnownMachine> unseen = new ArrayList<>();
  private final List<KnownMachine> broken = new ArrayList<>();
  private final List<KnownMachine> added = new ArrayList<>();
  private final List<Drift> drift = new ArrayList<>();
  private final @Nullable String recommended;

  /** {@code before} is null where the target has never answered. */
  public TargetUpdate(@Nullable Snapshot before, List<MachineEntry> nodes, Instant now) {
    this.before = before;
    this.nodes = nodes;
    this.first = nodes.get(0);
    this.now = now;
    this.old = before == null ? List.of() : before.machines();
    this.answers = nodes.stream().filter(MachineEntry::saysSomething).toList();
    Lists.clean(first.runners()).forEach(runner -> runners.put(runner.name(), runner));
    updateMachines();
    this.recommended = updateRecommendation();
  }

  /** Null where the target has never answered. */
  @Nullable Snapshot next() {
    List<KnownMachine> machines = Stream.concat(seen.stream(), unseen.stream()).toList();

    Boolean listed = (before != null && before.listed() != null) ? before.listed() : first.listed();
    return machines.isEmpty() ? null : Snapshot.of(machines, recommended, listed);
  }

  List<Drift> drift() {
    return drift.stream().distinct().toList();
  }

  /** The machines that a job may land on, though this run did not see them. */
  public List<KnownMachine> unseen() {
    return unseen.stream()
        .filter(machine -> !isIn(machine, RunnerState.QUARANTINED) && machine.hasAnswered())
        .toList();
  }

  /** The machines that answered and do not work, with the facts from when they last did. */
  public List<KnownMachine> broken() {
    return broken;
  }

  /**
   * Whether another run saw the machine later than this node did. A time well past the report's own
   * comes from a wrong clock, and must not stop the state from moving.
   */
  static boolean isOutdated(MachineEntry node, @Nullable String seenAt, Instant now) {
    return seenAt != null
        && node.probedAt() != null
        && node.probedAt().compareTo(seenAt) < 0
        && seenAt.compareTo(Report.timeStamp(now.plus(CLOCK_MARGIN))) < 0;
  }

  private void updateMachines() {
    List<@Nullable KnownMachine> matches = MachineMatch.of(answers, old);
    if (answers.size() == 1 && old.size() == 1 && isTheOnlyOne(old.get(0))) {
      matches.set(0, old.get(0));
    }
    List<KnownMachine> left = new ArrayList<>(old);
    for (int i = 0; i < answers.size(); i++) {
      MachineEntry answer = answers.get(i);
      KnownMachine known = matches.get(i);
      left.remove(known);
      if (known != null && isOutdated(answer, known.seenAt(), now)) {
        seen.add(known);
        continue;
      }
      KnownMachine machine = requireNonNullElse(known, KnownMachine.NEW).after(answer);
      if (known != null) {
        drift.addAll(Drift.between(answer, answer.runnerName(), known, machine));
      } else if (before != null) {
        added.add(machine);
        drift.addAll(Drift.between(answer, answer.runnerName(), expected(machine), machine));
      }
      if (!machine.ephemeral() || machine.machineId() != null || !hasLike(seen, machine)) {
        seen.add(machine);
      }
      if (!KnownMachine.works(answer)) {
        broken.add(machine);
      }
    }
    Reachability reachability = new Reachability(nodes, runners, Report.timeStamp(now));
    left.stream()
        .sorted(NEWEST_FIRST)
        .filter(this::stays)
        .forEachOrdered(machine -> unseen.add(reachability.after(machine)));
    drift.addAll(reachability.drift(old, left));
    for (RunnerState runner : Lists.clean(first.runners())) {
      if (runner.is(RunnerState.OFFLINE)
          && !runner.ephemeral()
          && unseen.stream().noneMatch(each -> runner.name().equals(each.runner()))) {
        unseen.add(reachability.after(KnownMachine.listedAs(runner.name())));
      }
    }
  }

  /** Whether an entry with no name can only be the one machine that has answered now. */
  private boolean isTheOnlyOne(KnownMachine known) {
    return known.isUnnamed() && sawAll() && Snapshot.parts(known.driver()).size() <= 1;
  }

  private boolean sawAll() {
    return runners.values().stream().noneMatch(RunnerState::wasMissed)
        && nodes.stream().allMatch(MachineEntry::saysSomething)
        && !first.has(FindingKind.SAMPLES_MISSING);
  }

  /**
   * What a machine that is new to the state is compared with. It has no past, so only its errors
   * are news. An ephemeral pool does have one: its errors are not announced for each new runner,
   * and a change of its image is.
   */
  private KnownMachine expected(KnownMachine machine) {
    List<KnownMachine> pool =
        old.stream()
            .filter(each -> each.isUnnamed() || (each.ephemeral() && machine.ephemeral()))
            .toList();
    if (pool.isEmpty()) {
      return KnownMachine.NEW;
    }
    Snapshot all = Snapshot.of(pool, null, null);
    List<String> errors = all.errors().stream().filter(machine.errors()::contains).toList();
    int enough = machine.machineId() == null ? 1 : ENOUGH_ALIKE;
    if (!machine.ephemeral()
        || machine.node() != null
        || pool.size() < enough
        || pool.stream().anyMatch(KnownMachine::isUnnamed)) {
      return KnownMachine.unnamed(null, null, null, errors, null);
    }
    Snapshot latest =
        Snapshot.of(pool.stream().sorted(NEWEST_FIRST).limit(enough).toList(), null, null);
    return KnownMachine.unnamed(
        replaced(latest.driver(), all.driver(), machine.driver()),
        replaced(latest.gpuModel(), all.gpuModel(), machine.gpuModel()),
        replaced(latest.gpuCount(), all.gpuCount(), machine.gpuCount()),
        errors,
        null);
  }

  /** The value that the latest machines agree on, unless the new one's is known in the pool too. */
  private static @Nullable String replaced(
      @Nullable String latest, @Nullable String all, @Nullable String now) {
    return Snapshot.parts(latest).size() == 1 && (now == null || !Snapshot.parts(all).contains(now))
        ? latest
        : null;
  }

  /** Whether a machine that did not answer is still remembered. The newest are asked first. */
  private boolean stays(KnownMachine machine) {
    if (answers.isEmpty()) {
      return true;
    }
    if (machine.isUnnamed() && !outlastsTheNamed(machine)) {
      return false;
    }
    RunnerState runner = runners.get(machine.runner());
    boolean lasting = !machine.ephemeral();
    if (runner != null && runner.listed() && runner.wasMissed() && machine.node() == null) {
      return true;
    }
    if (lasting
        && runner == null
        && machine.node() == null
        && Boolean.TRUE.equals(machine.listed())
        && runners.values().stream().anyMatch(RunnerState::listed)) {
      return false;
    }
    String oldest = Report.timeStamp(now.minus(lasting ? MEMORY : EPHEMERAL_MEMORY));
    return requireNonNullElse(machine.seenAt(), oldest).compareTo(oldest) >= 0
        && (machine.node() != null
            || unseen.stream().filter(each -> each.kind().equals(machine.kind())).count()
                < MOST_ALIKE);
  }

  /**
   * Whether an entry with no name may be of a runner that was not seen. Once all have been seen,
   * what it says and they do not is a change.
   */
  private boolean outlastsTheNamed(KnownMachine unnamed) {
    Snapshot named =
        Snapshot.of(
            Stream.concat(seen.stream(), old.stream().filter(each -> !each.isUnnamed())).toList(),
            null,
            null);
    List<Drift> lost = Drift.lost(first, unnamed, named);
    boolean sure =
        sawAll() && (answers.size() > 1 || runners.values().stream().anyMatch(RunnerState::listed));
    if (sure) {
      drift.addAll(lost);
    }
    return !sure && !lost.isEmpty();
  }

  private @Nullable String updateRecommendation() {
    String was = before == null ? null : before.recommended();
    // A broken driver leaves it unknown: the drift is its error, not the lost recommendation.
    String is =
        answers.stream()
            .filter(answer -> answers.size() == 1 || KnownMachine.works(answer))
            .map(answer -> answer.nothingFits() ? Snapshot.NONE : answer.recommended())
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    if (is == null
        || (before != null
            && answers.stream()
                .allMatch(
                    each ->
                        isOutdated(each, before.seenAt(), now)
                            && seen.contains(before.find(each))))) {
      return was;
    }
    // Release 0.1.0 saw one machine of a pool. That others are seen now changes nothing in it.
    boolean firstLook =
        (!added.isEmpty() || seen.size() + unseen.size() > 1)
            && old.stream().allMatch(each -> each.listed() == null)
            && first.runners() != null
            && drift.stream().allMatch(change -> change.what().equals(Drift.ERROR));
    List<String> causes =
        Stream.concat(drift.stream().map(Drift::runner), added.stream().map(KnownMachine::runner))
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    String cause =
        causes.size() == 1
            ? causes.get(0)
            : (old.size() == 1 && added.isEmpty()) ? first.runnerName() : null;
    if (!firstLook) {
      String node =
          seen.stream()
              .filter(each -> cause != null && cause.equals(each.runner()))
              .flatMap(each -> Stream.ofNullable(each.node()))
              .findFirst()
              .orElse(null);
      Drift.changed(first, cause, "recommended", was, is)
          .forEach(change -> drift.add(change.on(node)));
    }
    return is;
  }

  private boolean isIn(KnownMachine machine, String state) {
    RunnerState runner = runners.get(machine.runner());
    return runner != null && runner.is(state);
  }

  private static boolean hasLike(List<KnownMachine> machines, KnownMachine machine) {
    return machines.stream()
        .anyMatch(
            each ->
                each.ephemeral() && each.machineId() == null && each.kind().equals(machine.kind()));
  }
}
