package dev.runnerprobe.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JSON form of a {@link PlannedJob}, a {@link RanJob} or a {@link LocalJob}. */
public record JobEntry(
    String id,
    String name,
    @Nullable List<String> labels,
    @Nullable List<String> needs,
    @Nullable String conclusion,
    @Nullable String cause,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Planned plan,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Ran ran,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Failure failure,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable LocalWork local) {

  /** Where and how long a job of a real run ran. */
  public record Ran(
      String status,
      @Nullable String runnerName,
      @Nullable String url,
      @Nullable Long queuedSeconds,
      @Nullable Long ranSeconds) {}

  /**
   * What a plan says of a job.
   *
   * @param runsOn for people, with what is unknown left as written
   * @param runs whether it runs, given that what it needs succeeds; null where only a run can tell
   * @param exact false where a run may have more legs, or other ones
   * @param dryRun null except in a dry run
   */
  public record Planned(
      int stage,
      String runsOn,
      @Nullable String condition,
      @Nullable Boolean runs,
      boolean exact,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Work dryRun) {}

  /**
   * What a job would do. The texts are for people.
   *
   * @param starts its containers, and the images of its Docker actions
   * @param withoutContainers those that {@code --no-container} leaves out
   * @param steps those that no condition rules out
   */
  public record Work(
      List<FetchedCommit> fetches,
      List<String> starts,
      List<String> withoutContainers,
      List<String> steps) {}
}
