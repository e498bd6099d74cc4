package dev.runnerprobe.app.heal;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.probe.RunnerProbes;
import dev.runnerprobe.app.probe.RunnerProbes.Outcome;
import dev.runnerprobe.app.probe.RunnerProbes.State;
import dev.runnerprobe.app.probe.RunnerProbes.Wanted;
import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Runner;
import dev.runnerprobe.heal.Quarantine;
import dev.runnerprobe.report.FleetAction;
import dev.runnerprobe.report.MachineEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Probes runners, and lets only what the probe shows take one out or put it back. */
final class RunnerChecks {
  /**
   * A runner with more idle twins than this gets a label of its own, so that they are not probed
   * too.
   */
  private static final int MOST_TWINS = 4;

  private final HealOptions options;
  private final CommandContext context;
  private final RunnerProbes probes;
  private final Set<String> broken = new HashSet<>();
  private final List<String> cleared = new ArrayList<>();
  private final Set<Long> labelled = new HashSet<>();
  private final Map<Long, ForgeException> refusals = new HashMap<>();
  private boolean forgeFailed;

  /**
   * A runner to probe.
   *
   * @param suspicion why the history makes it a suspect, if it does
   * @param asked the labels of the jobs that failed on it
   */
  record Check(Runner runner, @Nullable String suspicion, List<List<String>> asked) {}

  /** A change to one runner. */
  interface Step {
    @Nullable FleetAction take() throws InterruptedException;
  }

  RunnerChecks(HealOptions options, CommandContext context) {
    this.options = options;
    this.context = context;
    this.probes = new RunnerProbes(options.workflow(), options.ref(), options.timeouts(), context);
  }

  /** The names of the runners in which a probe has found an error. */
  Set<String> broken() {
    return Set.copyOf(broken);
  }

  List<String> cleared() {
    return List.copyOf(cleared);
  }

  /** Whether a fault of the forge has left something undone. */
  boolean forgeFailed() {
    return forgeFailed;
  }

  /** With a new allowance of time for faults, since a probe takes minutes. */
  RunnerChanges changes() {
    Client client = context.forge().ask("sign in", signedIn -> signedIn);
    return new RunnerChanges(client, options.limits(), options.dryRun());
  }

  /** One action for each check. */
  List<FleetAction> run(List<Check> checks, List<Runner> all) throws InterruptedException {
    List<Runner> online = checks.stream().map(Check::runner).filter(Runner::online).toList();
    Map<Long, Outcome> outcomes = options.dryRun() ? Map.of() : probe(online, all);
    for (Runner runner : online) {
      Outcome outcome = outcomes.get(runner.id());
      if (outcome != null && outcome.state() == State.BROKEN) {
        broken.add(runner.name());
      } else if (outcome != null && outcome.state() == State.HEALTHY) {
        cleared.add(runner.name());
      }
    }
    List<FleetAction> actions = new ArrayList<>();
    for (Check check : checks) {
      Outcome outcome = outcomes.get(check.runner().id());
      attempt(
              check.runner(),
              outcome == null ? "" : outcome.why() + " ",
              () -> decide(check, outcome))
          .ifPresent(actions::add);
    }
    return actions;
  }

  /** A refusal or a fault of the forge becomes an action that says so, and the rest goes on. */
  Optional<FleetAction> attempt(Runner runner, String lead, Step step) throws InterruptedException {
    try {
      return Optional.ofNullable(step.take());
    } catch (ForgeException e) {
      forgeFailed |= !e.isDenied();
      return Optional.of(
          FleetAction.none(
              runner.name(),
              new Quarantine(runner).isOut() ? MachineEntry.ERROR : MachineEntry.WARNING,
              lead + "Its labels could not be changed. " + e.explanation()));
    }
  }

  /**
   * No forge sends a job to a name. An idle runner takes one of a few that are sent; another needs
   * a label to wait for. So does one that shares its name, by which an answer is known.
   */
  private Map<Long, Outcome> probe(List<Runner> runners, List<Runner> all)
      throws InterruptedException {
    List<Wanted> first = new ArrayList<>();
    for (Runner runner : runners) {
      long twins =
          all.stream().filter(each -> each.isIdle() && each.hasAll(runner.labels())).count() - 1;
      boolean sharesName =
          all.stream().filter(each -> each.name().equals(runner.name())).count() > 1;
      first.add(wanted(runner, sharesName || !runner.isIdle() || twins > MOST_TWINS));
    }
    Map<Long, Outcome> outcomes = probes.probe(first);
    List<Wanted> again = new ArrayList<>();
    for (int i = 0; i < runners.size(); i++) {
      Outcome outcome = outcomes.get(runners.get(i).id());
      if (outcome != null
          && outcome.state() == State.NOT_REACHED
          && !labelled.contains(runners.get(i).id())) {
        Wanted byLabel = wanted(runners.get(i), true);
        again.addAll(byLabel.equals(first.get(i)) ? List.of() : List.of(byLabel));
      }
    }
    outcomes.putAll(probes.probe(again));
    return outcomes;
  }

  private Wanted wanted(Runner runner, boolean needsLabel) throws InterruptedException {
    Quarantine state = new Quarantine(runner);
    long id = runner.id();
    if (state.hasProbeLabel()) {
      labelled.add(id);
    } else if ((needsLabel || state.isOut())
        && !refusals.containsKey(id)
        && changes().whyNotPossible(runner).isEmpty()) {
      try {
        changes().addProbeLabel(runner);
        labelled.add(id);
      } catch (ForgeException e) {
        refusals.put(id, e);
      }
    }
    return new Wanted(
        id,
        runner.name(),
        labelled.contains(id) ? state.probeLabel() : runner.name(),
        state.ownLabels());
  }

  private FleetAction decide(Check check, @Nullable Outcome outcome) throws InterruptedException {
    Runner runner = check.runner();
    boolean out = new Quarantine(runner).isOut();
    String lead = check.suspicion() == null ? "" : check.suspicion() + " ";
    if (!runner.online()) {
      return FleetAction.none(
          runner.name(),
          MachineEntry.WARNING,
          lead + "It is offline, so it takes no job and was not probed.");
    }
    if (outcome == null) {
      return out
          ? changes().release(runner, false, "This needs a probe that finds no error.")
          : quarantine(check, lead + "This needs a probe that finds an error.");
    }
    if (outcome.state() == State.BROKEN) {
      FleetAction action = quarantine(check, lead + "A probe found an error. " + outcome.why());
      if (!out && action.what().equals(FleetAction.NONE)) {
        removeProbeLabel(runner);
      }
      return action;
    }
    if (out) {
      return outcome.state() == State.HEALTHY
          ? changes().release(runner, false, outcome.why())
          : FleetAction.none(
              runner.name(),
              MachineEntry.WARNING,
              "It stays in quarantine, since no whole probe was made. " + outcome.why());
    }
    if (outcome.state() == State.NOT_REACHED) {
      ForgeException refusal = refusals.get(runner.id());
      String next =
          refusal != null
              ? " " + refusal.explanation()
              : labelled.contains(runner.id()) ? " The next runnerprobe heal probes it." : "";
      return FleetAction.none(
          runner.name(),
          MachineEntry.WARNING,
          lead + "It stays in service, since no probe reached it. " + outcome.why() + next);
    }
    removeProbeLabel(runner);
    String found =
        outcome.state() == State.HEALTHY
            ? "A probe found no error"
            : "A probe found no error, but was not whole";
    return check.suspicion() == null
        ? FleetAction.none(runner.name(), FleetAction.INFO, found + ", so it stays in service.")
        : FleetAction.none(
            runner.name(),
            MachineEntry.ERROR,
            lead
                + found
                + ", so it stays in service and a person should look at it. To take it out, run: runnerprobe quarantine "
                + runner.name());
  }

  private FleetAction quarantine(Check check, String why) throws InterruptedException {
    Optional<String> impossible = changes().whyNotPossible(check.runner());
    return impossible.isPresent()
        ? FleetAction.none(
            check.runner().name(), MachineEntry.WARNING, why + " " + impossible.get())
        : changes().quarantine(check.runner(), false, why, broken, check.asked());
  }

  private void removeProbeLabel(Runner runner) throws InterruptedException {
    if (labelled.contains(runner.id())) {
      changes().removeProbeLabel(runner);
    }
  }
}
