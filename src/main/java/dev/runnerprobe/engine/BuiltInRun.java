package dev.runnerprobe.engine;

import dev.runnerprobe.engine.actions.Action;
import dev.runnerprobe.engine.actions.ActionCall;
import dev.runnerprobe.engine.actions.Trees;
import dev.runnerprobe.engine.container.ContainerFiles;
import dev.runnerprobe.engine.container.JobContainer;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** One stage of a built-in action. It runs on this machine, even in a job that has a container. */
record BuiltInRun(StepRun step, StepState state, Action action, Stage stage) {
  void run(Map<String, String> given) throws IOException, InterruptedException {
    JobState job = step.job();
    Map<String, String> inputs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    inputs.putAll(given);
    Map<String, String> environment = job.environment(step.variables(Map.of()), false);
    JobContainer container = job.docker().container();
    job.docker().reclaimFiles();
    if (container == null) {
      call(inputs, environment, UnaryOperator.identity());
      return;
    }
    ContainerFiles files = container.files();
    inputs.computeIfPresent("path", (key, lines) -> files.onHost(lines));
    // Git must be the user's own, with the user's settings, whatever the container's are.
    environment.putAll(job.run().actionEnvironment());

    boolean reads = stage == Stage.POST || action.pathUse() == Action.PathUse.READS;
    try {
      if (reads) {
        files.copyOut();
      }
      call(inputs, environment, files::inContainer);
      if (!reads) {
        files.copyIn();
      }
    } finally {
      Trees.delete(files.copies());
    }
  }

  private void call(
      Map<String, String> inputs, Map<String, String> environment, UnaryOperator<String> asOutput)
      throws IOException, InterruptedException {
    JobState job = step.job();
    JobLog log = job.log();
    ActionCall call =
        new ActionCall(
            inputs,
            job.folders().workspace(),
            environment,
            line -> {
              log.line(line);
              log.flush();
            },
            log::warn,
            (key, value) -> state.outputs().put(key, asOutput.apply(value)),
            job.actions().fetched()::put,
            state.saved());
    if (stage == Stage.POST) {
      action.post(call);
    } else {
      action.main(call);
    }
  }
}
