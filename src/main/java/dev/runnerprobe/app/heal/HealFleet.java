package dev.runnerprobe.app.heal;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ExitCode;
import dev.runnerprobe.app.NoAnswerException;
import dev.runnerprobe.app.ReportSender;
import dev.runnerprobe.app.heal.RunnerChecks.Check;
import dev.runnerprobe.app.history.HistoryOptions;
import dev.runnerprobe.app.history.ReadHistory;
import dev.runnerprobe.github.Runner;
import dev.runnerprobe.heal.Quarantine;
import dev.runnerprobe.render.Format;
import dev.runnerprobe.report.FleetAction;
import dev.runnerprobe.report.MachineEntry;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.report.RunnerRecord;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts back the quarantined runners that a probe finds healthy, and probes the suspects. */
public final class HealFleet {
  private final HealOptions options;
  private final CommandContext context;
  private final ReportSender sender;
  private final ReadHistory history;
  private final RunnerChecks checks;
  private final List<FleetAction> actions = new ArrayList<>();
  private int exitCode = ExitCode.OK;

  public HealFleet(HealOptions options, HistoryOptions past, CommandContext context) {
    this.options = options;
    this.context = context;
    this.sender = context.sender();
    this.history = new ReadHistory(past, context);
    this.checks = new RunnerChecks(options, context);
  }

  /**
   * Returns the exit code. The releases come first, since the history may use up the quota, and a
   * runner in service may be busy for long.
   */
  public int run() throws InterruptedException {
    List<Runner> runners = runners();
    if (runners.isEmpty()) {
      actions.add(
          FleetAction.none(
              null,
              MachineEntry.WARNING,
              "The token can list no runner. An organization's need the permission organization_self_hosted_runners: write."));
    }
    List<Check> due = new ArrayList<>();
    for (Runner runner : runners) {
      Quarantine state = new Quarantine(runner);
      if (state.isHeldByPerson()) {
        checks.attempt(runner, "", () -> checks.changes().keepHeld(runner)).ifPresent(actions::add);
      } else if (state.isOut() && state.serving().isEmpty() && state.keepsComingBack()) {
        actions.add(
            FleetAction.none(
                runner.name(),
                MachineEntry.ERROR,
                "It has come back to quarantine %d times, so it stays there. Repair it, then run: runnerprobe release %s"
                    .formatted(Quarantine.MOST_TIMES, runner.name())));
      } else if (state.isOut()) {
        due.add(new Check(runner, null, List.of()));
      } else if (!state.hasProbeLabel()) {
        checks.attempt(runner, "", () -> checks.changes().forget(runner)).ifPresent(actions::add);
      }
    }
    actions.addAll(checks.run(due, runners));
    Result.History past = past();
    probeInService(
        runners,
        past == null ? List.of() : past.runners().stream().filter(RunnerRecord::suspect).toList());
    Result.Healing result =
        sender.mask(new Result.Healing(context.clock().instant(), actions, past));
    exitCode = Math.max(exitCode, sender.write(result));
    if (options.dryRun()) {
      sender.describe(context.err());
    } else {
      exitCode = Math.max(exitCode, sender.comment(result, "heal"));
      result.actions().stream()
          .filter(FleetAction::isError)
          .forEach(action -> announce(action, result));
    }
    return Math.max(
        exitCode,
        checks.forgeFailed() || history.dashboardFailed() ? ExitCode.NO_ANSWER : ExitCode.OK);
  }

  private List<Runner> runners() {
    return context.forge().ask("list the runners", client -> checks.changes().runners());
  }

  private Result.@Nullable History past() throws InterruptedException {
    try {
      return history.update(!options.dryRun());
    } catch (NoAnswerException e) {
      failed(e);
      return null;
    }
  }

  /** The suspects, and the runners that an earlier probe did not reach. */
  private void probeInService(List<Runner> runners, List<RunnerRecord> suspects)
      throws InterruptedException {
    Map<String, String> suspicions = new HashMap<>();
    for (RunnerRecord suspect : suspects) {
      String why = requireNonNullElse(suspect.why(), "It fails more often than its peers.");
      Runner listed =
          runners.stream()
              .filter(
                  each ->
                      each.name().equals(suspect.name())
                          && !each.ephemeral()
                          && !suspect.ephemeral())
              .findFirst()
              .orElse(null);
      if (listed != null) {
        // The failures that led to a quarantine stay in the history after the repair.
        boolean explained = new Quarantine(listed).wasOutLately() && suspect.recent().contains("M");
        if (!explained) {
          suspicions.put(suspect.name(), why);
        }
      } else {
        actions.add(
            FleetAction.none(
                suspect.name(),
                suspect.ephemeral() ? MachineEntry.ERROR : MachineEntry.WARNING,
                why
                    + " It is no listed runner, so it was not probed. If it is a node of ARC, run kubectl cordon on it."));
      }
    }
    List<Check> due =
        runners.stream()
            .filter(each -> !new Quarantine(each).isOut())
            .filter(
                each -> suspicions.containsKey(each.name()) || new Quarantine(each).hasProbeLabel())
            .map(each -> new Check(each, suspicions.get(each.name()), List.of()))
            .toList();
    actions.addAll(checks.run(due, runners));
  }

  /** One comment for each runner and week, so that an hourly run does not repeat itself. */
  private void announce(FleetAction action, Result.Healing all) {
    LocalDate today = LocalDate.ofInstant(all.generatedAt(), ZoneOffset.UTC);
    String key =
        "heal %s %d %d"
            .formatted(
                action.runner(),
                today.get(IsoFields.WEEK_BASED_YEAR),
                today.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
    try {
      history.announce(
          key,
          Format.MARKDOWN.render(new Result.Healing(all.generatedAt(), List.of(action), null)));
    } catch (NoAnswerException e) {
      failed(e);
    }
  }

  private void failed(NoAnswerException cause) {
    context.printError(cause);
    exitCode = ExitCode.NO_ANSWER;
  }
}
