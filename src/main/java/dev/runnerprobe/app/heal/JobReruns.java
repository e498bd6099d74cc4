package dev.runnerprobe.app.heal;

import static java.util.Objects.requireNonNull;

import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Job;
import dev.runnerprobe.github.RunHistory;
import dev.runnerprobe.github.RunHistory.Attempt;
import dev.runnerprobe.github.RunHistory.Listed;
import dev.runnerprobe.github.Runs;
import dev.runnerprobe.github.Workflows;
import dev.runnerprobe.heal.RerunPlan;
import dev.runnerprobe.report.Failure;
import dev.runnerprobe.report.FleetAction;
import dev.runnerprobe.report.MachineEntry;
import dev.runnerprobe.report.RanJob;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Runs the jobs of one red run again whose cause is the machine or a service. */
final class JobReruns {
  private static final String BY_HAND = " A maintainer can run it again from its page.";

  private static final String ALREADY_RERUN = "The run has been started again already.";
  private static final Pattern EXCEPTION = Pattern.compile("\\w(?:Error|Exception)\\b");
  private static final Pattern CANCELS = Pattern.compile("cancel-in-progress: *+(?!false)");

  private final Attempt red;
  private final boolean dryRun;

  /** The jobs that were given a cause. */
  private final Map<Job, RanJob> failed = new LinkedHashMap<>();

  private boolean forgeFailed;
  private boolean superseded;

  JobReruns(Attempt red, List<RanJob> diagnosed, boolean dryRun) {
    this.red = red;
    this.dryRun = dryRun;
    for (Job job : red.jobs()) {
      diagnosed.stream()
          .filter(each -> each.id().equals(String.valueOf(job.id())))
          .forEach(each -> failed.put(job, each));
    }
  }

  List<Job> withCause(String... causes) {
    return failed.keySet().stream()
        .filter(job -> List.of(causes).contains(entry(job).cause()))
        .toList();
  }

  /** Whether the run proved to be of a commit that its pull request has left. */
  boolean isForOldCommit() {
    return superseded && red.event().startsWith("pull_request");
  }

  boolean forgeFailed() {
    return forgeFailed;
  }

  /**
   * One action for each such job.
   *
   * @param latest the number of the run's latest attempt
   * @param lacksRunner whether only broken runners could take a job
   */
  List<FleetAction> run(Client client, int latest, Predicate<Job> lacksRunner)
      throws InterruptedException {
    List<Job> jobs = withCause("machine", "service");
    if (latest > red.number()) {
      return all(jobs, FleetAction.INFO, ALREADY_RERUN);
    }
    if (!red.run().isCompleted()) {
      return all(
          jobs,
          MachineEntry.WARNING,
          "It cannot run again until its run has ended. Run heal again then.");
    }
    if (red.number() > 1) {
      return all(
          jobs, MachineEntry.WARNING, "The run was run again once, and is not again." + BY_HAND);
    }
    if (red.run().conclusion().equals("cancelled")
        && !failed
            .keySet()
            .containsAll(
                red.jobs().stream().filter(job -> job.conclusion().equals("cancelled")).toList())) {
      return all(jobs, FleetAction.INFO, "The run was cancelled, so it is not run again.");
    }
    if (red.run().conclusion().equals("success")) {
      return all(jobs, FleetAction.INFO, "The run passed without this job.");
    }
    if (client.repository().server().isGitea()) {
      return all(
          jobs, MachineEntry.WARNING, "Gitea 1.25 has no route that runs a job again." + BY_HAND);
    }
    List<FleetAction> actions =
        new ArrayList<>(
            all(
                jobs.stream().filter(lacksRunner).toList(),
                MachineEntry.WARNING,
                "No working runner has its labels. Run it again once one does."));
    List<Job> wanted = jobs.stream().filter(lacksRunner.negate()).toList();
    actions.addAll(wanted.isEmpty() ? List.of() : rerun(client, wanted));
    return actions;
  }

  private List<FleetAction> rerun(Client client, List<Job> wanted) throws InterruptedException {
    RerunPlan plan =
        RerunPlan.of(red.jobs(), List.copyOf(failed.keySet()), wanted, this::isUnexplained);
    if (plan.call() == RerunPlan.Call.NONE_AS_MOST_FAILED) {
      return all(
          wanted,
          MachineEntry.WARNING,
          "Most of the run failed (%d of %d jobs), so nothing is run again."
                  .formatted(failed.size(), red.jobs().size())
              + " A maintainer can do that once the cause is gone.");
    }
    try {
      superseded = isSuperseded(client);
      if (superseded) {
        return all(wanted, FleetAction.INFO, "Its branch has a newer run, so it is not run again.");
      }
      // A probe has taken minutes, in which a person or another heal may have done this.
      if (wasRerun(client)) {
        return all(wanted, FleetAction.INFO, ALREADY_RERUN);
      }
      if (!dryRun) {
        send(client, plan);
      }
    } catch (ForgeException e) {
      if (!wasRerunDespite(client)) {
        forgeFailed |= !e.isDenied();
        return all(wanted, MachineEntry.ERROR, "It could not be run again. " + e.explanation());
      }
      if (!e.isOutage()) {
        return all(wanted, FleetAction.INFO, ALREADY_RERUN);
      }
    }
    return wanted.stream()
        .map(
            job ->
                plan.jobs().contains(job)
                    ? FleetAction.onJob(
                        FleetAction.RERUN,
                        entry(job),
                        FleetAction.INFO,
                        plan.call() == RerunPlan.Call.ONE_JOB
                            ? "The jobs that need it run again too."
                            : "All of the run's failed and cancelled jobs run again.",
                        dryRun)
                    : none(
                        job,
                        MachineEntry.WARNING,
                        "GitHub runs one job again or all that failed, and others failed for reasons of their own."
                            + BY_HAND))
        .toList();
  }

  /**
   * An old commit of a pull request no longer counts, and its re-run may cancel the run of the new
   * one.
   */
  private boolean isSuperseded(Client client) throws InterruptedException {
    List<Listed> newer;
    try {
      newer = new RunHistory(client).runsAfter(red);
    } catch (ForgeException e) {
      if (!e.isDenied()) {
        throw e;
      }
      return false;
    }
    if (red.event().startsWith("pull_request")
        || newer.stream().noneMatch(run -> run.conclusion().isEmpty())) {
      return newer.stream()
          .anyMatch(
              run -> run.event().startsWith("pull_request") && run.event().equals(red.event()));
    }
    String source =
        new Workflows(client)
            .source(red.run().workflowFile().replaceFirst(".*/", ""), red.commit());
    return source == null || CANCELS.matcher(source).find();
  }

  private void send(Client client, RerunPlan plan) throws InterruptedException {
    if (plan.call() == RerunPlan.Call.ONE_JOB) {
      new Runs(client).rerunJob(plan.jobs().get(0).id());
    } else {
      new Runs(client).rerunFailedJobs(red.run().id());
    }
  }

  private boolean wasRerun(Client client) throws InterruptedException {
    return new RunHistory(client).hasMovedOn(red);
  }

  /** A reply may be lost, and GitHub refuses the second of two requests. */
  private boolean wasRerunDespite(Client client) throws InterruptedException {
    try {
      return wasRerun(client);
    } catch (ForgeException e) {
      return false;
    }
  }

  private boolean isUnexplained(Job job) {
    Failure failure = requireNonNull(entry(job).failure());
    return failure.rule().matches("no-sign|closing")
        && failure.tests().isEmpty()
        && failure.lines().stream().noneMatch(line -> EXCEPTION.matcher(line).find());
  }

  private List<FleetAction> all(List<Job> jobs, String severity, String why) {
    return jobs.stream().map(job -> none(job, severity, why)).toList();
  }

  private FleetAction none(Job job, String severity, String why) {
    return FleetAction.onJob(FleetAction.NONE, entry(job), severity, why, false);
  }

  private RanJob entry(Job job) {
    return requireNonNull(failed.get(job));
  }
}
