package dev.runnerprobe.engine;

import static java.util.Objects.requireNonNull;

import dev.runnerprobe.engine.actions.Action;
import dev.runnerprobe.engine.cancel.Deadline;
import dev.runnerprobe.engine.preflight.Preflight;
import dev.runnerprobe.process.ArgumentLine;
import dev.runnerprobe.text.Spelling;
import dev.runnerprobe.workflow.ActionManifest;
import dev.runnerprobe.workflow.Contexts;
import dev.runnerprobe.workflow.Uses;
import dev.runnerprobe.workflow.Workflow;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.workflow.expression.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;

/** One stage of a step that uses an action. */
final class ActionRun {
  private final StepRun step;
  private final JobState job;
  private final StepSequence.Setting setting;
  private final Workflow.Step written;
  private final Uses uses;
  private final StepState state;
  private final Path stem;

  ActionRun(StepRun step, Workflow.Step written, Uses uses, StepState state, Path stem) {
    this.step = step;
    this.job = step.job();
    this.setting = step.setting();
    this.written = written;
    this.uses = uses;
    this.state = state;
    this.stem = stem;
  }

  StepOutcome run(Stage stage) throws IOException, InterruptedException {
    if (uses.isAmong(job.run().request().skippedActions())) {
      job.skippedActions().add(uses.written());
      job.log().say("Left out by --skip-action");
      return StepOutcome.SKIPPED;
    }
    Map<String, String> given = setting.contexts().texts(written.with());
    Action builtIn = job.run().builtIns().find(uses);
    if (builtIn != null) {
      return builtIn(builtIn, stage, given);
    }
    boolean inContainer = job.docker().container() != null;
    AtomicReference<JobActions.Found> found = new AtomicReference<>();
    step.guard(() -> found.set(job.actions().find(uses, inContainer)));
    return run(requireNonNull(found.get()), stage, given);
  }

  private StepOutcome run(JobActions.Found action, Stage stage, Map<String, String> given)
      throws IOException, InterruptedException {
    ActionManifest manifest = action.manifest();
    if (manifest.runs() instanceof ActionManifest.Composite composite) {
      return composite(action, composite, stage, given);
    }
    ActionManifest.Entrypoints entrypoints = requireNonNull(manifest.entrypoints());
    if (!entrypoints.post().isEmpty()) {
      state.askForPost(entrypoints.postIf());
    }
    if (uses.isLocal() && stage == Stage.MAIN && !entrypoints.pre().isEmpty()) {
      job.log()
          .warn(
              "GitHub runs no pre step of a local action, so that of "
                  + uses.written()
                  + " was not run");
    }
    Map<String, String> inputs = inputs(manifest, given, setting.contexts(), stage);
    StepProcess process = new StepProcess(step, state, stem);
    if (manifest.runs() instanceof ActionManifest.Docker docker) {
      return docker(action, docker, stage, inputs, process);
    }
    int node = ((ActionManifest.JavaScript) manifest.runs()).node();
    return process.javaScript(node, action.folder().resolve(stage.of(entrypoints)), inputs);
  }

  private StepOutcome docker(
      JobActions.Found action,
      ActionManifest.Docker docker,
      Stage stage,
      Map<String, String> inputs,
      StepProcess process)
      throws IOException, InterruptedException {
    AtomicReference<String> image = new AtomicReference<>();
    step.guard(() -> image.set(job.docker().imageOf(action, docker)));
    Contexts contexts = setting.contexts().with("inputs", Value.texts(inputs));
    String entrypoint = stage.of(docker.entrypoints());
    Template args = docker.args();
    return process.docker(
        requireNonNull(image.get()),
        entrypoint.isEmpty() ? inputs.getOrDefault("entrypoint", "") : entrypoint,
        args != null ? contexts.items(args) : ArgumentLine.split(inputs.getOrDefault("args", "")),
        inputs,
        contexts.texts(docker.env()));
  }

  /** As on GitHub, all are text, none is enforced, and one that is not declared only warns. */
  private Map<String, String> inputs(
      ActionManifest manifest, Map<String, String> given, Contexts forDefaults, Stage stage) {
    Set<String> declared = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    declared.addAll(manifest.inputs().keySet());
    if (manifest.runs() instanceof ActionManifest.Docker) {
      declared.addAll(List.of("args", "entrypoint"));
    }
    for (String key :
        stage == Stage.MAIN && uses.image() == null ? given.keySet() : Set.<String>of()) {
      if (!declared.contains(key)) {
        job.log()
            .warn("the action declares no input \"" + key + "\"" + Spelling.hint(key, declared));
      } else if (manifest.deprecations().containsKey(key)) {
        job.log()
            .warn("the input \"" + key + "\" is deprecated: " + manifest.deprecations().get(key));
      }
    }
    Map<String, String> inputs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    inputs.putAll(given);
    manifest
        .inputs()
        .forEach((key, fallback) -> inputs.computeIfAbsent(key, any -> forDefaults.text(fallback)));
    return inputs;
  }

  private StepOutcome builtIn(Action action, Stage stage, Map<String, String> given)
      throws IOException, InterruptedException {
    String condition = action.postCondition();
    if (condition != null) {
      state.askForPost(Contexts.condition(condition, written.position()));
    }
    step.guard(() -> new BuiltInRun(step, state, action, stage).run(given));
    return StepOutcome.SUCCESS;
  }

  private StepOutcome composite(
      JobActions.Found action,
      ActionManifest.Composite composite,
      Stage stage,
      Map<String, String> given) {
    if (setting.within().size() > Preflight.MOST_NESTED) {
      throw new StepFault(
          "composite actions are nested over "
              + Preflight.MOST_NESTED
              + " deep, at "
              + uses.written());
    }
    GitHubContext github = setting.github().with(Map.of("action_path", action.folder().toString()));
    Contexts outer = setting.contexts();
    Value inputs =
        Value.texts(inputs(action.manifest(), given, outer.with("github", github.value()), stage));
    StepSequence steps =
        step.sequence(
            setting.inAction(
                outer.with("inputs", inputs), github, uses.isRemote() ? uses : setting.origin()),
            composite.steps(),
            state.inner());
    List<JobResult.Step> ran = steps.run(stage);
    if (!state.inner().posts().isEmpty()) {
      state.askForPost(Contexts.condition("always()", written.position()));
    }
    if (stage == Stage.MAIN) {
      Contexts after = steps.contexts();
      composite
          .outputs()
          .forEach((output, value) -> state.outputs().put(output, after.text(value)));
    }
    if (steps.failure() != null) {
      return new StepOutcome(Conclusion.FAILURE, steps.failure());
    }
    Deadline deadline = setting.deadline();
    boolean stopped =
        (deadline != null && deadline.hasPassed())
            || ran.stream().anyMatch(each -> each.conclusion() == Conclusion.CANCELLED)
            || (job.cancellation().isAsked() && !setting.outlivesCancel());
    return stopped ? step.stopped() : StepOutcome.SUCCESS;
  }
}
