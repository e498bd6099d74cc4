package dev.runnerprobe.app.heal;

import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Runner;
import dev.runnerprobe.github.RunnerLabels;
import dev.runnerprobe.github.Runs;
import dev.runnerprobe.heal.Quarantine;
import dev.runnerprobe.heal.Quarantine.Change;
import dev.runnerprobe.heal.QuarantineLimits;
import dev.runnerprobe.report.FleetAction;
import dev.runnerprobe.report.MachineEntry;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes runners out of service and puts them back, by their labels. Labels are added before any is
 * removed, so a change that is interrupted loses none. Every failure is a {@link ForgeException}.
 */
final class RunnerChanges {
  static final String EPHEMERAL =
      "An ephemeral runner ends with its job, so it cannot be quarantined. Take its machine out instead: with ARC, kubectl cordon NODE.";

  private static final Duration BACKOFF = Duration.ofSeconds(15);

  private final Client client;
  private final QuarantineLimits limits;
  private final boolean dryRun;

  RunnerChanges(Client client, QuarantineLimits limits, boolean dryRun) {
    this.client = client;
    this.limits = limits;
    this.dryRun = dryRun;
  }

  /** The runners as they are now. Half a list would misjudge the limits, so it is a failure. */
  List<Runner> runners() throws InterruptedException {
    Runs.RunnerList list = new Runs(client).runnersThatMayServe();
    if (list.failure() != null) {
      throw list.failure();
    }
    return list.runners();
  }

  /** What a person can do where this runner's labels cannot take it out; empty where they can. */
  Optional<String> whyNotPossible(Runner runner) {
    if (client.repository().server().isGitea()) {
      return Optional.of(
          "Gitea has no route that changes a runner's labels. Stop the runner's service until it is repaired, or from Gitea 1.26 disable it on its page.");
    }
    if (runner.ephemeral() || new Quarantine(runner).ownLabels().isEmpty()) {
      return Optional.of(
          runner.ephemeral()
              ? EPHEMERAL
              : "It has no custom label that could be taken away. Stop the runner's service, or for a pod cordon its node (kubectl cordon NODE).");
    }
    // In an address, such a name would mean all of the runner's labels, or the runner itself.
    return runner.custom().stream()
        .filter(label -> label.matches("\\.\\.?"))
        .findFirst()
        .map(
            label ->
                "Its label '"
                    + label
                    + "' cannot be removed through the API. Remove that on the runner's page.");
  }

  /**
   * Takes the runner out, unless a limit forbids it.
   *
   * @param broken the runners in which a probe has found an error
   * @param asked the labels of the jobs that failed on it
   */
  FleetAction quarantine(
      Runner listed, boolean byPerson, String why, Set<String> broken, List<List<String>> asked)
      throws InterruptedException {
    List<Runner> all = runners();
    Runner runner = newest(listed, all);
    Quarantine state = new Quarantine(runner);
    Change change = state.begin(byPerson, today());
    if (change.isEmpty()) {
      return FleetAction.none(
          runner.name(), FleetAction.INFO, "It is in quarantine already. " + why);
    }
    Optional<String> objection =
        state.serving().isEmpty() ? Optional.empty() : limits.objection(runner, all, broken, asked);
    if (objection.isEmpty() && !dryRun) {
      add(runner, change.added());
      objection = state.isOut() ? objection : objectionNow(runner, all, broken, asked);
      if (objection.isPresent()) {
        remove(runner, change.added());
      } else {
        remove(runner, change.removed());
      }
    }
    if (objection.isPresent()) {
      return FleetAction.none(
          runner.name(),
          MachineEntry.ERROR,
          "Not quarantined, because %s. %s %s"
              .formatted(
                  objection.get(),
                  why,
                  byPerson
                      ? "Pass --force to do it anyway."
                      : "Repair it, or run: runnerprobe quarantine --force " + runner.name()));
    }
    boolean reachable =
        asked.stream()
            .anyMatch(
                labels ->
                    labels.stream()
                        .noneMatch(
                            label -> state.ownLabels().stream().anyMatch(label::equalsIgnoreCase)));
    return action(
        FleetAction.QUARANTINE,
        runner,
        change,
        reachable ? why + " Jobs that ask for none of its custom labels still reach it." : why,
        reachable ? MachineEntry.WARNING : FleetAction.INFO);
  }

  /**
   * Another command may have passed the same limits meanwhile. It has marked its runner by now, or
   * will see our marks. Where each sees the other's, the one with the lower id waits for the other
   * to give way.
   */
  private Optional<String> objectionNow(
      Runner runner, List<Runner> before, Set<String> broken, List<List<String>> asked)
      throws InterruptedException {
    List<Runner> now = runners();
    Optional<String> objection = limits.objection(runner, now, broken, asked);
    if (objection.isEmpty()
        || now.stream()
            .anyMatch(
                each ->
                    each.id() < runner.id()
                        && new Quarantine(each).isOut()
                        && !new Quarantine(newest(each, before)).isOut())) {
      return objection;
    }
    client.pause(BACKOFF);
    return limits.objection(runner, runners(), broken, asked);
  }

  /** Puts the runner back, unless a person has taken it out meanwhile. */
  FleetAction release(Runner listed, boolean byPerson, String why) throws InterruptedException {
    Runner runner = newest(listed, runners());
    Quarantine state = new Quarantine(runner);
    if (!byPerson && state.isHeldByPerson()) {
      return keepHeld(runner);
    }
    Change change = state.end(byPerson);
    apply(runner, change);
    Runner after = byPerson || dryRun ? runner : newest(runner, runners());
    if (!byPerson && new Quarantine(after).isHeldByPerson()) {
      return keepHeld(after);
    }
    return state.isOut()
        ? action(FleetAction.RELEASE, runner, change, why, FleetAction.INFO)
        : action(FleetAction.NONE, runner, change, "It is not in quarantine.", FleetAction.INFO);
  }

  /** Finishes a person's quarantine that was interrupted or crossed. */
  FleetAction keepHeld(Runner runner) throws InterruptedException {
    Change change = new Quarantine(runner).begin(true, today());
    apply(runner, change);
    return action(
        change.isEmpty() ? FleetAction.NONE : FleetAction.QUARANTINE,
        runner,
        change,
        "A person put it in quarantine. To put it back, run: runnerprobe release " + runner.name(),
        FleetAction.INFO);
  }

  /** Null where the runner has no old count of its quarantines. */
  @Nullable FleetAction forget(Runner runner) throws InterruptedException {
    Change change = new Quarantine(runner).forget(today());
    apply(runner, change);
    return change.isEmpty()
        ? null
        : action(
            FleetAction.NONE,
            runner,
            change,
            "It has not been quarantined for "
                + Quarantine.DAYS
                + " days, so its count is removed.",
            FleetAction.INFO);
  }

  void addProbeLabel(Runner runner) throws InterruptedException {
    apply(runner, new Change(List.of(new Quarantine(runner).probeLabel()), List.of()));
  }

  /** A runner that another command has quarantined meanwhile keeps the label. */
  void removeProbeLabel(Runner runner) throws InterruptedException {
    String label = new Quarantine(runner).probeLabel();
    List<String> left = new RunnerLabels(client, runner).remove(label);
    if (left != null && left.stream().anyMatch(Quarantine::isMark)) {
      add(runner, List.of(label));
    }
  }

  private void apply(Runner runner, Change change) throws InterruptedException {
    if (!dryRun) {
      add(runner, change.added());
      remove(runner, change.removed());
    }
  }

  private void add(Runner runner, List<String> labels) throws InterruptedException {
    if (!labels.isEmpty()) {
      new RunnerLabels(client, runner).add(labels);
    }
  }

  /**
   * Where a quarantine and a release cross, each removes what the other counts on. The later one
   * puts it back.
   */
  private void remove(Runner runner, List<String> labels) throws InterruptedException {
    for (String label : labels) {
      List<String> left = new RunnerLabels(client, runner).remove(label);
      String other = Quarantine.counterpart(label);
      boolean paired = Quarantine.isMark(label) || !Runner.isQuarantineLabel(label);
      if (paired && left != null && left.stream().noneMatch(other::equalsIgnoreCase)) {
        add(runner, List.of(other));
      }
    }
  }

  private FleetAction action(
      String what, Runner runner, Change change, String why, String severity) {
    return new FleetAction(
        what, runner.name(), null, null, why, severity, change.added(), change.removed(), dryRun);
  }

  private static Runner newest(Runner listed, List<Runner> all) {
    return all.stream().filter(listed::isSame).findFirst().orElse(listed);
  }

  private LocalDate today() {
    return LocalDate.ofInstant(client.serverNow(), ZoneOffset.UTC);
  }
}
