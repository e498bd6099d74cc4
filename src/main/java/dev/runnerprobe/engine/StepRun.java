package dev.runnerprobe.engine;

import dev.runnerprobe.engine.actions.ActionFailure;
import dev.runnerprobe.engine.cancel.Deadline;
import dev.runnerprobe.engine.cancel.Watchdog;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.workflow.Workflow;
import dev.runnerprobe.workflow.expression.ExpressionException;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Does the work of one step whose condition holds, within its time, and says how it ended. */
final class StepRun {
  /** How shells, git and build tools say that a file is not there. */
  private static final Pattern MISSING_FILE =
      Pattern.compile(
          "(?i)no such file|not a git repository|no makefile|no rule to make|does not (?:exist|appear)|could not find|(?<!command )not found|' found");

  /** How the toolkit says that a token is empty. */
  private static final Pattern MISSING_TOKEN =
      Pattern.compile(
          "(?i)Input required and not supplied: (?:(?:github|repo|gh)[-_])?token\\b|Parameter token or opts\\.auth is required");

  private final JobState job;
  private final JobLog log;
  private final Watchdog watchdog;
  private final StepSequence.Setting setting;
  private final String name;

  /** A step's work. An {@link IOException} fails the step as its log shows. */
  interface Task {
    StepOutcome run(StepRun step) throws IOException, InterruptedException;
  }

  /** The setting is the step's own: it counts among the steps that the work is within. */
  StepRun(JobState job, Watchdog watchdog, StepSequence.Setting setting) {
    this.job = job;
    this.log = job.log();
    this.watchdog = watchdog;
    this.setting = setting;
    this.name = String.join(" / ", setting.within());
  }

  JobState job() {
    return job;
  }

  StepSequence.Setting setting() {
    return setting;
  }

  /** For the steps of a composite action. */
  StepSequence sequence(
      StepSequence.Setting inner, List<Workflow.Step> steps, StepHistory history) {
    return new StepSequence(job, watchdog, inner, steps, history);
  }

  StepOutcome run(Task task) {
    log.startStep(name);
    try {
      return task.run(this);
    } catch (ExpressionException | StepFault | InputException | InvalidPathException e) {
      return StepOutcome.fault(log, name, String.valueOf(e.getMessage()));
    } catch (ActionExit e) {
      log.print("error", String.valueOf(e.getMessage()));
      boolean lacksToken =
          setting.github().token().isEmpty() && MISSING_TOKEN.matcher(log.tail()).find();
      return StepOutcome.failed(
          lacksToken ? JobResult.Kind.NO_TOKEN : JobResult.Kind.LOG, name, log.tail());
    } catch (IOException e) {
      log.error(ActionFailure.describe(e));
      boolean lacksFiles =
          job.folders().isWorkspaceEmpty() && MISSING_FILE.matcher(log.tail()).find();
      return StepOutcome.failed(
          lacksFiles ? JobResult.Kind.EMPTY_WORKSPACE : JobResult.Kind.LOG, name, log.tail());
    } catch (InterruptedException e) {
      return stopped();
    }
  }

  /** Runs what may take long, until the step's time is up or the job is cancelled. */
  void guard(Watchdog.Work work) throws IOException, InterruptedException {
    Deadline deadline = setting.deadline();
    watchdog.guard(work, setting.outlivesCancel(), deadline == null ? null : deadline.left());
  }

  /** For a step that was stopped. */
  StepOutcome stopped() {
    Deadline deadline = setting.deadline();
    if (deadline == null || !deadline.hasPassed()) {
      return StepOutcome.CANCELLED;
    }
    String message = "the step ran past its limit of " + Watchdog.words(deadline.limit());
    log.error(message);
    return StepOutcome.failed(JobResult.Kind.TIME_LIMIT, name, message);
  }

  /** For a step whose work came to its end. */
  StepOutcome ended(StepState state) {
    String fault = state.fault();
    return fault == null
        ? StepOutcome.SUCCESS
        : StepOutcome.failed(JobResult.Kind.WORKFLOW, name, fault);
  }

  /** The step's own variables, with these over them. */
  Map<String, String> variables(Map<String, String> more) {
    return job.variables(StepSequence.merged(job.env(), setting.env()), more, setting.github());
  }
}
