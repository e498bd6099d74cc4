package dev.runnerprobe.app.workflow;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ExitCode;
import dev.runnerprobe.app.RemoteSites;
import dev.runnerprobe.app.ReportSender;
import dev.runnerprobe.app.WorkflowFiles;
import dev.runnerprobe.report.FileNote;
import dev.runnerprobe.report.JobEntry;
import dev.runnerprobe.report.MachineEntry;
import dev.runnerprobe.report.PlannedJob;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.report.WorkflowInfo;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.Leg;
import dev.runnerprobe.workflow.LegFilter;
import dev.runnerprobe.workflow.Plan;
import dev.runnerprobe.workflow.PlanScope;
import dev.runnerprobe.workflow.Problem;
import dev.runnerprobe.workflow.TriggerInputs;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says what a workflow would do. */
public final class PlanWorkflow {
  private PlanWorkflow() {}

  /**
   * Returns the exit code.
   *
   * @param event null to leave it open
   * @param jobIds the jobs to show, with all that they need; empty for all
   * @param actionsUrl null for the repository's own forge
   */
  public static int run(
      Path file,
      @Nullable String event,
      Map<String, String> inputs,
      List<String> jobIds,
      @Nullable String actionsUrl,
      CommandContext context)
      throws InterruptedException {
    ReportSender sender = context.sender();

    Plan plan;
    try (CalledRepositories called =
        new CalledRepositories(
            RemoteSites.of(file, actionsUrl, actionsUrl != null, context), context)) {
      PlanScope scope = new PlanScope(jobIds, LegFilter.ALL, called::rootOf);
      plan = new WorkflowFiles(context).plan(file, new TriggerInputs(event, inputs, true), scope);
    }
    if (!plan.errors().isEmpty()) {
      plan.problems()
          .forEach(problem -> context.err().println(Escape.terminal(problem.toString())));
      return ExitCode.BAD_INPUT;
    }
    Result report =
        new Result.Plan(
            context.clock().instant(),
            new WorkflowInfo(plan.file(), plan.name(), plan.event()),
            plan.legsFor(jobIds).stream().map(leg -> entry(leg, null)).toList(),
            plan.problems().stream().map(PlanWorkflow::note).toList());
    return sender.send(report, "workflow plan " + plan.file());
  }

  static PlannedJob entry(Leg leg, JobEntry.@Nullable Work dryRun) {
    Leg.Slot slot = leg.slot();
    return new PlannedJob(
        slot.id(),
        slot.name(),
        leg.labels(),
        slot.needs(),
        new JobEntry.Planned(
            slot.stage(),
            leg.place(),
            slot.condition().isEmpty() ? null : slot.condition(),
            slot.runs(),
            slot.exact(),
            dryRun));
  }

  static FileNote note(Problem problem) {
    Position at = problem.position();
    return new FileNote(
        problem.kind().id(),
        MachineEntry.WARNING,
        problem.message(),
        null,
        null,
        at.file(),
        at.line(),
        at.column());
  }
}
