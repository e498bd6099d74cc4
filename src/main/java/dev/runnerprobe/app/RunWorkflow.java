package dev.runnerprobe.app;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.advice.CausePattern;
import dev.runnerprobe.engine.Engine;
import dev.runnerprobe.engine.RunRequest;
import dev.runnerprobe.engine.RunResult;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.report.RunInfo;
import dev.runnerprobe.report.WorkflowInfo;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.workflow.Payload;
import dev.runnerprobe.workflow.Plan;
import dev.runnerprobe.workflow.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs a workflow on this machine. */
public final class RunWorkflow {

  private final List<CausePattern> patterns;
  private final Delivery delivery;
  private final ForgeOptions forge;
  private final Surroundings surroundings;

  public RunWorkflow(
      ProfileOptions profiles,
      OutputOptions output,
      ForgeOptions forge,
      Surroundings surroundings) {
    this.patterns = profiles.settings(surroundings).causes();
    this.delivery = new Delivery(output, surroundings);
    this.forge = forge;
    this.surroundings = surroundings;
  }

  /** Returns the exit code. */
  public int run(Path file, RunOptions options) throws InterruptedException {
    options.secretFiles().forEach(surroundings.files()::input);
    Stream.ofNullable(options.eventFile()).forEach(surroundings.files()::input);
    WorkflowFiles files = new WorkflowFiles(surroundings);
    Path event = options.eventFile();
    Payload payload =
        event == null
            ? null
            : Payload.read(surroundings.workingFolder().resolve(event), event.toString());
    Program program = files.program(file, options.event(), options.inputs(), payload);
    Plan plan = program.plan();
    plan.problems()
        .forEach(problem -> surroundings.err().println(Escape.terminal(problem.toString())));
    if (!plan.errors().isEmpty()) {
      return ExitCode.BAD_INPUT;
    }
    if (program.missesPayload()) {
      surroundings
          .err()
          .println(
              Escape.terminal(
                  "runnerprobe: warning: what the workflow reads of its "
                      + program.event()
                      + " event is empty; give a payload with --event-file"));
    }
    try (Engine engine =
        new Engine(
            program,
            files.rootOf(file),
            request(options),
            surroundings.environment(),
            surroundings.clock().instant(),
            new LiveOutput(surroundings.err()),
            surroundings.masks())) {
      RunResult result = engine.run(null, surroundings.files()::input);
      int exitCode =
          delivery.send(
              report(plan, result),
              "workflow run " + plan.file(),
              () -> Forge.connect(forge, surroundings));
      return result.interrupted() ? ExitCode.INTERRUPTED : exitCode;
    }
  }

  private RunRequest request(RunOptions options) {
    int parallel = requireNonNullElse(options.parallel(), RunRequest.usualParallel());
    if (parallel < 1) {
      throw new InputException("--parallel must be at least 1, not " + parallel);
    }
    return new RunRequest(
        options.jobIds(),
        options.skippedActions(),
        Secrets.of(options.secrets(), options.secretFiles(), surroundings),
        options.vars(),
        forge.repo() != null ? forge.repo() : surroundings.variable("GITHUB_REPOSITORY"),
        parallel);
  }

  private Report report(Plan plan, RunResult result) {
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
    return Report.ofLocalRun(
        surroundings.clock().instant(),
        new WorkflowInfo(plan.file(), plan.name(), plan.event()),
        run,
        result.jobs().stream().map(job -> LocalJobs.entry(job, patterns)).toList());
  }
}
