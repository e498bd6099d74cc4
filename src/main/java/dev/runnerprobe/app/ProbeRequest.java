package dev.runnerprobe.app;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.config.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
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

  RunnerRequest runnerRequest(Settings settings) {
    return new RunnerRequest(
        labels.stream().distinct().toList(),
        requireNonNullElse(workflow, settings.workflow()),
        ref,
        inputs,
        artifact,
        canary,
        queueTimeout,
        timeout);
  }
}
