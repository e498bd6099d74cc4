package dev.runnerprobe.app;

import dev.runnerprobe.checks.Cases;
import dev.runnerprobe.probe.Target;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The runners to probe, and how.
 *
 * @param samples how many times each is probed
 * @param ref null for the default branch
 * @param inputs the user's own inputs for the workflow
 * @param artifact an artifact to read after the log
 * @param timeout for each dispatch, its time in the queue included
 * @param cases those that the workflow must hold; null for a probe
 */
public record RunnerRequest(
    List<Target> targets,
    int samples,
    String workflow,
    @Nullable String ref,
    Map<String, String> inputs,
    @Nullable String artifact,
    boolean canary,
    Duration queueTimeout,
    Duration timeout,
    @Nullable Cases cases) {}
