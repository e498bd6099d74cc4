package dev.runnerprobe.app.workflow;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ExitCode;
import dev.runnerprobe.app.RemoteSites;
import dev.runnerprobe.app.ReportSender;
import dev.runnerprobe.app.WorkflowFiles;
import dev.runnerprobe.diagnosis.CausePattern;
import dev.runnerprobe.engine.Conclusion;
import dev.runnerprobe.engine.Engine;
import dev.runnerprobe.engine.RunRequest;
import dev.runnerprobe.engine.RunResult;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.report.RunInfo;
import dev.runnerprobe.report.WorkflowInfo;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.workflow.LoadedWorkflow;
import dev.runnerprobe.workflow.Payload;
import dev.runnerprobe.workflow.Plan;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs a workflow on this machine. */
public final class RunWorkflow {

  private final List<CausePattern> patterns;
  private final ReportSender sender;

  private final CommandContext context;

  public RunWorkflow(CommandContext context) {
    this.patterns = context.settings().causes();
    this.sender = context.sender();
    this.context = context;
  }

  /** Returns the exit code. */
  public int run(Path file, RunOptions options) throws InterruptedException {
    options.secretFiles().forEach(context.files()::input);
    Stream.ofNullable(options.eventFile()).forEach(context.files()::input);
    WorkflowFiles files = new WorkflowFiles(context);
    Path event = options.eventFile();
    Payload payload =
        event == null
            ? null
            : Payload.read(context.workingFolder().resolve(event), event.toString());
    LoadedWorkflow workflow = files.load(file, options.event(), options.inputs(), payload);
    Plan plan = workflow.plan();
    plan.problems().forEach(problem -> context.err().println(Escape.terminal(problem.toString())));
    if (!plan.errors().isEmpty()) {
      return ExitCode.BAD_INPUT;
    }
    if (workflow.missesPayload()) {
      context
          .err()
          .println(
              Escape.terminal(
                  "runnerprobe: warning: what the workflow reads of its "
                      + workflow.event()
                      + " event is empty; give a payload with --event-file"));
    }
    RunRequest request = request(file, options);
    try (Engine engine =
        new Engine(
            workflow,
            files.rootOf(file),
            request,
            context.environment(),
            context.clock().instant(),
            new LiveOutput(context.err()),
            context.masks(),
            options.dryRun())) {
      if (options.dryRun()) {
        Result listing =
            DryRunListing.of(
                workflow,
                engine.dryRun(context.files()::input),
                request.remote().fetch(),
                context.clock().instant());
        return sender.send(listing, "workflow run --dry-run " + plan.file());
      }
      RunResult result = engine.run(null, context.files()::input);
      int exitCode = sender.send(report(plan, result), "workflow run " + plan.file());
      if (result.conclusion() == Conclusion.SUCCESS) {
        // Else a mistyped value for a matrix that a job makes would pass for a green run.
        options.legs().checkAgainst(result.variants());
      }
      return result.interrupted() ? ExitCode.INTERRUPTED : exitCode;
    }
  }

  private RunRequest request(Path file, RunOptions options) throws InterruptedException {
    int parallel = requireNonNullElse(options.parallel(), RunRequest.usualParallel());
    if (parallel < 1) {
      throw new InputException("--parallel must be at least 1, not " + parallel);
    }
    String repo = context.forgeOptions().repo();
    return new RunRequest(
        options.jobIds(),
        options.legs(),
        options.skippedActions(),
        Secrets.of(options.secrets(), options.secretFiles(), context),
        options.vars(),
        options.env(),
        repo != null ? repo : context.variable("GITHUB_REPOSITORY"),
        parallel,
        options.containers(),
        RemoteSites.of(file, options.actionsUrl(), true, context),
        new LocalImageCheck(context));
  }

  private Result report(Plan plan, RunResult result) {
    RunInfo run =
        new RunInfo(
            result.id(),
            result.repository(),
            requireNonNullElse(plan.name(), plan.file()),
            1,
            result.commit(),
            null,
            "completed",
            result.conclusion().id(),
            true);
    return new Result.LocalRun(
        context.clock().instant(),
        new WorkflowInfo(plan.file(), plan.name(), plan.event()),
        run,
        result.jobs().stream().map(job -> LocalJobEntries.entry(job, patterns)).toList());
  }
}
