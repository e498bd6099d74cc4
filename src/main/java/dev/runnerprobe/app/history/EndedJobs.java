package dev.runnerprobe.app.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.app.JobSteps;
import dev.runnerprobe.diagnosis.CausePattern;
import dev.runnerprobe.diagnosis.Diagnoser;
import dev.runnerprobe.diagnosis.FailedJob;
import dev.runnerprobe.diagnosis.ScannedLog;
import dev.runnerprobe.facts.RunnerState;
import dev.runnerprobe.github.Downloads;
import dev.runnerprobe.github.Job;
import dev.runnerprobe.github.Run;
import dev.runnerprobe.github.RunPages;
import dev.runnerprobe.github.Runner;
import dev.runnerprobe.history.EndedJob;
import dev.runnerprobe.history.KeptRun;
import dev.runnerprobe.secret.Masks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a run's jobs, and the logs that give a failure's cause and an ephemeral runner's machine.
 */
final class EndedJobs {
  private static final Pattern HOSTED = Pattern.compile("GitHub Actions(?: \\d+)?|Hosted Agent");

  private final Allowance allowance;
  private final List<CausePattern> patterns;
  private final UnaryOperator<String> mask;

  EndedJobs(Allowance allowance, List<CausePattern> patterns, Masks masks) {
    this.allowance = allowance;
    this.patterns = patterns;
    this.mask = masks.longOnly()::apply;
  }

  /**
   * Adds the run's jobs that {@code kept} lacks. What was added stays there after a failure.
   *
   * @param sample whether to read the log of one job that passed on an ephemeral runner
   */
  void read(Run run, List<EndedJob> kept, boolean sample) throws InterruptedException {
    allowance.check();
    // A re-run lists the jobs that it carried over again, under later ids and with the same times.
    List<Job> jobs =
        new RunPages(allowance.client())
            .jobs(run.id()).stream()
                .filter(EndedJobs::counts)
                .sorted(Comparator.comparingLong(Job::id))
                .toList();
    Job sampled = sample ? sample(run, jobs) : null;
    List<EndedJob> earlier = new ArrayList<>(kept);
    Set<List<Object>> seen = new HashSet<>();
    for (Job job : jobs) {
      List<Object> identity =
          List.of(job.name(), requireNonNull(job.runnerName()), requireNonNull(job.completedAt()));
      EndedJob bare = ended(run, job, null, null);
      if (seen.add(identity) && earlier.stream().noneMatch(bare::isSameAs)) {
        kept.add(hasFailed(job) || job.equals(sampled) ? withLog(run, job) : bare);
      }
    }
  }

  private static boolean counts(Job job) {
    return (hasFailed(job) || job.conclusion().equals("success"))
        && job.completedAt() != null
        && job.runnerName() != null
        && !HOSTED.matcher(job.runnerName()).matches()
        && !job.isInHostedGroup();
  }

  private static boolean hasFailed(Job job) {
    return job.conclusion().matches("failure|timed_out");
  }

  /** The choice must not depend on the machine, so it goes by the run's id. */
  private static @Nullable Job sample(Run run, List<Job> jobs) {
    List<Job> passed = jobs.stream().filter(job -> !hasFailed(job) && isEphemeral(job)).toList();
    return passed.isEmpty() ? null : passed.get(KeptRun.digest("" + run.id()) % passed.size());
  }

  private static boolean isEphemeral(Job job) {
    return RunnerState.isGenerated(requireNonNull(job.runnerName()));
  }

  private EndedJob withLog(Run run, Job job) throws InterruptedException {
    FailedJob steps = new FailedJob(false, JobSteps.of(job), List.of());
    ScannedLog log = log(job, steps);
    return ended(
        run,
        job,
        log == null ? null : log.machine(),
        hasFailed(job) ? Diagnoser.of(steps, log).cause().id() : null);
  }

  private @Nullable ScannedLog log(Job job, FailedJob steps) throws InterruptedException {
    allowance.check();
    return new Downloads(allowance.client())
        .readLog(job.id(), bytes -> new ScannedLog(steps, patterns, mask).read("the log", bytes));
  }

  private EndedJob ended(Run run, Job job, @Nullable String machine, @Nullable String cause) {
    Instant created = job.createdAt();
    Instant started = job.startedAt();
    return new EndedJob(
        new EndedJob.Kind(run.workflowFile(), mask.apply(job.name()), mask.apply(label(job))),
        mask.apply(requireNonNullElse(isEphemeral(job) ? machine : job.runnerName(), "")),
        isEphemeral(job),
        requireNonNull(job.completedAt()).getEpochSecond(),
        created == null || started == null || started.isBefore(created)
            ? -1
            : Duration.between(created, started).toSeconds(),
        cause);
  }

  private static String label(Job job) {
    boolean custom = !job.labels().stream().allMatch(Runner::isDefaultLabel);
    return job.labels().stream()
        .filter(label -> !custom || !Runner.isDefaultLabel(label))
        .map(label -> label.toLowerCase(Locale.ROOT))
        .sorted()
        .distinct()
        .collect(joining(","));
  }
}
