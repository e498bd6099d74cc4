package dev.runnerprobe.engine;

import dev.runnerprobe.engine.container.ImageCheck;
import dev.runnerprobe.engine.git.RemoteAccess;
import dev.runnerprobe.workflow.LegFilter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a run is given, besides its workflow.
 *
 * @param jobIds the jobs to run, with all that they need; empty for all
 * @param env variables over those of the workflow and its jobs
 * @param containers false to run every job's steps on this machine, with no service
 * @param repository as {@code OWNER/NAME}; null to take it from the checkout
 */
public record RunRequest(
    List<String> jobIds,
    LegFilter legs,
    List<String> skippedActions,
    Map<String, String> secrets,
    Map<String, String> vars,
    Map<String, String> env,
    @Nullable String repository,
    int parallel,
    boolean containers,
    RemoteAccess remote,
    ImageCheck images) {
  /** Jobs mostly wait for their programs, so even a small machine takes a few. */
  public static int usualParallel() {
    return Math.max(4, Runtime.getRuntime().availableProcessors());
  }
}
