package dev.runnerprobe.app;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.config.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The machines to probe, and how.
 *
 * @param workflow null for that of the settings
 * @param ref null for the default branch
 */
public record ProbeRequest(
    List<String> labels,
    boolean local,
    @Nullable String workflow,
    @Nullable String ref,
    Map<String, String> inputs,
    @Nullable String artifact,
    boolean canary,
    Duration queueTimeout,
    Duration timeout) {

  RunnerRequest runnerRequest(Settings settings, int samples) {
    return new RunnerRequest(
        distinctLabels().stream().map(name -> Targets.named(name, settings)).toList(),
        samples,
        requireNonNullElse(workflow, settings.workflow()),
        ref,
        inputs,
        artifact,
        canary,
        queueTimeout,
        timeout);
  }

  ProbeRequest withLabels(List<String> others) {
    return new ProbeRequest(
        others, local, workflow, ref, inputs, artifact, canary, queueTimeout, timeout);
  }

  /** As on GitHub, case does not count. */
  private List<String> distinctLabels() {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    return labels.stream().filter(seen::add).toList();
  }
}
