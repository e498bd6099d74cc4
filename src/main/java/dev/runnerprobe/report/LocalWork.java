package dev.runnerprobe.report;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a job of {@code workflow run} did.
 *
 * @param tolerated whether {@code continue-on-error} keeps its failure from the run
 * @param summary its steps' summaries, in Markdown; null for none
 * @param skippedActions the actions that {@code --skip-action} left out
 * @param fetched what it took from other repositories
 */
public record LocalWork(
    boolean tolerated,
    List<Step> steps,
    Map<String, String> outputs,
    @Nullable String summary,
    List<Note> annotations,
    List<String> skippedActions,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<FetchedCommit> fetched,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Container> containers) {
  /** A stored report may lack the lists that are left out when empty. */
  public LocalWork {
    fetched = requireNonNullElse(fetched, List.of());
    containers = requireNonNullElse(containers, List.of());
  }

  /**
   * A container that the job asks for.
   *
   * @param service null for the job's own
   * @param used false under {@code --no-container}
   */
  public record Container(@Nullable String service, String image, boolean used) {}

  /** The outcome is that before {@code continue-on-error}. */
  public record Step(
      @Nullable String id, String name, String outcome, String conclusion, double seconds) {}

  /** The level is {@code error}, {@code warning} or {@code notice}. */
  public record Note(
      String level,
      String message,
      @Nullable String title,
      @Nullable String file,
      @Nullable Integer line) {}
}
