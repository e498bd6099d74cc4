package dev.runnerprobe.history;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A job with its run's commit and branch.
 *
 * @param order its place among all jobs, by the time of its end
 */
record Trial(int order, EndedJob job, int commit, int branch) {
  /** The period's jobs, oldest first. */
  static List<Trial> of(KeptRuns kept) {
    List<Trial> all =
        kept.runs().stream()
            .flatMap(
                run ->
                    run.jobs().stream().map(job -> new Trial(0, job, run.commit(), run.branch())))
            .filter(each -> each.job.ended() >= kept.from())
            .sorted(Comparator.comparingLong(each -> each.job.ended()))
            .toList();
    return IntStream.range(0, all.size())
        .mapToObj(i -> new Trial(i, all.get(i).job, all.get(i).commit, all.get(i).branch))
        .toList();
  }

  /** A lasting runner, or a machine behind ephemeral ones. */
  record Place(String name, boolean ephemeral) {}

  Place place() {
    return new Place(job.runner(), job.ephemeral());
  }

  boolean isOn(Place place) {
    return job.ephemeral() == place.ephemeral && job.runner().equals(place.name);
  }

  EndedJob.Kind kind() {
    return job.kind();
  }

  boolean failed() {
    return job.failed();
  }

  /** How many jobs of a list, which is in order, came before this one. */
  int indexIn(List<Trial> others) {
    int found = Collections.binarySearch(others, this, Comparator.comparingInt(Trial::order));
    return found < 0 ? -found - 1 : found;
  }
}
