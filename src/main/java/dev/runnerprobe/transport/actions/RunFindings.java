package dev.runnerprobe.transport.actions;

import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.github.Job;
import dev.runnerprobe.probe.Target;
import dev.runnerprobe.text.Durations;
import java.time.Duration;
import java.util.List;

/** What is said of runs and jobs that did not go well. */
final class RunFindings {
  static final Finding MAY_BE_LEFT =
      FindingKind.RUN_LEFT.found(
          "The dispatch may have made a run that runnerprobe could not find.",
          null,
          "See the repository's Actions page before you dispatch again.");

  private RunFindings() {}

  static Finding timedOut(Duration timeout) {
    return FindingKind.RUN_TIMEOUT.found(
        "The run did not end within " + Durations.format(timeout) + ".",
        null,
        "Open the run's page to see where it hangs, or raise --timeout.");
  }

  static Finding wrongLabel(Target target, List<Job> jobs) {
    return FindingKind.WRONG_LABEL.found(
        "No job of the run asked for " + target.name() + ", so its log is not that machine's.",
        "its jobs asked for " + jobs.stream().map(Job::labels).distinct().limit(20).toList(),
        "Make the workflow's runs-on use its label input.");
  }

  static Finding cut(String what) {
    return FindingKind.OUTPUT_CUT.found(
        "The " + what + " is too large or damaged, so only its start was read.",
        null,
        "Make the probe's " + what + " smaller.");
  }

  static Finding jobFailed(String conclusion) {
    return FindingKind.JOB_FAILED.found(
        "The probe job did not succeed, so its log may be cut short.",
        "conclusion " + conclusion,
        "Open the run's page to see why.");
  }

  static Finding neverRan(String conclusion) {
    String fix =
        switch (conclusion) {
          case "cancelled" ->
              "A person, or a newer run in its concurrency group, cancelled it: dispatch again.";
          case "skipped" -> "Check the job's \"if\" and the jobs that it needs.";
          case "action_required" -> "Approve the run on its page, then dispatch again.";
          default -> "Open the run's page: the workflow may be invalid, or blocked by a policy.";
        };
    return FindingKind.JOB_NOT_RUN.found(
        "The run ended (" + conclusion + ") before a runner took the job.", null, fix);
  }
}
