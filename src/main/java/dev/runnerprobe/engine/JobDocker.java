package dev.runnerprobe.engine;

import dev.runnerprobe.engine.container.ContainerImages;
import dev.runnerprobe.engine.container.DockerClient;
import dev.runnerprobe.engine.container.JobConsole;
import dev.runnerprobe.engine.container.JobContainer;
import dev.runnerprobe.engine.container.JobContainers;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.workflow.ActionManifest;
import dev.runnerprobe.workflow.ContainerSpec;
import dev.runnerprobe.workflow.Uses;
import dev.runnerprobe.workflow.expression.Value;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's use of Docker: its own container, its services and its Docker actions. */
final class JobDocker implements JobConsole {
  private final JobState job;
  private List<ContainerSpec> specs = List.of();
  private @Nullable JobContainers containers;

  JobDocker(JobState job) {
    this.job = job;
  }

  /** The containers that the job is to have. */
  void want(List<ContainerSpec> wanted) {
    specs = wanted;
  }

  /** Throws {@link StepFault} where the user has neither docker nor podman. */
  JobContainers containers() {
    if (containers == null) {
      RunState run = job.run();
      DockerClient docker = run.docker();
      if (docker == null) {
        throw new StepFault("the step needs docker or podman, and neither is on your PATH");
      }
      containers =
          new JobContainers(
              docker, run.containerFolders(job.folders()), this, run.request().remote().fetch());
      run.removeAtEnd(containers);
    }
    return containers;
  }

  /**
   * Null where steps run on this machine. Throws {@link StepFault} where the container did not
   * start, since a step that was written for one must not run here instead.
   */
  @Nullable JobContainer container() {
    JobContainer own = containers == null ? null : containers.own();
    if (own == null && specs.stream().anyMatch(spec -> spec.service() == null)) {
      throw new StepFault("the job's container did not start");
    }
    return own;
  }

  /** Its entries in the {@code job} context. */
  Map<String, Value> context() {
    return containers == null ? Map.of() : containers.context();
  }

  void start() throws IOException, InterruptedException {
    for (ContainerSpec spec : specs) {
      Stream.ofNullable(job.run().request().images().fault(spec)).forEach(this::warn);
    }
    containers().start(specs);
  }

  /** Pulls or builds it, unless this job has done so. */
  String imageOf(JobActions.Found action, ActionManifest.Docker docker)
      throws IOException, InterruptedException {
    ContainerImages images = containers().images();
    if (!docker.built()) {
      images.pull(docker.image(), Map.of());
      return docker.image();
    }
    Uses uses = action.uses();
    String source =
        uses.isRemote() ? job.run().remote().commit(uses).id() : job.run().tree().toString();
    return images.build(action.folder().resolve(docker.image()), source + " " + uses.written());
  }

  boolean isUsed() {
    return containers != null;
  }

  void reclaimFiles() throws InterruptedException {
    if (containers != null) {
      containers.reclaimFiles();
    }
  }

  /** The orderly end, which a cancelled run may have no time for. */
  void beforeRemoval() throws IOException, InterruptedException {
    reclaimFiles();
    if (containers != null && !job.run().cancellation().isAsked()) {
      containers.showServiceLogs();
    }
  }

  void remove() {
    if (containers != null) {
      containers.remove().forEach(this::warn);
    }
  }

  @Override
  public int run(Subprocess program) throws IOException, InterruptedException {
    OutputLines lines = new OutputLines(job.log(), (line, flooded) -> false);
    try {
      return job.processes().run(program, lines);
    } finally {
      lines.finish();
    }
  }

  @Override
  public void say(String line) {
    job.log().say(line);
  }

  @Override
  public void warn(String message) {
    job.log().warn(message);
  }

  @Override
  public boolean holdsSecret(String text) {
    return job.holdsSecret(text);
  }
}
