package dev.runnerprobe.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.text.Spelling;
import dev.runnerprobe.workflow.Workflow.Job;
import dev.runnerprobe.workflow.Workflow.Named;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Puts jobs in the order of their {@code needs}. As on GitHub, the case of an id does not count.
 */
final class Stages {
  private Stages() {}

  /**
   * Each job after all that it needs, and otherwise in the file's order. Jobs that a cycle blocks
   * are left out.
   */
  static List<Job> order(List<Job> jobs) {
    Map<String, Job> byId = byId(jobs);
    Map<String, List<Job>> dependents = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Map<String, Integer> waitingFor = new HashMap<>();
    List<Job> ordered = new ArrayList<>();
    for (Job job : jobs) {
      List<Named> needs =
          job.needs().stream().filter(need -> byId.containsKey(need.name())).toList();
      needs.forEach(
          need -> dependents.computeIfAbsent(need.name(), any -> new ArrayList<>()).add(job));
      waitingFor.put(job.id().name(), needs.size());
      if (needs.isEmpty()) {
        ordered.add(job);
      }
    }
    for (int done = 0; done < ordered.size(); done++) {
      for (Job dependent :
          requireNonNullElse(dependents.remove(ordered.get(done).id().name()), List.<Job>of())) {
        if (waitingFor.merge(dependent.id().name(), -1, Integer::sum) == 0) {
          ordered.add(dependent);
        }
      }
    }
    return ordered;
  }

  static void check(List<Job> jobs, ParseContext reading) {
    Map<String, Job> byId = byId(jobs);
    for (Job job : jobs) {
      if (!job.id().equals(requireNonNull(byId.get(job.id().name())).id())) {
        reading.error(
            job.id().position(),
            FindingKind.SYNTAX,
            "the job id \"" + job.id().name() + "\" is repeated; case does not count");
      }
      for (Named need : job.needs()) {
        if (!byId.containsKey(need.name())) {
          reading.error(
              need.position(),
              FindingKind.NEEDS,
              "the job \"%s\" needs \"%s\", which is not a job in this workflow%s"
                  .formatted(
                      job.id().name(), need.name(), Spelling.choices(need.name(), byId.keySet())));
        }
      }
    }
    order(jobs).forEach(job -> byId.remove(job.id().name()));
    jobs.stream()
        .filter(job -> byId.containsKey(job.id().name()))
        .findFirst()
        .ifPresent(job -> cycle(job, byId, reading));
  }

  /** Every job that is stuck needs another such job, so following them must come round. */
  private static void cycle(Job start, Map<String, Job> stuck, ParseContext reading) {
    List<Named> path = new ArrayList<>();
    Set<Named> seen = new HashSet<>();
    Job job = start;
    while (seen.add(job.id())) {
      path.add(job.id());
      job =
          job.needs().stream()
              .flatMap(need -> Stream.ofNullable(stuck.get(need.name())))
              .findFirst()
              .orElseThrow();
    }
    String round =
        Stream.concat(path.stream().skip(path.indexOf(job.id())), Stream.of(job.id()))
            .map(Named::name)
            .collect(joining(" -> "));
    reading.error(
        job.id().position(),
        FindingKind.NEEDS,
        "these jobs need each other in a cycle: " + round + "; remove one of the needs");
  }

  private static Map<String, Job> byId(List<Job> jobs) {
    Map<String, Job> byId = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    jobs.forEach(job -> byId.putIfAbsent(job.id().name(), job));
    return byId;
  }
}
