package dev.runnerprobe.app;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.config.Settings;
import dev.runnerprobe.kube.KubeOptions;
import dev.runnerprobe.kube.KubeTransport;
import dev.runnerprobe.probe.ProbeScript;
import dev.runnerprobe.probe.Target;
import dev.runnerprobe.transport.Errand;
import dev.runnerprobe.transport.LocalTransport;
import dev.runnerprobe.transport.Progress;
import dev.runnerprobe.transport.Spools;
import dev.runnerprobe.transport.SshTransport;
import dev.runnerprobe.transport.Transport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The machines to probe, and how.
 *
 * @param hosts those to reach by ssh
 * @param kube null where no Kubernetes node is asked for
 * @param workflow null for that of the settings
 * @param ref null for the default branch
 * @param timeout null for the command's own default
 */
public record ProbeRequest(
    List<String> labels,
    boolean local,
    List<String> hosts,
    @Nullable KubeOptions kube,
    @Nullable String workflow,
    @Nullable String ref,
    Map<String, String> inputs,
    @Nullable String artifact,
    boolean canary,
    Duration queueTimeout,
    @Nullable Duration timeout) {
  static final Duration USUAL_TIMEOUT = Duration.ofMinutes(30);

  public boolean namesNoTarget() {
    return labels.isEmpty() && !local && hosts.isEmpty() && kube == null;
  }

  /**
   * The ways to the targets that are no runner labels.
   *
   * @param folder where a script starts on this machine
   */
  List<Transport> transports(Path folder, Surroundings surroundings) {
    Progress progress = surroundings.progress();
    boolean contained = surroundings.caller().isActionContainer();
    List<Transport> transports = new ArrayList<>();
    if (local) {
      transports.add(new LocalTransport(folder, surroundings.environment(), progress));
    }
    if (!hosts.isEmpty()) {
      transports.add(
          new SshTransport(
              hosts,
              surroundings.workingFolder(),
              surroundings.environment(),
              progress,
              contained));
    }
    if (kube != null) {
      KubeTransport.inputs(kube, surroundings.environment(), surroundings.workingFolder())
          .forEach(surroundings.files()::input);
      KubeTransport nodes =
          new KubeTransport(
              kube, surroundings.environment(), surroundings.workingFolder(), progress, contained);
      nodes
          .jobVariables()
          .forEach(variable -> surroundings.masks().addVariables(Map.ofEntries(variable)));
      transports.add(nodes);
    }
    return transports;
  }

  Errand probe(Surroundings surroundings) {
    return new Errand(
        ProbeScript.text(canary),
        "the probe, " + (canary ? "with" : "without") + " the canary",
        queueTimeout,
        requireNonNullElse(timeout, USUAL_TIMEOUT),
        surroundings.timeLimit(),
        Map.of(),
        Spools.NONE,
        surroundings.clock());
  }

  RunnerRequest runnerRequest(Settings settings, int samples) {
    return new RunnerRequest(
        runners(settings),
        samples,
        requireNonNullElse(workflow, settings.workflow()),
        ref,
        inputs,
        artifact,
        canary,
        queueTimeout,
        requireNonNullElse(timeout, USUAL_TIMEOUT),
        null);
  }

  /** As on GitHub, the case of a label does not count. */
  List<Target> runners(Settings settings) {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    return labels.stream().filter(seen::add).map(name -> Targets.named(name, settings)).toList();
  }

  ProbeRequest withLabels(List<String> others) {
    return new ProbeRequest(
        others, local, hosts, kube, workflow, ref, inputs, artifact, canary, queueTimeout, timeout);
  }
}
