package dev.runnerprobe.transport.actions;

import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.Downloads;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Job;
import dev.runnerprobe.github.Run;
import dev.runnerprobe.github.Timing;
import dev.runnerprobe.probe.ProbeWorkflow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what a finished job printed, allowing for a log that is late. */
final class OutputReader {
  private static final Duration MISSING_WAIT = Duration.ofSeconds(45);
  private static final Duration PARTIAL_WAIT = Duration.ofSeconds(15);

  /** The log of a job that broke off may never get its end. */
  private static final Duration FAILED_JOB_WAIT = Duration.ofSeconds(3);

  private static final Pattern END = Pattern.compile("(?m)runnerprobe-end$");

  private final Downloads downloads;
  private final Timing timing;
  private final @Nullable String artifact;

  OutputReader(Client client, Timing timing, @Nullable String artifact) {
    this.downloads = new Downloads(client);
    this.timing = timing;
    this.artifact = artifact;
  }

  /**
   * The jobs' logs, then the artifact. Doubts are added to {@code findings}. Throws {@link
   * ForgeException} only where nothing could be read, or the runner refused a job of our workflow.
   */
  String read(DispatchRequest request, Run run, List<Job> jobs, List<Finding> findings)
      throws InterruptedException {
    List<String> parts = new ArrayList<>();
    List<ForgeException> failures = new ArrayList<>();
    Finding refusal = null;
    for (Job job : jobs) {
      try {
        String log = whole(log(request, job), "log", findings);
        parts.add(log);
        refusal = refusal != null ? refusal : refusal(job, log, isOurs(request));
      } catch (ForgeException e) {
        failures.add(e);
      }
    }
    if (refusal == null) {
      jobs.stream()
          .filter(job -> !job.conclusion().equals("success"))
          .findFirst()
          .ifPresent(job -> findings.add(RunFindings.jobFailed(job.conclusion())));
    } else if (isOurs(request)) {
      throw new ForgeException(refusal, 0);
    } else {
      // A step of another workflow may run even so, and show the machine.
      findings.add(refusal);
    }
    if (artifact != null) {
      try {
        parts.add(whole(downloads.artifact(run.id(), artifact), "artifact", findings));
      } catch (ForgeException e) {
        failures.add(e);
      }
    }
    if (parts.isEmpty()) {
      throw failures.get(0);
    }
    failures.forEach(failure -> findings.add(failure.finding()));
    return String.join("\n", parts);
  }

  private static String whole(Downloads.Text text, String what, List<Finding> findings) {
    if (text.cut()) {
      findings.add(RunFindings.cut(what));
    }
    return text.content();
  }

  private Downloads.Text log(DispatchRequest request, Job job) throws InterruptedException {
    Instant start = timing.now();
    Duration partialWait = job.conclusion().equals("success") ? PARTIAL_WAIT : FAILED_JOB_WAIT;
    Downloads.Text partial = null;
    for (long pause = 500; ; pause = Math.min(pause * 2, 4000)) {
      String evidence = "the log is empty";
      try {
        Downloads.Text log = downloads.log(job.id());
        if (log.cut() || isComplete(request, job, log.content())) {
          return log;
        }
        partial = log.content().isBlank() ? partial : log;
      } catch (ForgeException e) {
        if (e.status() != 404 && !e.isTransient() && partial == null) {
          throw e;
        }
        evidence = e.finding().evidence();
      }
      if (partial != null && timing.reached(timing.limit().cap(start.plus(partialWait)))) {
        return partial;
      }
      if (timing.reached(timing.limit().cap(start.plus(MISSING_WAIT)))) {
        throw missing(job, evidence);
      }
      timing.sleep(timing.limit().cap(Duration.ofMillis(pause)));
    }
  }

  private static boolean isComplete(DispatchRequest request, Job job, String log) {
    // The marker is in the echoed script too, which comes before any output.
    boolean transcript = isOurs(request) || log.contains(RefusalReader.TRANSCRIPT);
    return transcript ? hasEnd(log) || refusal(job, log, isOurs(request)) != null : !log.isBlank();
  }

  private static boolean isOurs(DispatchRequest request) {
    return ProbeWorkflow.isOurs(request.workflow());
  }

  /** Null unless the runner failed the job before its script started. */
  static @Nullable Finding refusal(Job job, String log, boolean ourWorkflow) {
    return job.conclusion().equals("success") ? null : RefusalReader.read(log, ourWorkflow);
  }

  static boolean hasEnd(String log) {
    return END.matcher(log).find();
  }

  static ForgeException missing(Job job, @Nullable String evidence) {
    return new ForgeException(
        FindingKind.LOG_MISSING,
        "The job ended (" + job.conclusion() + "), but its log did not arrive.",
        evidence,
        "Open the run's page: if the log is there, save it and use \"runnerprobe analyze\".");
  }
}
