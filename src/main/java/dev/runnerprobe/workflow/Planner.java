package dev.runnerprobe.workflow;

import static dev.runnerprobe.workflow.expression.Value.Null.NULL;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Spelling;
import dev.runnerprobe.workflow.Workflow.Job;
import dev.runnerprobe.workflow.expression.Coercion;
import dev.runnerprobe.workflow.expression.ExpressionException;
import dev.runnerprobe.workflow.expression.ExpressionToken;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.workflow.expression.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Expands a workflow's jobs, and those of the workflows that it calls, into legs. */
final class Planner {
  /** GitHub's limit on workflows that call one another. */
  private static final int MAX_LEVELS = 10;

  /** Matrices of calls multiply; no real run comes near this. */
  private static final int MAX_LEGS = 50_000;

  private final RepositoryFiles files;
  private final boolean follows;
  private final List<Problem> problems = new ArrayList<>();
  private final CalledWorkflows called;
  private final List<Leg> legs = new ArrayList<>();

  /**
   * The job that a workflow's jobs run for.
   *
   * @param passed the inputs, with those that no caller passed left unknown
   */
  private record Caller(
      Leg.Slot slot,
      List<String> files,
      Value passed,
      Leg.Derivation derivation,
      PlanScope scope) {}

  /** How a job ends up, for those that need it. It is clean if it and every job before it run. */
  private record Outcome(
      String name,
      String id,
      int lastStage,
      boolean skipped,
      @Nullable Boolean clean,
      JobOutputs outputs) {}

  private record Planned(int lastStage, JobOutputs outputs) {}

  Planner(Path root, Function<Path, String> naming) {
    this(new RepositoryFiles(root, naming), false);
  }

  private Planner(RepositoryFiles files, boolean follows) {
    this.files = files;

    this.follows = follows;
    this.called = new CalledWorkflows(files, problems);
  }

  /** One that also works out the jobs' outputs. */
  static Planner following(RepositoryFiles files) {
    return new Planner(files, true);
  }

  List<Leg> plan(Workflow workflow, Value.Obj contexts, PlanScope scope) {
    jobs(
        workflow,
        contexts,
        new Caller(
            new Leg.Slot("", "", 1, List.of(), "", true, true),
            List.of(workflow.source().name()),
            contexts.get("inputs"),
            new Leg.Derivation(false, "", List.of()),
            scope));
    return legs.stream().sorted(Comparator.comparingInt(leg -> leg.slot().stage())).toList();
  }

  /** What {@link #plan} found wrong. */
  List<Problem> problems() {
    return problems;
  }

  CalledWorkflows called() {
    return called;
  }

  private Planned jobs(Workflow workflow, Value.Obj contexts, Caller caller) {
    Map<String, Outcome> outcomes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Job job : Stages.order(workflow.jobs())) {
      List<Outcome> needed =
          job.needs().stream().map(need -> requireNonNull(outcomes.get(need.name()))).toList();
      outcomes.put(job.id().name(), job(workflow, job, needed, contexts, caller));
    }
    return new Planned(
        outcomes.values().stream().mapToInt(Outcome::lastStage).max().orElseThrow(),
        outputs(outcomes.values()));
  }

  private static JobOutputs outputs(Collection<Outcome> outcomes) {
    return JobOutputs.byJob(
        outcomes.stream().collect(toMap(Outcome::name, Outcome::outputs, (one, same) -> one)));
  }

  private Outcome job(
      Workflow workflow, Job job, List<Outcome> needed, Value.Obj start, Caller caller) {
    int stage =
        needed.stream()
            .mapToInt(outcome -> outcome.lastStage + 1)
            .max()
            .orElse(caller.slot.stage());
    List<String> needs =
        needed.isEmpty() ? caller.slot.needs() : needed.stream().map(Outcome::id).toList();
    String id = joined(caller.slot.id(), "/", job.id().name());
    String condition = joined(caller.slot.condition(), " and ", written(job.condition()));
    boolean hasNeeds = follows && !needed.isEmpty();
    JobOutputs given = outputs(needed);
    List<Value.Obj> ways = hasNeeds ? given.contextsFor(job, start) : List.of(start);
    List<Planned> planned = new ArrayList<>();
    for (int way = 0; way < ways.size(); way++) {
      Value.Obj contexts = ways.get(way);
      Boolean runs = runs(job, needed, contexts, caller);
      Matrix matrix = matrix(job, start, runs);
      boolean open = hasNeeds && !matrix.complete();
      matrix = open ? FollowedMatrix.of(workflow, job, contexts, files) : matrix;
      boolean fromOutputs =
          caller.derivation.fromOutputs()
              || open
              || (hasNeeds && JobOutputs.tell(job, start, contexts));
      Leg.Derivation derivation =
          new Leg.Derivation(
              fromOutputs,
              caller.derivation.way() + (ways.size() > 1 ? "/" + way : ""),
              caller.derivation.variants());
      Leg.Slot slot =
          new Leg.Slot(
              id,
              caller.slot.name(),
              stage,
              needs,
              condition,
              runs,
              caller.slot.exact() && matrix.complete());
      PlanScope scope = caller.scope.within(workflow, job);
      planned.addAll(
          legs(
              workflow,
              job,
              matrix,
              contexts,
              new Caller(slot, caller.files, caller.passed, derivation, scope)));
    }
    Boolean runs =
        runs(job, needed, hasNeeds ? Scope.with(start, "needs", given.sure()) : start, caller);
    return new Outcome(
        job.id().name(),
        id,
        planned.stream().mapToInt(Planned::lastStage).max().orElse(stage),
        Boolean.FALSE.equals(runs),
        all(Stream.concat(Stream.of(Optional.ofNullable(runs)), cleanness(needed))),
        Boolean.FALSE.equals(runs)
            ? JobOutputs.UNKNOWN
            : JobOutputs.ofLegs(planned.stream().map(Planned::outputs).toList()));
  }

  /** A leg that is not picked does not run, which does not hold up the jobs that need its job. */
  private List<Planned> legs(
      Workflow workflow, Job job, Matrix matrix, Value.Obj contexts, Caller all) {
    List<Planned> planned = new ArrayList<>();
    Predicate<Value> picks = all.scope.legs().among(matrix.rows());
    Leg.Slot whole = all.slot;
    for (Matrix.Row row : matrix.rows()) {
      Value.Obj own =
          Scope.with(
              Scope.with(contexts, "matrix", row.context()),
              "strategy",
              matrix.strategy(planned.size()));
      Leg.Variant variant = new Leg.Variant(row.context(), picks.test(row.context()));
      Leg.Slot slot =
          new Leg.Slot(
              whole.id(),
              joined(whole.name(), " / ", name(job, row, own)),
              whole.stage(),
              whole.needs(),
              whole.condition(),
              variant.picked() ? whole.runs() : Boolean.FALSE,
              whole.exact());
      planned.add(
          leg(
              workflow,
              job,
              own,
              new Caller(slot, all.files, all.passed, all.derivation.with(variant), all.scope)));
    }
    return planned;
  }

  private Planned leg(Workflow workflow, Job job, Value.Obj contexts, Caller self) {
    Workflow.Named uses = job.uses();
    if (legs.size() >= MAX_LEGS) {
      throw new InputException(
          job.id().position(), "the plan is over the limit of 50,000 legs; make a matrix smaller");
    }
    Workflow callee = uses == null ? null : callee(workflow, uses, self);
    if (uses == null || callee == null) {
      legs.add(new Leg(self.slot, workflow, job, contexts, self.passed, files, self.derivation));
      return new Planned(
          self.slot.stage(),
          follows ? JobOutputs.of(workflow, job, contexts, files) : JobOutputs.UNKNOWN);
    }
    List<Workflow.Input> declared = callee.inputsOf(Workflow.CALL);
    Value.Obj given =
        (Value.Obj) Scope.placed(Scope.mapping(job.with(), contexts), uses.position());
    checkInputs(uses, declared, given);
    new WorkflowCall(job, callee).faults().forEach(fault -> error(uses, fault));
    Value.Obj outer =
        new Value.Obj(Map.of("github", contexts.get("github"), "vars", contexts.get("vars")), true);
    Value.Obj inner = Scope.with(outer, "inputs", TriggerInputs.resolve(declared, given, outer));
    List<String> chain =
        Stream.concat(self.files.stream(), Stream.of(callee.source().name())).toList();
    Value.Obj passed = Scope.mapping(job.with(), Scope.with(contexts, "inputs", self.passed));
    Value.Obj inputs =
        TriggerInputs.resolve(declared, new Value.Obj(passed.entries(), true), outer);
    Planned jobs =
        jobs(callee, inner, new Caller(self.slot, chain, inputs, self.derivation, self.scope));
    return new Planned(jobs.lastStage, jobs.outputs.ofCall(callee, inner));
  }

  private void checkInputs(Workflow.Named uses, List<Workflow.Input> declared, Value.Obj given) {
    List<String> names = declared.stream().map(Workflow.Input::name).toList();
    for (String key : given.entries().keySet()) {
      if (names.stream().noneMatch(key::equalsIgnoreCase)) {
        error(
            uses,
            uses.name() + " declares no input \"" + key + "\"" + Spelling.choices(key, names));
      }
    }
    for (Workflow.Input input : declared) {
      if (input.required()
          && input.fallback() == null
          && !given.open()
          && given.find(input.name()) == null) {
        error(
            uses,
            uses.name() + " requires the input \"" + input.name() + "\"; pass it under \"with\"");
      }
    }
  }

  /** Null for one that the scope leaves unread, and for one that has a problem. */
  private @Nullable Workflow callee(Workflow caller, Workflow.Named uses, Caller self) {
    List<String> chain = self.files;
    PlanScope scope = Boolean.FALSE.equals(self.slot.runs()) ? PlanScope.LOCAL : self.scope;
    Workflow callee = called.read(called.target(caller, uses), uses.position(), scope);
    if (callee != null && (chain.contains(callee.source().name()) || chain.size() == MAX_LEVELS)) {
      error(
          uses,
          "workflows call each other in a cycle, or over 10 deep: "
              + String.join(" -> ", chain)
              + " -> "
              + callee.source().name());
      return null;
    }
    return callee;
  }

  private void error(Workflow.Named uses, String message) {
    problems.add(new Problem(uses.position(), true, FindingKind.WORKFLOW_CALL, message));
  }

  /**
   * Unless its condition asks how they ended, a job is skipped with any job before it, however far
   * back.
   */
  private static @Nullable Boolean runs(
      Job job, List<Outcome> needed, Value.Obj start, Caller caller) {
    Value.Obj contexts = withSkipped(start, needed);
    Stream<Optional<Boolean>> own =
        Stream.of(
            Optional.ofNullable(caller.slot.runs()),
            Optional.ofNullable(Scope.holds(job.condition(), contexts)));
    return all(job.asksStatus() ? own : Stream.concat(own, cleanness(needed)));
  }

  /** A job that is known to be skipped has that result, and no outputs. */
  private static Value.Obj withSkipped(Value.Obj contexts, List<Outcome> needed) {
    Map<String, Value> needs =
        new HashMap<>(
            contexts.get("needs") instanceof Value.Obj known ? known.entries() : Map.of());
    Value skipped =
        Value.object(Map.of("result", Value.of("skipped"), "outputs", Value.object(Map.of())));
    needed.stream().filter(Outcome::skipped).forEach(each -> needs.put(each.name, skipped));
    return needed.stream().anyMatch(Outcome::skipped)
        ? Scope.with(contexts, "needs", new Value.Obj(needs, true))
        : contexts;
  }

  private static Stream<Optional<Boolean>> cleanness(List<Outcome> outcomes) {
    return outcomes.stream().map(outcome -> Optional.ofNullable(outcome.clean));
  }

  /** False if any is; else unknown if any is. */
  private static @Nullable Boolean all(Stream<Optional<Boolean>> truths) {
    List<Optional<Boolean>> all = truths.toList();
    if (all.contains(Optional.of(false))) {
      return false;
    }
    return all.contains(Optional.<Boolean>empty()) ? null : Boolean.TRUE;
  }

  /** A condition on one line, without its marks. */
  private static String written(@Nullable Template condition) {
    if (!(condition instanceof Template.Text text)) {
      return "";
    }
    String line = ExpressionToken.trim(text.written()).replaceAll("(?U)\\s+", " ");
    return text.parts().size() == 1 ? line.replaceAll("^\\$\\{\\{ ?| ?}}$", "") : line;
  }

  private Matrix matrix(Job job, Value.Obj contexts, @Nullable Boolean runs) {
    Template strategy = job.strategy();
    if (strategy == null) {
      return Matrix.NONE;
    }
    try {
      return Matrix.expand(Scope.under(strategy.evaluate(contexts), "matrix", NULL));
    } catch (ExpressionException e) {
      Template matrix = requireNonNullElse(Scope.part(strategy, "matrix"), strategy);
      // A problem that depends on inputs may not occur in the runs that reach it.
      boolean always = Scope.quietly(matrix, Scope.NOTHING_KNOWN).isKnown();
      if (always || !Boolean.FALSE.equals(runs)) {
        problems.add(
            new Problem(
                matrix.position(),
                always || e.reason().contains("limit"),
                FindingKind.MATRIX,
                e.reason()));
      }
      return Matrix.OPEN;
    }
  }

  static String name(Job job, Matrix.Row row, Value.Obj contexts) {
    String name =
        job.name() == null ? job.id().name() : Scope.display(job.name(), contexts).strip();
    String values =
        row.shown().stream()
            .flatMap(Planner::leaves)
            .filter(text -> !text.isEmpty())
            .collect(joining(", "));
    return job.name() instanceof Template.Text || values.isEmpty()
        ? name
        : name + " (" + values + ")";
  }

  private static Stream<String> leaves(Value value) {
    if (value instanceof Value.Obj object) {
      return object.entries().values().stream().flatMap(Planner::leaves);
    }
    if (value instanceof Value.Array array) {
      return array.items().stream().flatMap(Planner::leaves);
    }
    return Stream.of(value.isKnown() ? Coercion.text(value) : "?");
  }

  private static String joined(String outer, String separator, String inner) {
    return outer.isEmpty() || inner.isEmpty() ? outer + inner : outer + separator + inner;
  }
}
