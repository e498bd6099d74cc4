package dev.runnerprobe.engine;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a run is given, besides its workflow.
 *
 * @param jobIds the jobs to run, with all that they need; empty for all
 * @param repository as {@code OWNER/NAME}; null to take it from the checkout
 */
public record RunRequest(
    List<String> jobIds,
    List<String> skippedActions,
    Map<String, String> secrets,
    Map<String, String> vars,
    @Nullable String repository,
    int parallel) {
  /** Jobs mostly wait for their programs, so even a small machine takes a few. */
  public static int usualParallel() {
    return Math.max(4, Runtime.getRuntime().availableProcessors());
  }
}
