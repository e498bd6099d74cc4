package dev.runnerprobe.app.report;

import dev.runnerprobe.app.JobSteps;
import dev.runnerprobe.app.report.JobComparison.Compared;
import dev.runnerprobe.audit.Inventory;
import dev.runnerprobe.audit.LabelSet;
import dev.runnerprobe.diagnosis.Cause;
import dev.runnerprobe.diagnosis.CausePattern;
import dev.runnerprobe.diagnosis.Diagnoser;
import dev.runnerprobe.diagnosis.Diagnosis;
import dev.runnerprobe.diagnosis.FailedJob;
import dev.runnerprobe.diagnosis.ScannedLog;
import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.Downloads;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Job;
import dev.runnerprobe.github.RunHistory;
import dev.runnerprobe.report.Failure;
import dev.runnerprobe.report.JobEntry;
import dev.runnerprobe.report.RanJob;
import dev.runnerprobe.secret.Masks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives each job of a run its entry, and a cause if it failed. */
final class RemoteJobEntries {
  private static final Pattern HOSTED =
      Pattern.compile("(?i)(ubuntu|windows|macos)-(latest|slim|\\d[\\d.]*)(-arm)?");

  private final Client client;
  private final RunHistory history;
  private final Downloads downloads;
  private final List<CausePattern> patterns;
  private final @Nullable Inventory inventory;
  private final Masks masks;
  private @Nullable ForgeException lastFailure;

  RemoteJobEntries(
      Client client, List<CausePattern> patterns, @Nullable Inventory inventory, Masks masks) {
    this.client = client;
    this.masks = masks;
    this.history = new RunHistory(client);
    this.downloads = new Downloads(client);
    this.patterns = patterns;
    this.inventory = inventory;
  }

  /** The forge's last failure, where one cost a job its cause. */
  @Nullable ForgeException lastFailure() {
    return lastFailure;
  }

  /** The run's own logs come first, since other runs only add to what they show. */
  List<RanJob> entries(RunHistory.Attempt attempt) throws InterruptedException {
    Map<Long, Diagnosis> byLog = new HashMap<>();
    for (Job job : attempt.jobs()) {
      try {
        Optional.ofNullable(diagnose(job)).ifPresent(why -> byLog.put(job.id(), why));
      } catch (ForgeException e) {
        lastFailure = e;
        if (job.hasFailed()) {
          byLog.put(
              job.id(),
              new Diagnosis(
                  Cause.UNKNOWN,
                  e.finding().id(),
                  e.finding().message(),
                  e.finding().fix(),
                  null,
                  List.of()));
        }
      }
    }
    OtherRuns others =
        byLog.isEmpty() || lastFailure != null ? OtherRuns.NONE : OtherRuns.of(client, attempt);
    List<Job> failed = attempt.jobs().stream().filter(job -> byLog.containsKey(job.id())).toList();
    JobComparison comparison = new JobComparison(attempt, failed, others, this::diagnoseOther);
    List<RanJob> entries = new ArrayList<>();
    for (Job job : attempt.jobs()) {
      Diagnosis why = byLog.get(job.id());
      entries.add(entry(job, why == null ? null : comparison.of(job, why)));
    }
    return entries;
  }

  private @Nullable Diagnosis diagnoseOther(Job job) throws InterruptedException {
    FailedJob failed = failed(job, List.of());
    try {
      ScannedLog log = log(job, failed);
      return log == null ? null : Diagnoser.of(failed, log);
    } catch (ForgeException e) {
      return null;
    }
  }

  private RanJob entry(Job job, @Nullable Compared why) {
    return new RanJob(
        String.valueOf(job.id()),
        job.name(),
        job.labels(),
        null,
        job.conclusion().isEmpty() ? null : job.conclusion(),
        why == null ? null : why.why().cause().id(),
        new JobEntry.Ran(
            job.status(),
            job.runnerName(),
            job.url(),
            job.started() ? seconds(job.createdAt(), job.startedAt()) : null,
            job.started() ? seconds(job.startedAt(), job.completedAt()) : null),
        why == null ? null : failure(why, job.labels()),
        false);
  }

  private @Nullable Diagnosis diagnose(Job job) throws InterruptedException {
    if (job.hasFailed()) {
      FailedJob failed = failed(job, errors(job));
      return Diagnoser.of(failed, log(job, failed));
    }
    // GitHub calls a job cancelled when it ran out of time, and at times when its runner stopped.
    FailedJob cancelled = job.conclusion().equals("cancelled") ? failed(job, errors(job)) : null;
    return cancelled == null || Diagnoser.fromAnnotations(cancelled) == null
        ? null
        : Diagnoser.of(cancelled, null);
  }

  private List<String> errors(Job job) throws InterruptedException {
    try {
      return history.errors(job);
    } catch (ForgeException e) {
      lastFailure = e;
      return List.of();
    }
  }

  private FailedJob failed(Job job, List<String> errors) {
    List<String> labels = job.labels();
    return new FailedJob(
        !history.isGitea() && labels.size() == 1 && HOSTED.matcher(labels.get(0)).matches(),
        JobSteps.of(job),
        // Long lines are cut for the report, and half a token would not be masked there.
        errors.stream().map(masks.longOnly()::apply).toList());
  }

  private @Nullable ScannedLog log(Job job, FailedJob failed) throws InterruptedException {
    return downloads.readLog(
        job.id(),
        bytes -> new ScannedLog(failed, patterns, masks.longOnly()::apply).read("the log", bytes));
  }

  private Failure failure(Compared compared, List<String> labels) {
    Diagnosis why = compared.why();
    String recommended = null;
    String said = null;
    LabelSet label = LabelSet.of(labels);
    if (inventory != null && !label.isEmpty()) {
      List<Inventory.Entry> machines = inventory.behind(label);
      boolean agreed = machines.stream().map(Inventory.Entry::recommended).distinct().count() == 1;
      recommended = agreed ? machines.get(0).recommended() : null;
      if (why.cause() == Cause.PROFILE) {
        said =
            recommended != null
                ? "The inventory recommends " + recommended + " for " + label + "."
                : machines.isEmpty()
                    ? label + " is not probed in the inventory."
                    : "The inventory has no single profile for " + label + ".";
      }
    }
    return new Failure(
        why.step(),
        why.rule(),
        why.message(),
        why.fix(),
        why.lines(),
        why.tests(),
        recommended,
        said,
        compared.sentences(),
        compared.sameOnDefaultBranch());
  }

  /** A job that a re-run took over from an earlier attempt started before it was created. */
  private static @Nullable Long seconds(@Nullable Instant from, @Nullable Instant to) {
    return from == null || to == null || to.isBefore(from)
        ? null
        : Duration.between(from, to).toSeconds();
  }
}
