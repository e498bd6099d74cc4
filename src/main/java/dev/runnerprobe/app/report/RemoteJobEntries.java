package dev.runnerprobe.app.report;

import dev.runnerprobe.audit.Inventory;
import dev.runnerprobe.audit.LabelSet;
import dev.runnerprobe.diagnosis.Cause;
import dev.runnerprobe.diagnosis.CausePattern;
import dev.runnerprobe.diagnosis.Diagnoser;
import dev.runnerprobe.diagnosis.Diagnosis;
import dev.runnerprobe.diagnosis.FailedJob;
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
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives each job of a run its entry, and a cause if it failed. */
final class RemoteJobEntries {
  private static final Pattern HOSTED =
      Pattern.compile("(?i)(ubuntu|windows|macos)-(latest|slim|\\d[\\d.]*)(-arm)?");

  private final RunHistory history;
  private final Downloads downloads;
  private final List<CausePattern> patterns;
  private final @Nullable Inventory inventory;
  private final Masks masks;
  private @Nullable ForgeException lastFailure;

  RemoteJobEntries(
      Client client, List<CausePattern> patterns, @Nullable Inventory inventory, Masks masks) {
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

  RanJob entry(Job job) throws InterruptedException {
    Diagnosis why;
    try {
      why = diagnose(job);
    } catch (ForgeException e) {
      lastFailure = e;
      why =
          hasFailed(job)
              ? new Diagnosis(
                  Cause.UNKNOWN,
                  e.finding().id(),
                  e.finding().message(),
                  e.finding().fix(),
                  null,
                  List.of())
              : null;
    }

    return new RanJob(
        String.valueOf(job.id()),
        job.name(),
        job.labels(),
        null,
        job.conclusion().isEmpty() ? null : job.conclusion(),
        why == null ? null : why.cause().id(),
        new JobEntry.Ran(
            job.status(),
            job.runnerName(),
            job.url(),
            job.started() ? seconds(job.createdAt(), job.startedAt()) : null,
            job.started() ? seconds(job.startedAt(), job.completedAt()) : null),
        why == null ? null : failure(why, job.labels()),
        false);
  }

  private static boolean hasFailed(Job job) {
    return job.conclusion().matches("failure|timed_out|startup_failure");
  }

  private @Nullable Diagnosis diagnose(Job job) throws InterruptedException {
    if (hasFailed(job)) {
      Downloads.Text log = log(job);
      return Diagnoser.of(failed(job, log), patterns);
    }
    // GitHub calls a job cancelled when it ran out of time, and at times when its runner stopped.
    FailedJob cancelled = job.conclusion().equals("cancelled") ? failed(job, null) : null;
    return cancelled == null || Diagnoser.fromAnnotations(cancelled) == null
        ? null
        : Diagnoser.of(cancelled, patterns);
  }

  private FailedJob failed(Job job, Downloads.@Nullable Text log) throws InterruptedException {
    List<String> labels = job.labels();
    List<String> errors = List.of();
    try {
      errors = history.errors(job);
    } catch (ForgeException e) {
      lastFailure = e;
    }
    return new FailedJob(
        !history.isGitea() && labels.size() == 1 && HOSTED.matcher(labels.get(0)).matches(),
        job.steps().stream()
            .map(
                step ->
                    new FailedJob.Step(
                        step.name(),
                        step.status(),
                        step.conclusion(),
                        step.started(),
                        step.ended()))
            .toList(),
        // Long lines are cut for the report, and half a token would not be masked there.
        errors.stream().map(masks.longOnly()::apply).toList(),
        log == null || log.content().isBlank() ? null : masks.longOnly().apply(log.content()),
        log != null && log.cut());
  }

  private Downloads.@Nullable Text log(Job job) throws InterruptedException {
    try {
      return downloads.log(job.id());
    } catch (ForgeException e) {
      if (e.status() == 404 || e.status() == 410) {
        return null;
      }
      throw e;
    }
  }

  private Failure failure(Diagnosis why, List<String> labels) {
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
        why.step(), why.rule(), why.message(), why.fix(), why.lines(), recommended, said);
  }

  /** A job that a re-run took over from an earlier attempt started before it was created. */
  private static @Nullable Long seconds(@Nullable Instant from, @Nullable Instant to) {
    return from == null || to == null || to.isBefore(from)
        ? null
        : Duration.between(from, to).toSeconds();
  }
}
