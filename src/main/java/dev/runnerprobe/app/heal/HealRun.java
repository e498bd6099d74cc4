package dev.runnerprobe.app.heal;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ExitCode;
import dev.runnerprobe.app.Forge;
import dev.runnerprobe.app.NoAnswerException;
import dev.runnerprobe.app.ReportSender;
import dev.runnerprobe.app.RunAddress;
import dev.runnerprobe.app.heal.RunnerChecks.Check;
import dev.runnerprobe.app.report.DiagnoseRun;
import dev.runnerprobe.facts.RunnerState;
import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Job;
import dev.runnerprobe.github.RunHistory;
import dev.runnerprobe.github.RunHistory.Attempt;
import dev.runnerprobe.github.Runner;
import dev.runnerprobe.heal.Quarantine;
import dev.runnerprobe.heal.QuarantineLimits;
import dev.runnerprobe.report.FleetAction;
import dev.runnerprobe.report.MachineEntry;
import dev.runnerprobe.report.Result;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Heals one red run: takes out the runners that a probe finds broken, runs their jobs again, and
 * comments.
 */
public final class HealRun {
  private final HealOptions options;
  private final CommandContext context;
  private final ReportSender sender;
  private final RunnerChecks checks;
  private final List<FleetAction> actions = new ArrayList<>();
  private List<Runner> runners = List.of();
  private boolean forgeFailed;

  /** Whether the comment is posted where there is one already, where there is none, or both. */
  private enum Posting {
    UPDATE_ONLY,
    CREATE_ONLY,
    ALWAYS
  }

  public HealRun(HealOptions options, CommandContext context) {
    this.options = options;
    this.context = context;
    this.sender = context.sender();
    this.checks = new RunnerChecks(options, context);
  }

  /**
   * Returns the exit code.
   *
   * @param comments whether to find the run's pull request, where {@code --comment} names none
   */
  public int run(String run, boolean comments) throws InterruptedException {
    RunAddress address = RunAddress.parse(run);
    Forge forge = context.forgeOf(address);
    Attempt latest = forge.ask("read the run", client -> latest(address, new RunHistory(client)));
    // A command that was killed after its re-run has yet to comment.
    Attempt red =
        latest.run().isCompleted() || latest.number() <= 1
            ? latest
            : forge.ask(
                "read the run",
                client -> new RunHistory(client).attempt(latest.run().id(), latest.number() - 1));
    Result.RemoteRun report = new DiagnoseRun(context).report(red, null);
    JobReruns reruns = new JobReruns(red, report.failedJobs(), options.dryRun());
    checkRunners(reruns.withCause("machine"));
    actions.addAll(
        forge.ask(
            "run the jobs again",
            client -> reruns.run(client, latest.number(), this::lacksWorkingRunner)));
    boolean healable = !actions.isEmpty();
    if (!healable) {
      actions.add(
          FleetAction.none(
              null,
              FleetAction.INFO,
              report.failedJobs().isEmpty()
                  ? "No job has failed."
                  : "No job failed because of its machine or a service."));
    }
    Result.Healing result =
        new Result.Healing(context.clock().instant(), actions, report, checks.cleared(), null);
    // A command that finds all done leaves the comment that tells of it.
    boolean repeated =
        latest.number() > red.number()
            && actions.stream()
                .allMatch(
                    action ->
                        action.what().equals(FleetAction.NONE)
                            && action.severity().equals(FleetAction.INFO));
    Result.Healing masked = sender.mask(result);
    int code = sender.write(masked);
    if (!report.failedJobs().isEmpty() && !reruns.isForOldCommit()) {
      Posting posting =
          !healable ? Posting.UPDATE_ONLY : repeated ? Posting.CREATE_ONLY : Posting.ALWAYS;
      code = Math.max(code, comment(masked, red, comments, posting));
    }
    boolean undone =
        forgeFailed
            || checks.forgeFailed()
            || reruns.forgeFailed()
            || !report.run().complete()
            || !red.run().isCompleted();
    return Math.max(code, undone ? ExitCode.NO_ANSWER : ExitCode.OK);
  }

  private static Attempt latest(RunAddress address, RunHistory history)
      throws InterruptedException {
    Attempt named = address.read(history);
    return address.attempt() == 0 && address.job() == 0
        ? named
        : history.attempt(named.run().id(), 0);
  }

  private void checkRunners(List<Job> jobs) throws InterruptedException {
    Map<String, List<Job>> byRunner =
        jobs.stream()
            .filter(job -> job.runnerName() != null && !job.isInHostedGroup())
            .collect(
                Collectors.groupingBy(
                    job -> String.valueOf(job.runnerName()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    if (byRunner.isEmpty()) {
      return;
    }
    try {
      runners = checks.changes().runners();
    } catch (ForgeException e) {
      forgeFailed = !e.isDenied();
      String why =
          "It was not probed or quarantined, which needs the permission administration: write, or organization_self_hosted_runners: write for an organization's runner. A workflow's own token has neither. ";
      byRunner
          .keySet()
          .forEach(
              name ->
                  actions.add(
                      FleetAction.none(
                          name,
                          MachineEntry.WARNING,
                          e.isDenied() ? why.strip() : "It was not probed. " + e.explanation())));
      return;
    }
    List<Check> wanted = new ArrayList<>();
    byRunner.forEach(
        (name, its) -> {
          Runner runner = runnerOf(its.get(0));
          if (runner == null || runner.ephemeral()) {
            actions.add(
                FleetAction.none(
                    name,
                    MachineEntry.WARNING,
                    runner != null || RunnerState.isGenerated(name)
                        ? RunnerChanges.EPHEMERAL
                        : "The runner list that the token can read does not have it. If it is the organization's, the token needs the permission organization_self_hosted_runners: write. If it was ephemeral, take its machine out."));
          } else if (new Quarantine(runner).isOut() && new Quarantine(runner).serving().isEmpty()) {
            actions.add(FleetAction.none(name, FleetAction.INFO, "It is in quarantine already."));
          } else {
            wanted.add(new Check(runner, null, its.stream().map(Job::labels).distinct().toList()));
          }
        });
    actions.addAll(checks.run(wanted, runners));
  }

  /** A repository's runner and its organization's may have the same name. */
  private @Nullable Runner runnerOf(Job job) {
    return runners.stream()
        .filter(each -> each.name().equals(job.runnerName()))
        .min(Comparator.comparing(each -> each.id() != job.runnerId()))
        .orElse(null);
  }

  /** A run is re-run once, which must not be spent on the same broken machine. */
  private boolean lacksWorkingRunner(Job job) {
    Set<String> broken = checks.broken();
    return broken.contains(String.valueOf(job.runnerName()))
        && QuarantineLimits.working(runners, broken).stream()
            .noneMatch(each -> each.hasAll(job.labels()));
  }

  private int comment(Result.Healing masked, Attempt red, boolean search, Posting posting)
      throws InterruptedException {
    String command = "heal " + red.run().workflowFile();
    Integer number = context.outputOptions().comment();
    try {
      number =
          number == null && search
              ? context
                  .forge()
                  .ask("find the run's pull request", client -> pullRequest(client, red))
                  .orElse(null)
              : number;
    } catch (NoAnswerException e) {
      context.printError(e);
      return ExitCode.NO_ANSWER;
    }
    if (number == null) {
      return ExitCode.OK;
    }
    if (posting != Posting.ALWAYS
        && context.forge().hasComment(number, sender.commentKey(masked, command))
            != (posting == Posting.UPDATE_ONLY)) {
      return ExitCode.OK;
    }
    if (options.dryRun()) {
      context.err().println("Would comment on #" + number);
      return ExitCode.OK;
    }
    return sender.comment(number, masked, command);
  }

  private static Optional<Integer> pullRequest(Client client, Attempt red)
      throws InterruptedException {
    if (red.pullRequest() != null || !red.event().startsWith("pull_request")) {
      return Optional.ofNullable(red.pullRequest());
    }
    return Optional.ofNullable(
        new RunHistory(client).pullRequest(red.headOwner(), red.run().branch(), red.commit()));
  }
}
