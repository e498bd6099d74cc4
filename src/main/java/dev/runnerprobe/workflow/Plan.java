package dev.runnerprobe.workflow;

import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Spelling;
import dev.runnerprobe.workflow.expression.Value;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a workflow would do.
 *
 * @param event null where several could start it
 * @param legs by stage; none where there is an error
 * @param disabled whether it has no trigger or no job, as when it is commented out
 * @param withDefaults whether inputs that are not given take their defaults
 */
public record Plan(
    String file,
    @Nullable String name,
    @Nullable String event,
    List<Leg> legs,
    List<Problem> problems,
    boolean disabled,
    boolean withDefaults) {

  /**
   * Throws {@link InputException} where the file is unreadable or no YAML, or the start is not one
   * of its own.
   *
   * @param root the repository's root, where the paths of called workflows start
   * @param naming what messages call a file
   */
  public static Plan of(
      Path file, Path root, Function<Path, String> naming, TriggerInputs start, PlanScope scope) {
    Workflow workflow = WorkflowReader.read(file, naming.apply(file));

    return of(workflow, new Planner(root, naming), start, UnaryOperator.identity(), scope);
  }

  /**
   * As {@link #of}, with the jobs' outputs that the repository's files decide. The first plan is
   * that of any run. If the workflow can be dispatched with inputs, one with their defaults
   * follows, and one for its first other event, which has no inputs.
   */
  public static List<Plan> followed(Path file, Path root, Function<Path, String> naming) {
    Workflow workflow = WorkflowReader.read(file, naming.apply(file));
    RepositoryFiles files = new RepositoryFiles(root, naming);
    List<TriggerInputs> starts = new ArrayList<>(List.of(TriggerInputs.ANY));
    if (!workflow.inputsOf(Workflow.DISPATCH).isEmpty()) {
      starts.add(new TriggerInputs(Workflow.DISPATCH, Map.of(), true));
      workflow.triggers().keySet().stream()
          .filter(event -> !event.equals(Workflow.CALL) && !event.equals(Workflow.DISPATCH))
          .findFirst()
          .ifPresent(event -> starts.add(new TriggerInputs(event, Map.of(), true)));
    }
    return starts.stream()
        .map(
            start ->
                of(
                    workflow,
                    Planner.following(files),
                    start,
                    UnaryOperator.identity(),
                    PlanScope.LOCAL))
        .toList();
  }

  /**
   * @param planner one that has planned nothing yet
   * @param known adds what else is known to the contexts of the start
   */
  static Plan of(
      Workflow workflow,
      Planner planner,
      TriggerInputs start,
      UnaryOperator<Value.Obj> known,
      PlanScope scope) {

    List<Leg> legs =
        workflow.isValid()
            ? planner.plan(workflow, known.apply(start.contexts(workflow)), scope)
            : List.of();
    List<Problem> problems = new ArrayList<>(workflow.problems());
    problems.addAll(planner.problems());
    Comparator<Problem> order =
        Comparator.comparing((Problem problem) -> problem.position().file())
            .thenComparingInt(problem -> problem.position().line());
    return new Plan(
        workflow.source().name(),
        workflow.name(),
        workflow.isValid() ? start.eventFor(workflow) : null,
        problems.stream().anyMatch(Problem::error) ? List.of() : legs,
        problems.stream().distinct().sorted(order).toList(),
        workflow.triggers().isEmpty() || workflow.jobs().isEmpty(),
        start.useDefaults());
  }

  public List<Problem> errors() {
    return problems.stream().filter(Problem::error).toList();
  }

  /** The legs of these jobs and of all that they need; with no ids, every leg. */
  public List<Leg> legsFor(List<String> ids) {
    Set<String> known =
        legs.stream().map(Leg::topLevelJobId).collect(Collectors.toCollection(LinkedHashSet::new));
    for (String id : ids) {
      if (legs.stream().noneMatch(leg -> belongsTo(leg, id) || mayCall(leg, id))) {
        throw new InputException(file + " has no job \"" + id + "\"" + Spelling.choices(id, known));
      }
    }
    Set<String> wanted = new HashSet<>(ids);
    Deque<Leg> kept = new ArrayDeque<>();
    for (int i = legs.size() - 1; i >= 0; i--) {
      Leg leg = legs.get(i);
      if (ids.isEmpty() || wanted.stream().anyMatch(id -> belongsTo(leg, id) || mayCall(leg, id))) {
        kept.addFirst(leg);
        wanted.addAll(leg.slot().needs());
      }
    }
    return List.copyOf(kept);
  }

  private static boolean belongsTo(Leg leg, String id) {
    return (leg.slot().id() + "/").regionMatches(true, 0, id + "/", 0, id.length() + 1);
  }

  /** Whether the id may be that of a job in a workflow that was not read. */
  private static boolean mayCall(Leg leg, String id) {
    String own = leg.slot().id() + "/";
    return leg.isCall() && id.regionMatches(true, 0, own, 0, own.length());
  }
}
