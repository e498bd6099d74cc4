package dev.runnerprobe.app.workflow;

import dev.runnerprobe.engine.preflight.JobNeeds;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.report.FetchedCommit;
import dev.runnerprobe.report.FileNote;
import dev.runnerprobe.report.JobEntry;
import dev.runnerprobe.report.PlannedJob;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.report.WorkflowInfo;
import dev.runnerprobe.text.Names;
import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.Leg;
import dev.runnerprobe.workflow.LoadedWorkflow;
import dev.runnerprobe.workflow.Plan;
import dev.runnerprobe.workflow.Problem;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The report of a dry run: a plan, with what each job would do. */
final class DryRunListing {
  private DryRunListing() {}

  /**
   * @param fetch whether a real run could fetch
   */
  static Result of(LoadedWorkflow workflow, Map<Leg, JobNeeds> legs, boolean fetch, Instant now) {
    Plan plan = workflow.plan();
    List<PlannedJob> jobs =
        legs.entrySet().stream()
            .filter(each -> each.getKey().isPicked())
            .map(each -> PlanWorkflow.entry(each.getKey(), work(each.getValue())))
            .toList();
    List<String> lacking =
        legs.values().stream()
            .flatMap(needs -> needs.fetches().entrySet().stream())
            .filter(each -> !fetch && each.getValue().isEmpty())
            .map(Map.Entry::getKey)
            .distinct()
            .toList();
    List<FileNote> notes =
        Stream.of(
                workflow.missingInputsMessage(),
                lacking.isEmpty()
                    ? null
                    : "fetching is off, and the cache lacks "
                        + Names.first(5, lacking)
                        + "; add --fetch")
            .filter(Objects::nonNull)
            .map(
                message ->
                    new Problem(
                        new Position(plan.file(), 1, 1),
                        false,
                        FindingKind.RUN_NEEDS_FLAGS,
                        "a real run would be refused: " + message))
            .map(PlanWorkflow::note)
            .toList();
    return new Result.Plan(
        now, new WorkflowInfo(plan.file(), plan.name(), plan.event()), jobs, notes);
  }

  private static JobEntry.Work work(JobNeeds needs) {
    return new JobEntry.Work(
        needs.fetches().entrySet().stream()
            .map(each -> new FetchedCommit(each.getKey(), each.getValue().orElse(null)))
            .toList(),
        List.copyOf(needs.starts()),
        needs.withoutContainers(),
        needs.steps());
  }
}
