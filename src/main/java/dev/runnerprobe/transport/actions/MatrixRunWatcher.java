package dev.runnerprobe.transport.actions;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.facts.Origin;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.github.Job;
import dev.runnerprobe.github.Run;
import dev.runnerprobe.transport.Capture;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * Follows a run that has a job for each leg. The run is polled often, since that is free and shows
 * the end at once. The run's jobs change all the time, so they are read less and less often.
 */
final class MatrixRunWatcher extends RunWatcher {
  private static final Duration LEAST_GAP = Duration.ofSeconds(5);
  private static final Duration MOST_GAP = Duration.ofSeconds(30);

  /** The gap between readings of the jobs is the time so far divided by this. */
  private static final int GAP_DIVISOR = 4;

  /** A runner that has just ended one of our jobs may be about to take the next. */
  private static final Duration HANDOVER = Duration.ofSeconds(10);

  private final Map<ProbeJob, Integer> wanted = new LinkedHashMap<>();
  private final ProbeJobLogs logs;
  private final Instant start;
  private List<Job> jobs = List.of();
  private Map<ProbeJob, List<Job>> byLeg = Map.of();

  private Instant nextJobs;
  private Instant handoverEnd = Instant.EPOCH;
  private @Nullable Instant endedAt;

  MatrixRunWatcher(DispatchLoop.Parts parts, DispatchRequest request) {
    super(parts, request);
    request.legs().forEach(leg -> wanted.merge(leg, 1, Integer::sum));
    this.logs = new ProbeJobLogs(client, timing);
    this.start = timing.now();
    this.nextJobs = ObjectUtils.min(start.plus(LEAST_GAP), queueEnd());
  }

  @Override
  @Nullable List<Capture> poll(Run known) throws InterruptedException {
    boolean late = timing.reached(deadline);
    if (late) {
      client.waitNoLongerThan(timing.after(CLEAN_UP_TIME));
    }
    Run run = refresh(known);
    if (run.isCompleted() && endedAt == null) {
      endedAt = timing.now();
      nextJobs = endedAt;
    }
    boolean fresh = late || timing.reached(nextJobs);
    if (fresh) {
      readJobs(run);
    }
    boolean allRead = logs.collect(run, byLeg);
    parts.progress().state(label(), logs.count() + " answered");
    // Reading logs takes time, in which a runner may have taken a job.
    boolean current = fresh && !logs.wasBusy();
    return late || (allRead && isOver(run, current)) ? finish(run) : null;
  }

  private void readJobs(Run run) throws InterruptedException {
    long ended = jobs.stream().filter(Job::isCompleted).count();
    List<Job> listed = runs.jobs(run.id());
    jobs = listed.isEmpty() ? jobs : listed;
    byLeg = new LinkedHashMap<>();
    wanted.forEach(
        (leg, count) ->
            byLeg.put(
                leg,
                jobs.stream()
                    .filter(leg::fits)
                    .distinct()
                    .sorted(Comparator.comparing(Job::id))
                    .limit(count)
                    .toList()));
    if (jobs.stream().filter(Job::isCompleted).count() > ended) {
      handoverEnd = ObjectUtils.min(timing.after(HANDOVER), timing.after(parts.timeouts().queue()));
    }
    Duration share = Duration.between(start, timing.now()).dividedBy(GAP_DIVISOR);
    nextJobs = timing.after(ObjectUtils.median(LEAST_GAP, share, MOST_GAP));
    if (run.isCompleted()) {
      nextJobs = timing.after(isStale(run) ? Duration.ofSeconds(1) : MOST_GAP);
    } else if (!isRunning()) {
      nextJobs = ObjectUtils.min(nextJobs, ObjectUtils.max(queueEnd(), handoverEnd));
    }
  }

  private boolean isOver(Run run, boolean current) {
    if (endedAt != null) {
      return !isStale(run) || timing.reached(endedAt.plus(LAG));
    }
    return current && !isRunning() && timing.reached(queueEnd()) && timing.reached(handoverEnd);
  }

  private boolean isStale(Run ended) {
    return !jobs.stream().allMatch(Job::isCompleted)
        || (jobs.size() < request.legs().size() && ended.conclusion().equals("success"));
  }

  private boolean isRunning() {
    return jobs.stream().anyMatch(job -> job.started() && !job.isCompleted());
  }

  private List<Capture> finish(Run run) throws InterruptedException {
    // First, since a runner could take a job while we look for reasons.
    Finding left = leave();
    List<Capture> captures = new ArrayList<>();
    for (ProbeJob leg : wanted.keySet()) {
      for (Job job : jobsOf(leg)) {
        Capture read = read(leg, job);
        captures.add(read != null ? read : unanswered(leg.target(), why(run, leg, job)));
      }
    }
    return unansweredWith(left, captures);
  }

  private Finding why(Run run, ProbeJob leg, @Nullable Job job) throws InterruptedException {
    if (job == null
        && !jobs.isEmpty()
        && (run.isCompleted() || jobs.size() >= request.legs().size())) {
      return RunFindings.wrongLabel(leg.target(), jobs);
    }
    if (job != null && job.started()) {
      return RunFindings.timedOut(parts.timeouts().total());
    }
    if (job != null && job.isCompleted()) {
      return RunFindings.neverRan(job.conclusion());
    }
    return run.isCompleted()
        ? RunFindings.neverRan(run.conclusion())
        : diagnose(run, jobs, leg.target(), leg.target().labels());
  }

  @Override
  List<Capture> rest(Finding why) {
    List<Capture> captures = new ArrayList<>();
    for (ProbeJob leg : wanted.keySet()) {
      for (Job job : jobsOf(leg)) {
        captures.add(requireNonNullElse(read(leg, job), unanswered(leg.target(), why)));
      }
    }
    return captures;
  }

  /** A job for each sample, with null for a job that the run lacks. */
  private List<@Nullable Job> jobsOf(ProbeJob leg) {
    List<@Nullable Job> own = new ArrayList<>(byLeg.getOrDefault(leg, List.of()));
    while (own.size() < wanted.getOrDefault(leg, 0)) {
      own.add(null);
    }
    return own;
  }

  private @Nullable Capture read(ProbeJob leg, @Nullable Job job) {
    ProbeJobLogs.Result log = job == null ? null : logs.of(job);
    if (job == null || log == null) {
      return null;
    }
    Origin origin = origin(leg.target(), job.runnerName());
    return log.text().isEmpty()
        ? new Capture.NoAnswer(origin, log.findings())
        : new Capture.Answered(origin.at(log.readAt()), log.text(), log.findings(), null);
  }
}
