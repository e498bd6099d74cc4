package dev.runnerprobe.report;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where a node's text came from.
 *
 * @param file for a saved log, its name as it was typed
 * @param probedAt null for a saved log
 */
public record Origin(
    String target,
    String transport,
    @Nullable String runnerName,
    @Nullable String runUrl,
    @Nullable String file,
    @Nullable Instant probedAt) {}
