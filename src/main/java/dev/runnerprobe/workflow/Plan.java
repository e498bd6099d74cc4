package dev.runnerprobe.workflow;

import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Spelling;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a workflow would do.
 *
 * @param event null where several could start it
 * @param legs by stage; none where there is an error
 * @param disabled whether it has no trigger or no job, as when it is commented out
 */
public record Plan(
    String file,
    @Nullable String name,
    @Nullable String event,
    List<Leg> legs,
    List<Problem> problems,
    boolean disabled) {

  /**
   * Throws {@link InputException} where the file is unreadable or no YAML, or the start is not one
   * of its own.
   *
   * @param root the repository's root, where the paths of called workflows start
   * @param naming what messages call a file
   */
  public static Plan of(Path file, Path root, Function<Path, String> naming, TriggerInputs start) {
    Workflow workflow = WorkflowReader.read(file, naming.apply(file));
    List<Problem> problems = new ArrayList<>();
    return of(workflow, new Planner(root, naming, problems), problems, start);
  }

  /** The planner adds what it finds to {@code problems}. */
  static Plan of(Workflow workflow, Planner planner, List<Problem> problems, TriggerInputs start) {
    problems.addAll(workflow.problems());
    List<Leg> legs =
        workflow.isValid() ? planner.plan(workflow, start.contexts(workflow)) : List.of();
    Comparator<Problem> order =
        Comparator.comparing((Problem problem) -> problem.position().file())
            .thenComparingInt(problem -> problem.position().line());
    return new Plan(
        workflow.source().name(),
        workflow.name(),
        workflow.isValid() ? start.eventFor(workflow) : null,
        problems.stream().anyMatch(Problem::error) ? List.of() : legs,
        problems.stream().distinct().sorted(order).toList(),
        workflow.triggers().isEmpty() || workflow.jobs().isEmpty());
  }

  public List<Problem> errors() {
    return problems.stream().filter(Problem::error).toList();
  }

  /** The legs of these jobs and of all that they need; with no ids, every leg. */
  public List<Leg> legsFor(List<String> ids) {
    Set<String> known =
        legs.stream()
            .map(leg -> leg.slot().id().split("/")[0])
            .collect(Collectors.toCollection(LinkedHashSet::new));
    for (String id : ids) {
      if (legs.stream().noneMatch(leg -> belongsTo(leg, id))) {
        throw new InputException(file + " has no job \"" + id + "\"" + Spelling.choices(id, known));
      }
    }
    Set<String> wanted = new HashSet<>(ids);
    Deque<Leg> kept = new ArrayDeque<>();
    for (int i = legs.size() - 1; i >= 0; i--) {
      Leg leg = legs.get(i);
      if (ids.isEmpty() || wanted.stream().anyMatch(id -> belongsTo(leg, id))) {
        kept.addFirst(leg);
        wanted.addAll(leg.slot().needs());
      }
    }
    return List.copyOf(kept);
  }

  private static boolean belongsTo(Leg leg, String id) {
    return (leg.slot().id() + "/").regionMatches(true, 0, id + "/", 0, id.length() + 1);
  }
}
