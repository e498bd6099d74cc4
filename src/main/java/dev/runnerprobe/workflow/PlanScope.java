package dev.runnerprobe.workflow;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What of a workflow is wanted, which decides the workflows of other repositories that a plan
 * reads.
 *
 * @param jobIds the wanted jobs, with all that they need; empty for all
 * @param repositories gives the root of a called workflow's repository, or null to leave it unread
 */
public record PlanScope(
    List<String> jobIds, LegFilter legs, Function<Uses, @Nullable Path> repositories) {
  /** Every job, and no other repository. */
  public static final PlanScope LOCAL = new PlanScope(List.of(), LegFilter.ALL, uses -> null);

  /** The scope for the workflow that this job calls. */
  PlanScope within(Workflow workflow, Workflow.Job job) {
    String own = job.id().name();
    List<String> named = jobIds.stream().filter(id -> first(id).equalsIgnoreCase(own)).toList();
    if (jobIds.isEmpty()
        || named.stream().anyMatch(own::equalsIgnoreCase)
        || needed(workflow).contains(own)) {
      return new PlanScope(List.of(), legs, repositories);
    }
    return new PlanScope(
        named.stream().map(id -> id.substring(own.length() + 1)).toList(),
        legs,
        named.isEmpty() ? LOCAL.repositories : repositories);
  }

  private Set<String> needed(Workflow workflow) {
    Set<String> needed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<Workflow.Job> jobs = workflow.jobsInOrder();
    for (int i = jobs.size() - 1; i >= 0; i--) {
      String name = jobs.get(i).id().name();
      if (needed.contains(name)
          || jobIds.stream().anyMatch(id -> first(id).equalsIgnoreCase(name))) {
        jobs.get(i).needs().forEach(need -> needed.add(need.name()));
      }
    }
    return needed;
  }

  private static String first(String id) {
    return id.split("/", 2)[0];
  }
}
