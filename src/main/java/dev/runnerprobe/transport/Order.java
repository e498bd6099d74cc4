package dev.runnerprobe.transport;

import dev.runnerprobe.github.Job;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One dispatch, ready to send.
 *
 * @param labelVerbatim whether the job's labels will show the label unchanged
 * @param id what the run's name will show, where the workflow takes an id
 */
public record Order(
    String label,
    String workflow,
    String ref,
    Map<String, String> inputs,
    boolean labelVerbatim,
    @Nullable String id) {

  /** The jobs that asked for this label. */
  List<Job> jobsAmong(List<Job> jobs) {
    List<Job> exact =
        jobs.stream()
            .filter(job -> job.labels().stream().anyMatch(label::equalsIgnoreCase))
            .toList();
    if (labelVerbatim || !exact.isEmpty()) {
      return exact;
    }
    Pattern part = Pattern.compile("(?i)(?<!\\p{Alnum})" + Pattern.quote(label) + "(?!\\p{Alnum})");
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
