package dev.runnerprobe.transport;

import java.time.Duration;

/**
 * How long to wait for one label. Both count from its dispatch.
 *
 * @param queue for a runner to take the job
 * @param total for the answer
 */
public record Timeouts(Duration queue, Duration total) {}
