package dev.runnerprobe.engine;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a job, or one leg of its matrix, went. Secrets are masked in all of it.
 *
 * @param tolerated whether {@code continue-on-error} keeps its failure from the run
 * @param failure null unless it failed or ran out of time
 * @param work null where it never started
 */
public record JobResult(
    Heading heading,
    Conclusion conclusion,
    boolean tolerated,
    @Nullable Failure failure,
    @Nullable Work work) {
  /** The id comes after those of the jobs that call its workflow: {@code test/unit}. */
  public record Heading(
      String id, String name, @Nullable List<String> labels, List<String> needs) {}

  /**
   * What a job that started left behind.
   *
   * @param fetched the commit of each action, workflow and checkout that came from a forge
   */
  public record Work(
      Duration took,
      List<Step> steps,
      Map<String, String> outputs,
      String summary,
      List<Note> notes,
      List<String> skippedActions,
      Map<String, String> fetched,
      List<Container> containers) {}

  /**
   * A container that the job asks for.
   *
   * @param service null for the job's own
   * @param used false under {@code --no-container}
   */
  public record Container(@Nullable String service, String image, boolean used) {}

  /** The outcome is that before {@code continue-on-error}. */
  public record Step(
      @Nullable String id, String name, Conclusion outcome, Conclusion conclusion, Duration took) {}

  /**
   * An annotation. An annotation's properties are {@code title}, {@code file}, {@code line} and the
   * like.
   */
  public record Note(String level, String message, Map<String, String> properties) {}

  /**
   * What failed first.
   *
   * @param text the end of the step's log, as GitHub would write it; for a fault in the workflow,
   *     the message
   */
  public record Failure(Kind kind, @Nullable String step, String text) {}

  /** Where to look for the cause. */
  public enum Kind {
    /** A step's program or action failed. */
    LOG,
    /** As {@link #LOG}, where a file was missing and nothing had been checked out. */
    EMPTY_WORKSPACE,
    /** As {@link #LOG}, where an action asked for a token and the run has none. */
    NO_TOKEN,
    /** The workflow says something that cannot be done. */
    WORKFLOW,
    TIME_LIMIT
  }

  static JobResult unstarted(Heading heading, Conclusion conclusion) {
    return new JobResult(heading, conclusion, false, null, null);
  }
}
