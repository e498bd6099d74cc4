package dev.runnerprobe.history;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.runnerprobe.history.Trial.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Sets aside the failures that a commit, a branch or an outage can explain. */
final class SharedFailures {
  /** How many of the peers' runs of a job, on each side of a failure, show that time's state. */
  private static final int NEAR = 2;

  /** How far to look for them among one runner's own jobs. */
  private static final int FARTHEST = 50;

  /** A job on one commit or one branch. */
  private record JobOn(EndedJob.Kind kind, int digest) {}

  private final List<Trial> all;
  private final Map<EndedJob.Kind, List<Trial>> byKind;
  private final Map<JobOn, List<Trial>> passesByCommit;
  private final Map<JobOn, List<Trial>> passesByBranch;
  private final List<Trial> passes;

  SharedFailures(List<Trial> all) {
    this.all = all;
    byKind = all.stream().collect(groupingBy(Trial::kind));
    passes = all.stream().filter(each -> !each.failed()).toList();
    passesByCommit = passes.stream().collect(groupingBy(SharedFailures::onCommit));
    passesByBranch = passes.stream().collect(groupingBy(SharedFailures::onBranch));
  }

  /** The jobs without those of red commits, and without the failures of outages. */
  List<Trial> ordinary() {
    Set<Integer> red =
        all.stream().collect(groupingBy(Trial::commit)).values().stream()
            .filter(this::isRed)
            .map(jobs -> jobs.get(0).commit())
            .collect(toSet());
    return all.stream()
        .filter(each -> !red.contains(each.commit()) && !(each.failed() && isInOutage(each)))
        .toList();
  }

  private boolean isRed(List<Trial> ofCommit) {
    List<Trial> neverPassed =
        ofCommit.stream().filter(each -> !passesByCommit.containsKey(onCommit(each))).toList();
    return neverPassed.size() * 2 >= ofCommit.size() && places(neverPassed) > 1;
  }

  private boolean isInOutage(Trial failure) {
    List<Trial> near = failuresNear(failure);
    return near.size() > NEAR && places(near) > 1;
  }

  /**
   * One runner's jobs, without each failure that may only repeat another. Its peers keep theirs, so
   * this can only speak for the runner.
   */
  List<Trial> independent(List<Trial> own) {
    List<Trial> kept = new ArrayList<>();
    Set<Integer> commits = new HashSet<>();
    Map<Integer, Trial> lastOnBranch = new HashMap<>();
    Trial last = null;
    for (Trial job : own) {
      if (job.failed()) {
        Trial before = lastOnBranch.get(job.branch());
        List<Trial> onBranch = passesByBranch.getOrDefault(onBranch(job), List.of());
        if (failuresNear(job).size() >= NEAR
            || (last != null && !peerPassedBetween(passes, last, job))
            || (before != null && !peerPassedBetween(onBranch, before, job))
            || (commits.contains(job.commit()) && !passedElsewhere(job))) {
          continue;
        }
        commits.add(job.commit());
        lastOnBranch.put(job.branch(), job);
        last = job;
      }
      kept.add(job);
    }
    return kept;
  }

  private boolean passedElsewhere(Trial job) {
    return passesByCommit.getOrDefault(onCommit(job), List.of()).stream()
        .anyMatch(pass -> !pass.isOn(job.place()));
  }

  private static boolean peerPassedBetween(List<Trial> passes, Trial first, Trial second) {
    return passes.subList(first.indexIn(passes), second.indexIn(passes)).stream()
        .anyMatch(pass -> !pass.isOn(first.place()));
  }

  /** The failures among the peers' nearest runs of the same job. */
  private List<Trial> failuresNear(Trial job) {
    List<Trial> same = byKind.getOrDefault(job.kind(), List.of());
    int at = job.indexIn(same);
    Place place = job.place();
    List<Trial> near = new ArrayList<>();
    for (int step : new int[] {-1, 1}) {
      int found = 0;
      for (int i = at + step;
          i >= 0 && i < same.size() && found < NEAR && Math.abs(i - at) <= FARTHEST;
          i += step) {
        if (!same.get(i).isOn(place)) {
          near.add(same.get(i));
          found++;
        }
      }
    }
    return near.stream().filter(Trial::failed).toList();
  }

  private static long places(List<Trial> jobs) {
    return jobs.stream().map(Trial::place).distinct().count();
  }

  private static JobOn onCommit(Trial job) {
    return new JobOn(job.kind(), job.commit());
  }

  private static JobOn onBranch(Trial job) {
    return new JobOn(job.kind(), job.branch());
  }
}
