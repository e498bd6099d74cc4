package dev.runnerprobe.app.workflow;

import dev.runnerprobe.workflow.LegFilter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to run a workflow on this machine.
 *
 * @param event null for its usual one
 * @param eventFile the event's payload; null for none
 * @param jobIds the jobs to run, with all that they need; empty for all
 * @param secrets each {@code NAME=VALUE}, or the name of a variable of the user's environment
 * @param parallel null for the usual number
 * @param containers false to run every job's steps on this machine
 * @param actionsUrl null for the repository's own forge
 */
public record RunOptions(
    @Nullable String event,
    @Nullable Path eventFile,
    Map<String, String> inputs,
    List<String> jobIds,
    LegFilter legs,
    List<String> skippedActions,
    List<String> secrets,
    List<Path> secretFiles,
    Map<String, String> vars,
    Map<String, String> env,
    @Nullable Integer parallel,
    boolean containers,
    @Nullable String actionsUrl,
    boolean dryRun) {}
