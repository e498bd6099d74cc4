package dev.runnerprobe.workflow;

import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.expression.Template;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A workflow file.
 *
 * @param triggers each event, with the inputs that it declares
 * @param jobs in the file's order
 */
public record Workflow(
    Source source,
    @Nullable String name,
    Map<String, List<Input>> triggers,
    @Nullable Template env,
    Defaults defaults,
    Callable callable,
    List<Job> jobs,
    List<Problem> problems) {

  static final String DISPATCH = "workflow_dispatch";
  static final String CALL = "workflow_call";

  /**
   * The type is {@code string}, {@code boolean}, {@code number}, {@code choice} or {@code
   * environment}.
   */
  public record Input(
      String name,
      String type,
      boolean required,
      @Nullable Template fallback,
      List<String> options) {}

  /** The settings for {@code run} steps. */
  public record Defaults(@Nullable Template shell, @Nullable Template workingDirectory) {}

  /** A name, and where it was written. */
  public record Named(String name, Position position) {}

  /** A job runs steps, or calls another workflow through {@code uses}. */
  public record Job(
      Named id,
      @Nullable Template name,
      List<Named> needs,
      @Nullable Template condition,
      @Nullable Template strategy,
      @Nullable Template runsOn,
      @Nullable Template container,
      @Nullable Template services,
      @Nullable Template secrets,
      Limits limits,
      @Nullable Template env,
      @Nullable Template outputs,
      Defaults defaults,
      List<Step> steps,
      @Nullable Named uses,
      @Nullable Template with) {

    /** Whether its condition asks how earlier jobs ended. If not, they must all succeed. */
    public boolean asksStatus() {
      return Scope.asksStatus(condition);
    }
  }

  /** What a workflow that can be called takes and gives, besides its inputs. */
  public record Callable(Map<String, Boolean> secretsRequired, Map<String, Template> outputs) {}

  /** What a job and a step may both say of their own end. */
  public record Limits(@Nullable Template timeoutMinutes, @Nullable Template continueOnError) {}

  /**
   * A script or an action. The steps of a {@code parallel} group follow the one that opens it.
   *
   * @param concurrentKey such as {@code background} or {@code wait}; null for a step that simply
   *     takes its turn
   */
  public record Step(
      Position position,
      @Nullable String id,
      @Nullable Template name,
      Defaults settings,
      Limits limits,
      @Nullable Template condition,
      @Nullable Template run,
      @Nullable String uses,
      @Nullable Template with,
      @Nullable Template env,
      @Nullable String concurrentKey) {
    /**
     * Its name, else one from what it does.
     *
     * @param shown gives a template's text as it may be shown
     */
    public String displayName(Function<Template, String> shown) {
      String own = name == null ? "" : shown.apply(name).strip();
      if (!own.isEmpty()) {
        return own;
      }
      String line =
          (run == null ? String.valueOf(uses) : shown.apply(run))
              .strip()
              .lines()
              .findFirst()
              .orElse("");
      // The name is shown before the script has masked what it holds.
      return "Run " + line.replaceFirst("(?i)(::add-mask::).*", "$1***");
    }
  }

  /** Each job after all that it needs, and otherwise in the file's order. */
  public List<Job> jobsInOrder() {
    return Stages.order(jobs);
  }

  /** None for an event that does not start it. */
  List<Input> inputsOf(String event) {
    return triggers.getOrDefault(event, List.of());
  }

  boolean isValid() {
    return problems.stream().noneMatch(Problem::error);
  }
}
