package dev.runnerprobe.app;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The runner labels to probe, and how.
 *
 * @param ref null for the default branch
 * @param inputs the user's own inputs for the workflow
 * @param artifact an artifact to read after the log
 * @param timeout for each label, its time in the queue included
 */
public record RunnerRequest(
    List<String> labels,
    String workflow,
    @Nullable String ref,
    Map<String, String> inputs,
    @Nullable String artifact,
    boolean canary,
    Duration queueTimeout,
    Duration timeout) {}
