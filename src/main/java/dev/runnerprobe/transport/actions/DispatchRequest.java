package dev.runnerprobe.transport.actions;

import dev.runnerprobe.github.Job;
import dev.runnerprobe.probe.Target;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One dispatch, ready to send.
 *
 * @param legs one, unless it is a matrix; no two of them clash
 * @param labelVerbatim whether the job's labels will show the label unchanged
 * @param id what the run's name will show, where the workflow takes an id
 */
record DispatchRequest(
    List<ProbeJob> legs,
    boolean matrix,
    String workflow,
    String ref,
    Map<String, String> inputs,
    boolean labelVerbatim,
    @Nullable String id) {

  /** The target of the first leg. */
  Target target() {
    return legs.get(0).target();
  }

  /** What progress lines call it. */
  String title() {
    return legs.size() == 1 ? target().name() : legs.size() + " probes";
  }

  /** The jobs that asked for the labels of its first leg. */
  List<Job> jobsAmong(List<Job> jobs) {
    Set<String> wanted = ProbeJob.labelSet(target().labels());
    List<Job> exact =
        jobs.stream().filter(job -> ProbeJob.labelSet(job.labels()).containsAll(wanted)).toList();
    if (labelVerbatim || !exact.isEmpty()) {
      return exact;
    }
    Pattern part =
        Pattern.compile(
            "(?i)(?<!\\p{Alnum})" + Pattern.quote(target().joinedLabels()) + "(?!\\p{Alnum})");
    return jobs.stream().filter(job -> job.labels().stream().anyMatch(part.asPredicate())).toList();
  }

  /**
   * As {@link #jobsAmong}, for a run that is known to be ours: its only job counts too, unless its
   * labels show that it went elsewhere.
   */
  List<Job> jobsOfOurRun(List<Job> jobs) {
    boolean only = jobs.size() == 1 && (!labelVerbatim || jobs.get(0).labels().isEmpty());
    return only ? jobs : jobsAmong(jobs);
  }
}
