package dev.runnerprobe.report;

import org.jspecify.annotations.Nullable;

/**
 * An action, a workflow or a checkout that comes from a forge.
 *
 * @param commit null in a dry run, where the cache does not have it
 */
public record FetchedCommit(String uses, @Nullable String commit) {}
