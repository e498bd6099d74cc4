package dev.runnerprobe.app.heal;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ReportSender;
import dev.runnerprobe.github.Runner;
import dev.runnerprobe.heal.QuarantineLimits;
import dev.runnerprobe.report.FleetAction;
import dev.runnerprobe.report.MachineEntry;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.text.InputException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Takes one runner out or puts it back, because a person says so. */
public final class ChangeRunner {
  private static final int MOST_NAMED = 20;

  private final String name;
  private final boolean dryRun;
  private final CommandContext context;
  private final ReportSender sender;

  /** The runner is given by its name or its id. */
  public ChangeRunner(String name, boolean dryRun, CommandContext context) {
    this.name = name;
    this.dryRun = dryRun;
    this.context = context;
    this.sender = context.sender();
  }

  /** Returns the exit code. With {@code force}, no limit holds. */
  public int quarantine(boolean force) {
    return send(
        "quarantine",
        context
            .forge()
            .ask(
                "quarantine " + name,
                client -> {
                  RunnerChanges changes =
                      new RunnerChanges(
                          client, force ? QuarantineLimits.NONE : QuarantineLimits.USUAL, dryRun);
                  Runner runner = find(changes.runners());
                  Optional<String> impossible = changes.whyNotPossible(runner);
                  return impossible.isPresent()
                      ? FleetAction.none(runner.name(), MachineEntry.ERROR, impossible.get())
                      : changes.quarantine(
                          runner,
                          true,
                          "A person asked for it, and only a person releases it."
                              + (runner.busy() ? " Its present job goes on." : ""),
                          Set.of(),
                          List.of());
                }));
  }

  /** Returns the exit code. */
  public int release() {
    return send(
        "release",
        context
            .forge()
            .ask(
                "release " + name,
                client -> {
                  RunnerChanges changes = new RunnerChanges(client, QuarantineLimits.NONE, dryRun);
                  return changes.release(find(changes.runners()), true, "A person asked for it.");
                }));
  }

  private Runner find(List<Runner> runners) {
    List<Runner> named =
        runners.stream().filter(each -> each.name().equalsIgnoreCase(name)).toList();
    List<Runner> found =
        named.isEmpty()
            ? runners.stream().filter(each -> String.valueOf(each.id()).equals(name)).toList()
            : named;
    if (found.size() > 1) {
      throw new InputException(
          "several runners are named "
              + name
              + "; give the id of one: "
              + found.stream()
                  .map(
                      each ->
                          each.id()
                              + (each.ofOrganization()
                                  ? " (the organization's)"
                                  : " (the repository's)"))
                  .collect(Collectors.joining(", ")));
    }
    if (found.isEmpty()) {
      String known =
          runners.stream()
              .map(Runner::name)
              .sorted()
              .limit(MOST_NAMED)
              .collect(Collectors.joining(", "));
      throw new InputException(
          "no runner that the token can list is named "
              + name
              + (known.isEmpty() ? "" : "; some are " + known)
              + ". An organization's runners need the permission organization_self_hosted_runners: write");
    }
    return found.get(0);
  }

  private int send(String command, FleetAction action) {
    Result.Healing result =
        sender.mask(new Result.Healing(context.clock().instant(), List.of(action), null));
    int code = sender.write(result);
    if (dryRun) {
      sender.describe(context.err());
      return code;
    }
    return sender.comment(result, command + " " + action.runner());
  }
}
