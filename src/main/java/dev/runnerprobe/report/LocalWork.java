package dev.runnerprobe.report;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a job of {@code workflow run} did.
 *
 * @param tolerated whether {@code continue-on-error} keeps its failure from the run
 * @param summary its steps' summaries, in Markdown; null for none
 * @param skippedActions the actions that {@code --skip-action} left out
 */
public record LocalWork(
    boolean tolerated,
    List<Step> steps,
    Map<String, String> outputs,
    @Nullable String summary,
    List<Note> annotations,
    List<String> skippedActions) {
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
