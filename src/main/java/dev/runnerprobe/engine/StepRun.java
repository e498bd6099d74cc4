package dev.runnerprobe.engine;

import dev.runnerprobe.engine.actions.Action;
import dev.runnerprobe.engine.actions.ActionCall;
import dev.runnerprobe.engine.actions.ActionFailure;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.workflow.Contexts;
import dev.runnerprobe.workflow.Workflow;
import dev.runnerprobe.workflow.expression.ExpressionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Does the work of one step whose condition holds: a script, a built-in action or a composite one.
 */
final class StepRun {
  /** How shells, git and build tools say that a file is not there. */
  private static final Pattern MISSING_FILE =
      Pattern.compile(
          "(?i)no such file|not a git repository|no makefile|no rule to make|does not (?:exist|appear)|could not find|(?<!command )not found|' found");

  private final JobState job;
  private final JobLog log;
  private final Watchdog watchdog;
  private final StepSequence.Setting setting;
  private final Contexts contexts;
  private final StepState state;
  private final String name;

  /** The setting is the step's own: it counts among the steps that the work is within. */
  StepRun(JobState job, Watchdog watchdog, StepSequence.Setting setting, StepState state) {
    this.job = job;
    this.log = job.log();
    this.watchdog = watchdog;
    this.setting = setting;
    this.contexts = setting.contexts();
    this.state = state;
    this.name = String.join(" / ", setting.within());
  }

  /** The names of the step's files start with the stem. */
  StepOutcome run(Workflow.Step step, Path stem) {
    log.startStep(name);
    try {
      return step.uses() == null ? script(step, stem) : action(step, new Uses(step.uses()));
    } catch (ExpressionException | StepFault | InputException | InvalidPathException e) {
      return StepOutcome.fault(log, name, String.valueOf(e.getMessage()));
    }
  }

  /** For a post step. */
  StepOutcome run(Watchdog.Work work) {
    log.startStep(name);
    return guarded(work);
  }

  private StepOutcome guarded(Watchdog.Work work) {
    Deadline deadline = setting.deadline();
    try {
      watchdog.guard(work, setting.outlivesCancel(), deadline == null ? null : deadline.left());
      return StepOutcome.SUCCESS;
    } catch (IOException e) {
      log.error(ActionFailure.describe(e));
      boolean lacksFiles =
          job.folders().isWorkspaceEmpty() && MISSING_FILE.matcher(log.tail()).find();
      return StepOutcome.failed(
          lacksFiles ? JobResult.Kind.EMPTY_WORKSPACE : JobResult.Kind.LOG, name, log.tail());
    } catch (InterruptedException e) {
      return deadline != null && deadline.hasPassed() ? outOfTime(deadline) : StepOutcome.CANCELLED;
    }
  }

  private StepOutcome outOfTime(Deadline deadline) {
    String message = "the step ran past its limit of " + Watchdog.words(deadline.limit());
    log.error(message);
    return StepOutcome.failed(JobResult.Kind.TIME_LIMIT, name, message);
  }

  private Map<String, String> environment() {
    return job.environment(StepSequence.merged(job.env(), setting.env()), setting.github());
  }

  private StepOutcome script(Workflow.Step step, Path stem) {
    String script = contexts.text(step.run());
    String shell = or(contexts.text(step.settings().shell()), setting.defaults().shell());
    String written =
        or(
            contexts.text(step.settings().workingDirectory()),
            setting.defaults().workingDirectory());
    Path folder = job.folders().workspace().resolve(written);
    if (!Files.isDirectory(folder)) {
      throw new StepFault(
          "the working directory "
              + or(written, folder.toString())
              + " is not there; a job starts with an empty workspace, so check out or make it first");
    }
    Map<String, String> environment = environment();
    environment.forEach(StepRun::checkVariable);

    CommandFiles files = new CommandFiles(stem);
    OutputLines lines = new OutputLines(log, new StepCommands(job, state, environment));
    StepOutcome end =
        guarded(
            () -> {
              files.create();
              List<String> command =
                  Shell.of(shell, job.path(job.run().inherited()), folder).command(script, stem);
              int exitCode;
              try {
                exitCode = job.processes().run(new Subprocess(command, folder, environment), lines);
              } catch (IOException e) {
                checkRoom(e, environment);
                throw e;
              } finally {
                lines.finish();
              }
              if (exitCode != 0) {
                throw new IOException("Process completed with exit code " + exitCode + ".");
              }
            });
    files.collect(job, state);
    String fault = state.fault();
    return fault != null && end.outcome() == Conclusion.SUCCESS
        ? StepOutcome.failed(JobResult.Kind.WORKFLOW, name, fault)
        : end;
  }

  private static String or(String own, String otherwise) {
    return own.isEmpty() ? otherwise : own;
  }

  private static void checkVariable(String variable, String value) {
    if (variable.indexOf('=') >= 0 || variable.indexOf(0) >= 0 || value.indexOf(0) >= 0) {
      throw new StepFault(
          "no program can be given the variable \""
              + variable
              + "\": its name holds = or NUL, or its value NUL");
    }
  }

  /** The system's limit depends on its page size, so only its refusal tells. */
  private static void checkRoom(IOException notStarted, Map<String, String> environment) {
    if (String.valueOf(notStarted.getMessage()).contains("Argument list too long")) {
      Map.Entry<String, String> largest =
          Collections.max(
              environment.entrySet(), Comparator.comparingInt(each -> each.getValue().length()));
      throw new StepFault(
          "the step's environment is too large for a program to start: "
              + largest.getKey()
              + " has "
              + largest.getValue().length()
              + " characters; pass large values in a file");
    }
  }

  private StepOutcome action(Workflow.Step step, Uses uses) {
    if (uses.isAmong(job.run().request().skippedActions())) {
      job.skippedActions().add(uses.written());
      log.say("Left out by --skip-action");
      return StepOutcome.SKIPPED;
    }
    Map<String, String> inputs = contexts.texts(step.with());
    if (uses.isLocal()) {
      return composite(uses, inputs);
    }
    Action action = job.run().builtIns().find(uses.written());
    if (action == null) {
      throw StepFault.unavailable(uses);
    }
    String condition = action.postCondition();
    if (condition != null) {
      job.posts()
          .push(
              new JobState.PostStep(
                  "Post " + name,
                  Contexts.condition(condition, step.position()),
                  setting.env(),
                  () -> action.post(call(inputs))));
    }
    return guarded(() -> action.main(call(inputs)));
  }

  private ActionCall call(Map<String, String> inputs) {
    Consumer<String> output =
        line -> {
          log.line(line);
          log.flush();
        };
    return new ActionCall(
        inputs,
        job.folders().workspace(),
        environment(),
        output,
        log::warn,
        state.outputs()::put,
        state.saved());
  }

  private StepOutcome composite(Uses uses, Map<String, String> given) {
    CompositeAction action =
        CompositeAction.find(uses, job.folders().workspace(), job.run().tree());
    if (setting.within().size() > Preflight.MOST_NESTED) {
      throw new StepFault(
          "composite actions are nested over "
              + Preflight.MOST_NESTED
              + " deep, at "
              + uses.written());
    }
    GitHubContext github = setting.github().with(Map.of("action_path", action.folder().toString()));
    Contexts inner =
        contexts.with("inputs", action.inputs(given, contexts.with("github", github.value()), log));
    StepSequence steps =
        new StepSequence(
            job,
            watchdog,
            new StepSequence.Setting(
                inner,
                github,
                new StepSequence.Defaults("", ""),
                setting.env(),
                setting.within(),
                setting.outlivesCancel(),
                setting.deadline()));
    List<Conclusion> conclusions = new ArrayList<>();
    action.manifest().steps().forEach(step -> conclusions.add(steps.run(step).conclusion()));
    Contexts after = steps.contexts();
    action
        .manifest()
        .outputs()
        .forEach((output, value) -> state.outputs().put(output, after.text(value)));
    Deadline deadline = setting.deadline();
    if (steps.failure() != null) {
      return new StepOutcome(Conclusion.FAILURE, steps.failure());
    }
    if (deadline != null && deadline.hasPassed()) {
      return outOfTime(deadline);
    }
    return conclusions.contains(Conclusion.CANCELLED)
            || (job.cancellation().isAsked() && !setting.outlivesCancel())
        ? StepOutcome.CANCELLED
        : StepOutcome.SUCCESS;
  }
}
