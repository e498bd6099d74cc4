package dev.runnerprobe.transport.actions;

import dev.runnerprobe.facts.RunnerState;
import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Job;
import dev.runnerprobe.github.Run;
import dev.runnerprobe.github.Runs;
import dev.runnerprobe.probe.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The runners behind a label as other jobs show them, for a token that cannot list runners. */
record RecentJobs(List<Job> jobs) {
  /** Each run costs a request. */
  private static final int RUNS_READ = 10;

  /** A runner that has taken no job for this long may have been removed. */
  private static final Duration RECENT = Duration.ofDays(7);

  /** Reads the newest run of each workflow first. A failure leaves it with what it has read. */
  static RecentJobs read(Client client, Set<Long> ownRuns) throws InterruptedException {
    Runs runs = new Runs(client);
    List<Job> jobs = new ArrayList<>();
    try {
      Map<String, Integer> counts = new HashMap<>();
      Map<Run, Integer> places = new LinkedHashMap<>();
      runs.newest().stream()
          .filter(run -> !ownRuns.contains(run.id()) && !run.conclusion().equals("skipped"))
          .forEach(run -> places.put(run, counts.merge(run.path(), 1, Integer::sum)));
      for (Run run :
          places.entrySet().stream()
              .sorted(Map.Entry.comparingByValue())
              .map(Map.Entry::getKey)
              .limit(RUNS_READ)
              .toList()) {
        jobs.addAll(runs.jobs(run.id()));
      }
    } catch (ForgeException e) {
      // The jobs that were read still show some runners.
    }
    Instant oldest = client.serverNow().minus(RECENT);
    return new RecentJobs(
        jobs.stream()
            .filter(job -> job.startedAt() == null || job.startedAt().isAfter(oldest))
            .sorted(Comparator.comparing(job -> !job.isCompleted()))
            .toList());
  }

  /** Ephemeral runners are left out: those that jobs name are gone, or soon will be. */
  List<RunnerState> runners(Target target) {
    Map<String, RunnerState> runners = new TreeMap<>();
    for (Job job : jobs) {
      String name = job.runnerName();
      if (name != null && ProbeJob.askedFor(job, target.labels(), target.group())) {
        runners.put(
            name,
            RunnerState.unlisted(
                name, job.isCompleted() ? RunnerState.NOT_SEEN : RunnerState.BUSY));
      }
    }
    return runners.values().stream().filter(runner -> !runner.ephemeral()).toList();
  }
}
