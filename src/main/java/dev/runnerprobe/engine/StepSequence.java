package dev.runnerprobe.engine;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.engine.actions.ActionFailure;
import dev.runnerprobe.engine.actions.HashFiles;
import dev.runnerprobe.workflow.Contexts;
import dev.runnerprobe.workflow.Workflow;
import dev.runnerprobe.workflow.expression.ExpressionException;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.workflow.expression.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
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
  private final Map<String, Value> ended = new LinkedHashMap<>();
  private final Map<String, Integer> unnamed = new HashMap<>();
  private JobResult.@Nullable Failure failure;

  /** For {@code run} steps; empty where there is none. */
  record Defaults(String shell, String workingDirectory) {}

  /**
   * The context of the steps.
   *
   * @param env the variables of the enclosing steps
   * @param within the names of those steps
   * @param outlivesCancel whether one of those goes on in a cancelled job
   */
  record Setting(
      Contexts contexts,
      GitHubContext github,
      Defaults defaults,
      Map<String, String> env,
      List<String> within,
      boolean outlivesCancel,
      @Nullable Deadline deadline) {
    static Setting ofJob(Contexts contexts, GitHubContext github, Defaults defaults) {
      return new Setting(contexts, github, defaults, Map.of(), List.of(), false, null);
    }
  }

  StepSequence(JobState job, Watchdog watchdog, Setting setting) {
    this.job = job;
    this.watchdog = watchdog;
    this.setting = setting;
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
    Conclusion status =
        job.cancellation().isAsked()
            ? Conclusion.CANCELLED
            : failure != null ? Conclusion.FAILURE : Conclusion.SUCCESS;
    Contexts contexts =
        setting
            .contexts()
            .with("github", github.value())
            .with("steps", Value.object(ended))
            .with("env", Value.texts(merged(job.env(), stepEnv)))
            .withFunction("hashFiles", this::hashFiles);
    // A composite action sees the job's status, which its own steps do not change.
    return setting.within().isEmpty()
        ? contexts.with("job", Value.texts(Map.of("status", status.id())))
        : contexts;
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

  private boolean allows(@Nullable Template condition, Contexts contexts) {
    boolean cancelled = job.cancellation().isAsked();
    boolean stopped = cancelled && !setting.outlivesCancel();
    Deadline deadline = setting.deadline();
    return !job.cancellation().isForced()
        && (deadline == null || !deadline.hasPassed())
        && new Status(failure == null && !stopped, failure != null && !stopped, cancelled)
            .allows(condition, contexts);
  }

  JobResult.Step run(Workflow.Step step) {
    long start = System.nanoTime();
    Path stem = job.nextStem();
    GitHubContext github = setting.github().with(ownEntries(step, new CommandFiles(stem)));
    Contexts contexts = contexts(github, setting.env());
    StepState state = new StepState();
    StepOutcome end;
    String name = null;
    try {
      Map<String, String> env = merged(setting.env(), contexts.texts(step.env()));
      contexts = contexts.with("env", Value.texts(merged(job.env(), env)));
      name = name(step, contexts);
      end = StepOutcome.SKIPPED;
      if (allows(step.condition(), contexts)) {
        List<String> names = Stream.concat(setting.within().stream(), Stream.of(name)).toList();
        boolean outlives =
            setting.outlivesCancel() || Status.outlivesCancel(step.condition(), contexts);
        Setting own =
            new Setting(
                contexts,
                github,
                setting.defaults(),
                env,
                names,
                outlives,
                Deadline.within(setting.deadline(), contexts.timeout(step.limits())));
        end = new StepRun(job, watchdog, own, state).run(step, stem);
      }
    } catch (ExpressionException e) {
      name = requireNonNullElse(name, name(step, contexts));
      job.log().startStep(name);
      end = StepOutcome.fault(job.log(), name, e.reason());
    }
    Conclusion conclusion =
        end.outcome() == Conclusion.FAILURE && mayFail(step, contexts)
            ? Conclusion.SUCCESS
            : end.outcome();
    if (step.id() != null) {
      Map<String, Value> entry = new LinkedHashMap<>();
      entry.put("outputs", Value.texts(state.outputs()));
      entry.put("outcome", Value.of(end.outcome().id()));
      entry.put("conclusion", Value.of(conclusion.id()));
      ended.put(step.id(), Value.object(entry));
    }
    return record(step.id(), name, end, conclusion, start);
  }

  JobResult.Step run(JobState.PostStep post) {
    long start = System.nanoTime();
    Contexts contexts = contexts(setting.github(), post.env());
    StepOutcome end = StepOutcome.SKIPPED;
    if (allows(post.condition(), contexts)) {
      Setting own =
          new Setting(
              contexts,
              setting.github(),
              setting.defaults(),
              post.env(),
              List.of(post.name()),
              Status.outlivesCancel(post.condition(), contexts),
              null);
      end = new StepRun(job, watchdog, own, new StepState()).run(post.work());
    }
    return record(null, post.name(), end, end.outcome(), start);
  }

  private JobResult.Step record(
      @Nullable String id, String name, StepOutcome end, Conclusion conclusion, long start) {
    if (conclusion == Conclusion.FAILURE && failure == null) {
      failure = end.failure();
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

  /** A step's own entries in the {@code github} context. */
  private Map<String, String> ownEntries(Workflow.Step step, CommandFiles files) {
    Uses uses = step.uses() == null ? null : new Uses(step.uses());
    String action = step.id();
    if (action == null) {
      String kind =
          uses == null ? "__run" : uses.isLocal() ? "__self" : "__" + uses.name().replace('/', '_');
      int count = unnamed.merge(kind, 1, Integer::sum);
      action = count == 1 ? kind : kind + "_" + count;
    }
    Map<String, String> entries = new LinkedHashMap<>();
    entries.put("action", action);
    entries.put("action_repository", uses == null || uses.isLocal() ? "" : uses.name());
    entries.put("action_ref", uses == null ? "" : uses.version());
    files
        .variables()
        .forEach(
            (variable, file) ->
                entries.put(variable.substring("GITHUB_".length()).toLowerCase(Locale.ROOT), file));
    return entries;
  }

  /** Masked before it is cut to a line, so that no part of a secret is left. */
  private String name(Workflow.Step step, Contexts contexts) {
    String name =
        step.name() == null ? "" : job.masks().apply(contexts.display(step.name())).strip();
    if (name.isEmpty()) {
      String what = step.run() == null ? String.valueOf(step.uses()) : contexts.display(step.run());
      String line = job.masks().apply(what).strip().lines().findFirst().orElse("");
      // The name is shown before the script has masked what it holds.
      name = "Run " + line.replaceFirst("(?i)(::add-mask::).*", "$1***");
    }
    return name;
  }
}
