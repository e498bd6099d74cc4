package dev.runnerprobe.engine;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.engine.actions.ActionFailure;
import dev.runnerprobe.engine.cancel.Watchdog;
import dev.runnerprobe.workflow.ActionManifest;
import dev.runnerprobe.workflow.ContainerSpec;
import dev.runnerprobe.workflow.Contexts;
import dev.runnerprobe.workflow.Workflow;
import dev.runnerprobe.workflow.expression.ExpressionException;
import dev.runnerprobe.workflow.expression.Value;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one job, or one leg of its matrix, in a fresh workspace. */
final class JobRun {
  private static final Duration USUAL_LIMIT = Duration.ofHours(6);

  /** GitHub's limit on a job's outputs: 1 MiB, at two bytes a character. */
  private static final int MOST_OUTPUT = 512 << 10;

  private final JobState state;
  private final WorkflowInvocation stage;
  private final Workflow.Job job;
  private final Contexts contexts;
  private final List<JobResult.Step> steps = new ArrayList<>();
  private final Map<String, String> outputs = new LinkedHashMap<>();
  private JobResult.@Nullable Failure failure;
  private List<ContainerSpec> containers = List.of();
  private boolean tolerated;

  JobRun(JobState state, WorkflowInvocation stage, Workflow.Job job, Contexts legContexts) {
    this.state = state;
    this.stage = stage;
    this.job = job;
    this.contexts =
        stage
            .withSecrets(legContexts)
            .with("github", state.github().value())
            .with("runner", Value.texts(state.runner()));
  }

  /** The result is handed over before the workspace is removed. */
  JobOutcome run(JobResult.Heading heading, Consumer<JobResult> taker) {
    long start = System.nanoTime();
    try {
      work();
    } catch (ExpressionException | StepFault e) {
      fail(JobResult.Kind.WORKFLOW, String.valueOf(e.getMessage()));
    } catch (IOException e) {
      fail(JobResult.Kind.LOG, "the workspace could not be made: " + ActionFailure.describe(e));
    } finally {
      state.docker().remove();
      int left = state.processes().end();
      if (left > 0) {
        state
            .log()
            .say(
                "Ended "
                    + left
                    + (left == 1 ? " process" : " processes")
                    + " that the job left running");
      }
    }
    Conclusion conclusion = conclusion();
    Duration took = Duration.ofNanos(System.nanoTime() - start);
    String why = conclusion == Conclusion.CANCELLED ? ": " + state.cancellation().reason() : "";
    state.log().say("■ " + conclusion.id() + why);
    tolerated &= failure != null;
    taker.accept(result(heading, conclusion, took));
    if (!state.run().cancellation().isAsked()) {
      RunFolder.remove(state.folders().root());
    }
    return new JobOutcome(tolerated ? Conclusion.SUCCESS : conclusion, outputs);
  }

  private void work() throws IOException {
    tolerated = contexts.continuesOnError(job.limits());
    String fault = contexts.runsOnFault(job);
    // Only a warning, since it may rest on a variable that a local run was not given.
    if (fault != null) {
      state.log().warn("with this runs-on, GitHub would not start the job: " + fault);
    }
    Duration limit = requireNonNullElse(contexts.timeout(job.limits()), USUAL_LIMIT);
    state.env().putAll(contexts.texts(stage.workflow().env()));
    state.env().putAll(contexts.texts(job.env()));
    state.env().putAll(state.run().request().env());
    chooseContainers();
    state.actions().fetched().putAll(stage.caller().fetched());
    state.folders().create();
    try (Watchdog watchdog = new Watchdog(state.run().timer(), state.cancellation(), limit)) {
      StepSequence.Setting setting =
          StepSequence.Setting.ofJob(contexts, state.github(), stage.origin(), defaults());
      StepSequence sequence =
          new StepSequence(state, watchdog, setting, job.steps(), new StepHistory());
      runSteps(sequence);
      failure = sequence.failure();
      if (watchdog.ranOutOfTime()) {
        String step =
            steps.stream()
                .filter(each -> each.outcome() == Conclusion.CANCELLED)
                .map(JobResult.Step::name)
                .findFirst()
                .orElse(null);
        String message = String.valueOf(state.cancellation().reason());
        state.log().error(message);
        failure =
            requireNonNullElse(
                failure, new JobResult.Failure(JobResult.Kind.TIME_LIMIT, step, message));
      }
      setOutputs(sequence.contexts().texts(job.outputs()));
    }
  }

  private void chooseContainers() {
    containers = ContainerSpec.of(job, contexts.with("env", Value.texts(state.env())));
    if (state.run().request().containers()) {
      state.docker().want(containers);
      return;
    }
    for (ContainerSpec container : containers) {
      state.log().say("--no-container: " + container.description() + " is not started");
      if (container.service() == null) {
        // The container's PATH and HOME name its own folders.
        container
            .env()
            .forEach(
                (name, value) -> {
                  if (!value.isEmpty() && !name.matches("PATH|HOME")) {
                    state.env().putIfAbsent(name, value);
                  }
                });
      }
    }
  }

  /** In the order of GitHub's runner. */
  private void runSteps(StepSequence sequence) {
    JobDocker docker = state.docker();
    Set<String> prepared = new HashSet<>();
    for (JobActions.Leaf leaf :
        job.steps().stream()
            .flatMap(step -> state.actions().leaves(step, stage.origin(), 0))
            .toList()) {
      if (leaf.manifest().runs() instanceof ActionManifest.Docker action) {
        String name = action.built() ? "Build " + leaf.uses().written() : "Pull " + action.image();
        if (prepared.add(name)) {
          steps.add(
              sequence.run(
                  name,
                  false,
                  () -> docker.imageOf(state.actions().find(leaf.uses(), false), action)));
        }
      }
    }
    boolean starts = !containers.isEmpty() && state.run().request().containers();
    if (starts) {
      steps.add(sequence.run("Initialize containers", false, docker::start));
    }
    for (Stage each : Stage.values()) {
      steps.addAll(sequence.run(each));
    }
    if (docker.isUsed()) {
      JobResult.Step stop = sequence.run("Stop containers", true, docker::beforeRemoval);
      steps.addAll(starts ? List.of(stop) : List.of());
    }
  }

  /** A job's own, each over the workflow's. */
  private StepSequence.Defaults defaults() {
    Contexts with = contexts.with("env", Value.texts(state.env()));
    Workflow.Defaults own = job.defaults();
    Workflow.Defaults outer = stage.workflow().defaults();
    return new StepSequence.Defaults(
        with.text(own.shell() != null ? own.shell() : outer.shell()),
        with.text(
            own.workingDirectory() != null ? own.workingDirectory() : outer.workingDirectory()));
  }

  private void setOutputs(Map<String, String> values) {
    if (values.values().stream().mapToLong(String::length).sum() > MOST_OUTPUT) {
      throw new StepFault(
          "the job's outputs are over GitHub's limit of 1 MiB; pass large values as an artifact");
    }
    values.forEach(
        (name, value) -> {
          if (state.holdsSecret(value)) {
            state.log().warn("the output " + name + " is left out, since it may hold a secret");
          } else if (!value.isEmpty()) {
            outputs.put(name, value);
          }
        });
  }

  private void fail(JobResult.Kind kind, String message) {
    state.log().error(message);
    failure =
        requireNonNullElse(
            failure,
            new JobResult.Failure(
                kind, null, kind == JobResult.Kind.LOG ? state.log().tail() : message));
  }

  /** GitHub calls a job cancelled when it runs out of time, and failed when a step does. */
  private Conclusion conclusion() {
    if (steps.stream().anyMatch(step -> step.conclusion() == Conclusion.FAILURE)
        || (failure != null && failure.kind() != JobResult.Kind.TIME_LIMIT)) {
      return Conclusion.FAILURE;
    }
    return state.cancellation().isAsked() ? Conclusion.CANCELLED : Conclusion.SUCCESS;
  }

  private JobResult result(JobResult.Heading heading, Conclusion conclusion, Duration took) {
    JobResult.Work work =
        new JobResult.Work(
            took,
            List.copyOf(steps),
            outputs,
            state.summary(),
            state.log().notes(),
            List.copyOf(state.skippedActions()),
            state.actions().fetched(),
            containers.stream()
                .map(
                    each ->
                        new JobResult.Container(
                            each.service(),
                            state.masks().apply(each.image()),
                            state.run().request().containers()))
                .toList());
    // The log's lines are cut for the report, so masks that came late must be applied first.
    JobResult.Failure masked =
        failure == null
            ? null
            : new JobResult.Failure(
                failure.kind(), failure.step(), state.masks().apply(failure.text()));
    return new JobResult(heading, conclusion, tolerated, masked, work);
  }
}
