package dev.runnerprobe.engine;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.engine.actions.ActionFailure;
import dev.runnerprobe.engine.actions.HashFiles;
import dev.runnerprobe.engine.cancel.Deadline;
import dev.runnerprobe.engine.cancel.Watchdog;
import dev.runnerprobe.workflow.Contexts;
import dev.runnerprobe.workflow.Uses;
import dev.runnerprobe.workflow.Workflow;
import dev.runnerprobe.workflow.expression.ExpressionException;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.workflow.expression.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a job, or of one use of a composite action: which of them run, and what they see of
 * one another.
 */
final class StepSequence {
  private final JobState job;
  private final Watchdog watchdog;
  private final Setting setting;
  private final List<Workflow.Step> steps;
  private final StepHistory history;
  private final List<String> actionIds;
  private JobResult.@Nullable Failure failure;

  /** For {@code run} steps; empty where there is none. */
  record Defaults(String shell, String workingDirectory) {}

  /**
   * The context of the steps.
   *
   * @param origin the workflow or action of another repository that has them; null for the user's
   *     own
   * @param env the variables of the enclosing steps
   * @param within the names of those steps
   * @param outlivesCancel whether one of those goes on in a cancelled job
   */
  record Setting(
      Contexts contexts,
      GitHubContext github,
      @Nullable Uses origin,
      Defaults defaults,
      Map<String, String> env,
      List<String> within,
      boolean outlivesCancel,
      @Nullable Deadline deadline) {
    static Setting ofJob(
        Contexts contexts, GitHubContext github, @Nullable Uses origin, Defaults defaults) {
      return new Setting(contexts, github, origin, defaults, Map.of(), List.of(), false, null);
    }

    /** For the steps of the composite action that this step uses. */
    Setting inAction(Contexts inner, GitHubContext withPath, @Nullable Uses source) {
      return new Setting(
          inner, withPath, source, new Defaults("", ""), env, within, outlivesCancel, deadline);
    }
  }

  StepSequence(
      JobState job,
      Watchdog watchdog,
      Setting setting,
      List<Workflow.Step> steps,
      StepHistory history) {
    this.job = job;
    this.watchdog = watchdog;
    this.setting = setting;
    this.steps = steps;
    this.history = history;
    this.actionIds = actionIds(steps);
  }

  /** The failure of the first step whose failure counts. */
  JobResult.@Nullable Failure failure() {
    return failure;
  }

  /** What is seen after the steps so far. */
  Contexts contexts() {
    return contexts(setting.github(), setting.env());
  }

  private Contexts contexts(GitHubContext github, Map<String, String> stepEnv) {
    return setting
        .contexts()
        .with("github", withStatus(github).value())
        .with("job", job.context())
        .with("steps", Value.object(history.ended()))
        .with("env", Value.texts(merged(job.env(), stepEnv)))
        .withFunction("hashFiles", this::hashFiles);
  }

  private GitHubContext withStatus(GitHubContext github) {
    return setting.within().isEmpty()
        ? github
        : github.with(
            Map.of(
                "action_status", (failure == null ? Conclusion.SUCCESS : Conclusion.FAILURE).id()));
  }

  static Map<String, String> merged(Map<String, String> under, Map<String, String> over) {
    Map<String, String> all = new LinkedHashMap<>(under);
    all.putAll(over);
    return all;
  }

  private Value hashFiles(List<String> patterns) {
    try {
      return Value.of(HashFiles.of(job.folders().workspace(), patterns));
    } catch (IOException e) {
      throw new ExpressionException("hashFiles() failed: " + ActionFailure.describe(e));
    }
  }

  /**
   * In a composite action, a pre or post step goes by the job's status, and a main one by the
   * action's.
   */
  private boolean allows(@Nullable Template condition, Contexts contexts, Stage stage) {
    boolean cancelled = job.cancellation().isAsked();
    boolean stopped = cancelled && !(stage == Stage.MAIN && setting.outlivesCancel());
    boolean failed = stage == Stage.MAIN ? failure != null : job.hasFailed();
    Deadline deadline = setting.deadline();
    return !job.cancellation().isForced()
        && (deadline == null || !deadline.hasPassed())
        && new Status(!failed && !stopped, failed && !stopped, cancelled)
            .allows(condition, contexts);
  }

  /** Runs one stage of each step that has it. */
  List<JobResult.Step> run(Stage stage) {
    List<JobResult.Step> ran = new ArrayList<>();
    if (stage == Stage.POST) {
      List<Integer> asked = new ArrayList<>(history.posts().keySet());
      if (!setting.within().isEmpty()) {
        Collections.sort(asked);
      }
      Collections.reverse(asked);
      asked.forEach(index -> ran.add(run(index, stage, history.posts().get(index))));
      return ran;
    }
    for (int index = 0; index < steps.size(); index++) {
      Workflow.Step step = steps.get(index);
      Template condition = stage == Stage.PRE ? job.actions().preCondition(step) : step.condition();
      if (stage == Stage.MAIN || condition != null) {
        ran.add(run(index, stage, condition));
      }
    }
    return ran;
  }

  private JobResult.Step run(int index, Stage stage, @Nullable Template condition) {
    long start = System.nanoTime();
    Workflow.Step step = steps.get(index);
    Uses uses = step.uses() == null ? null : new Uses(step.uses()).asActionIn(setting.origin());
    Path stem = job.nextStem();
    GitHubContext github = setting.github().with(ownEntries(index, new CommandFiles(stem)));
    GitHubContext withAction =
        github.with(
            Map.of(
                "action_repository",
                uses == null ? "" : uses.repository(),
                "action_ref",
                uses == null ? "" : uses.version()));
    // As on GitHub, the env of a composite action's step still sees that action's repository and
    // ref.
    Contexts contexts = contexts(setting.within().isEmpty() ? withAction : github, setting.env());
    StepState state = new StepState(history, index);
    StepOutcome end = StepOutcome.SKIPPED;
    String name = null;
    try {
      Map<String, String> env = merged(setting.env(), contexts.texts(step.env()));
      contexts = contexts(withAction, env);
      name = stage.name(name(step, contexts));
      if (allows(condition, contexts, stage)) {
        boolean outlives = setting.outlivesCancel() || Status.outlivesCancel(condition, contexts);
        Deadline deadline = Deadline.within(setting.deadline(), contexts.timeout(step.limits()));
        Setting own =
            new Setting(
                contexts,
                withAction,
                setting.origin(),
                setting.defaults(),
                env,
                within(name),
                outlives,
                deadline);
        end =
            new StepRun(job, watchdog, own)
                .run(
                    run ->
                        uses == null
                            ? new StepProcess(run, state, stem).script(step)
                            : new ActionRun(run, step, uses, state, stem).run(stage));
      }
    } catch (ExpressionException e) {
      name = requireNonNullElse(name, stage.name(name(step, contexts)));
      job.log().startStep(name);
      end = StepOutcome.fault(job.log(), name, e.reason());
    }
    Conclusion conclusion =
        end.outcome() == Conclusion.FAILURE && mayFail(step, contexts)
            ? Conclusion.SUCCESS
            : end.outcome();
    String id = stage == Stage.MAIN ? step.id() : null;
    if (id != null) {
      history.end(id, state.outputs(), end.outcome(), conclusion);
    }
    return record(id, name, end, conclusion, start);
  }

  /**
   * Runs a step of the runner's own, such as the start of the containers.
   *
   * @param always whether it runs after a failure, and in a cancelled job
   */
  JobResult.Step run(String name, boolean always, Watchdog.Work work) {
    long start = System.nanoTime();
    StepOutcome end = StepOutcome.SKIPPED;
    if (always || allows(null, contexts(), Stage.PRE)) {
      Setting own =
          new Setting(
              setting.contexts(),
              setting.github(),
              null,
              setting.defaults(),
              Map.of(),
              within(name),
              always,
              null);
      end =
          new StepRun(job, watchdog, own)
              .run(
                  run -> {
                    run.guard(work);
                    return StepOutcome.SUCCESS;
                  });
    }
    return record(null, name, end, end.outcome(), start);
  }

  private List<String> within(String name) {
    return Stream.concat(setting.within().stream(), Stream.of(name)).toList();
  }

  private JobResult.Step record(
      @Nullable String id, String name, StepOutcome end, Conclusion conclusion, long start) {
    if (conclusion == Conclusion.FAILURE && failure == null) {
      failure = end.failure();
      if (setting.within().isEmpty()) {
        job.fail();
      }
    }
    return new JobResult.Step(
        id, name, end.outcome(), conclusion, Duration.ofNanos(System.nanoTime() - start));
  }

  private boolean mayFail(Workflow.Step step, Contexts contexts) {
    try {
      return contexts.continuesOnError(step.limits());
    } catch (ExpressionException e) {
      job.log().error(e.reason());
      return false;
    }
  }

  /** Each step's id, else the one that GitHub makes up. */
  private static List<String> actionIds(List<Workflow.Step> steps) {
    Map<String, Integer> counts = new HashMap<>();
    List<String> ids = new ArrayList<>();
    for (Workflow.Step step : steps) {
      Uses uses = step.uses() == null ? null : new Uses(step.uses());
      String kind =
          uses == null
              ? "__run"
              : uses.isLocal()
                  ? "__self"
                  : "__"
                      + requireNonNullElse(uses.image(), uses.repository())
                          .replaceAll("[^\\w-]", "_");
      int count = step.id() != null ? 0 : counts.merge(kind, 1, Integer::sum);
      ids.add(step.id() != null ? step.id() : count == 1 ? kind : kind + "_" + count);
    }
    return ids;
  }

  /** A step's id and its files, as entries of the {@code github} context. */
  private Map<String, String> ownEntries(int index, CommandFiles files) {
    Map<String, String> entries = new LinkedHashMap<>();
    // As on GitHub, the steps of a composite action keep the id of the job's own step.
    if (setting.within().isEmpty()) {
      entries.put("action", actionIds.get(index));
    }
    files
        .variables()
        .forEach(
            (variable, file) ->
                entries.put(variable.substring("GITHUB_".length()).toLowerCase(Locale.ROOT), file));
    return entries;
  }

  /** Masked before it is cut to a line, so that no part of a secret is left. */
  private String name(Workflow.Step step, Contexts contexts) {
    return step.displayName(template -> job.masks().apply(contexts.display(template)));
  }
}
