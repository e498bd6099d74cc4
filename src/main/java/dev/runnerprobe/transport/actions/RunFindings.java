package dev.runnerprobe.transport.actions;

import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Job;
import dev.runnerprobe.probe.Target;
import dev.runnerprobe.text.Durations;
import dev.runnerprobe.transport.Capture.Remark;
import java.time.Duration;
import java.util.List;

/** What is said of runs and jobs that did not go well. */
final class RunFindings {
  static final Remark MAY_BE_LEFT =
      new Remark(
          "run-left",
          "The dispatch may have made a run that runnerprobe could not find.",
          null,
          "See the repository's Actions page before you dispatch again.");

  private RunFindings() {}

  static Remark of(ForgeException e) {
    return new Remark(e.id(), e.cause(), e.evidence(), e.fix());
  }

  static Remark timedOut(Duration timeouts) {
    return new Remark(
        "run-timeout",
        "The run did not end within " + Durations.format(timeouts) + ".",
        null,
        "Open the run's page to see where it hangs, or raise --timeout.");
  }

  static Remark wrongLabel(Target target, List<Job> jobs) {
    return new Remark(
        "wrong-label",
        "No job of the run asked for " + target.name() + ", so its log is not that machine's.",
        "its jobs asked for " + jobs.stream().map(Job::labels).distinct().limit(20).toList(),
        "Make the workflow's runs-on use its label input.");
  }

  static Remark cut(String what) {
    return new Remark(
        "output-cut",
        "The " + what + " is too large or damaged, so only its start was read.",
        null,
        "Make the probe's " + what + " smaller.");
  }

  static Remark brokeOff(String conclusion) {
    return new Remark(
        "job-failed",
        "The probe job did not succeed, so its log may be cut short.",
        "conclusion " + conclusion,
        "Open the run's page to see why.");
  }

  static Remark neverRan(String conclusion) {
    String fix =
        switch (conclusion) {
          case "cancelled" ->
              "A person, or a newer run in its concurrency group, cancelled it: dispatch again.";
          case "skipped" -> "Check the job's \"if\" and the jobs that it needs.";
          case "action_required" -> "Approve the run on its page, then dispatch again.";
          default -> "Open the run's page: the workflow may be invalid, or barred by a policy.";
        };
    return new Remark(
        "job-not-run",
        "The run ended (" + conclusion + ") before a runner took the job.",
        null,
        fix);
  }
}
