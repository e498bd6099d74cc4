package dev.runnerprobe.workflow;

import static dev.runnerprobe.workflow.expression.Value.Unknown.UNKNOWN;
import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.ResolvedText.Kind;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.workflow.expression.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects a leg's texts. Steps that are known not to run give none. */
final class LegTexts {
  private final Source source;
  private final List<ResolvedText> found = new ArrayList<>();
  private final LocalAction.Finder actions;
  private @Nullable String doubt;
  private Supplier<Optional<List<ResolvedText>>> action = Optional::empty;

  private LegTexts(Source source, LocalAction.Finder actions) {
    this.source = source;
    this.actions = actions;
  }

  static List<ResolvedText> of(
      Workflow workflow, Workflow.Job job, Value.Obj contexts, LocalAction.Finder actions) {
    LegTexts resolvedTexts = new LegTexts(workflow.source(), actions);
    Template matrix = Scope.part(job.strategy(), "matrix");
    resolvedTexts.add(
        Kind.MATRIX,
        "",
        contexts.get("matrix"),
        matrix == null ? job.id().position() : matrix.position());
    Value.Obj inJob = withEnv(withEnv(contexts, workflow.env()), job.env());
    resolvedTexts.add(Kind.WORKFLOW_ENV, workflow.env(), contexts);
    resolvedTexts.found.removeIf(
        resolved -> resolved.kind() == Kind.WORKFLOW_ENV && isSetAgain(resolved.key(), job));
    resolvedTexts.add(Kind.ENV, job.env(), contexts);
    resolvedTexts.found.removeIf(
        resolved -> resolved.kind() == Kind.ENV && isSetByAStep(resolved.key(), job));
    resolvedTexts.add(Kind.WITH, job.with(), contexts);
    Template container = job.container();
    if (container != null) {
      Value value = Scope.quietly(container, inJob);
      resolvedTexts.add(
          Kind.IMAGE,
          "image",
          Scope.under(value, "image", value),
          requireNonNullElse(Scope.part(container, "image"), container).position());
      resolvedTexts.add(Kind.ENV, Scope.part(container, "env"), inJob);
    }
    for (Workflow.Step step : job.steps()) {
      resolvedTexts.step(step, withEnv(inJob, step.env()));
    }
    return resolvedTexts.found;
  }

  private static boolean isSetAgain(String key, Workflow.Job job) {
    return Scope.part(job.env(), key) != null || isSetByAStep(key, job);
  }

  private static boolean isSetByAStep(String key, Workflow.Job job) {
    return job.steps().stream().anyMatch(step -> Scope.part(step.env(), key) != null);
  }

  private void step(Workflow.Step step, Value.Obj contexts) {
    Boolean runs = Scope.holds(step.condition(), contexts);
    if (Boolean.FALSE.equals(runs)) {
      return;
    }
    doubt = runs == null && step.condition() instanceof Template.Text text ? text.written() : null;
    action = () -> insideAction(step, contexts);
    add(Kind.ENV, step.env(), contexts);
    // This action's script is JavaScript.
    if (step.uses() == null || !step.uses().startsWith("actions/github-script@")) {
      add(Kind.WITH, step.with(), contexts);
    }
    if (step.run() != null) {
      found.add(
          new ResolvedText(
              Kind.SCRIPT,
              "",
              Scope.display(step.run(), contexts),
              doubt,
              step.run().position(),
              source,
              action));
    }
  }

  private Optional<List<ResolvedText>> insideAction(Workflow.Step step, Value.Obj contexts) {
    String uses = requireNonNullElse(step.uses(), "");
    LocalAction local = actions.find(uses);
    if (local == null) {
      return Optional.empty();
    }
    Value.Obj given = Scope.mapping(step.with(), contexts);
    Value.Obj inside = Scope.with(contexts, "inputs", new Value.Obj(given.entries(), true));
    LegTexts resolvedTexts = new LegTexts(new Source(uses, ""), actions);
    local.steps().forEach(each -> resolvedTexts.step(each, withEnv(inside, each.env())));
    return Optional.of(resolvedTexts.found).filter(any -> local.isComposite());
  }

  /** Open, since a step can add variables. */
  private static Value.Obj withEnv(Value.Obj contexts, @Nullable Template env) {
    if (!(Scope.quietly(env, contexts) instanceof Value.Obj own)) {
      return env == null ? contexts : Scope.with(contexts, "env", UNKNOWN);
    }
    Map<String, Value> all =
        new HashMap<>(contexts.get("env") instanceof Value.Obj outer ? outer.entries() : Map.of());
    all.putAll(own.entries());
    return Scope.with(contexts, "env", new Value.Obj(all, true));
  }

  private void add(Kind kind, @Nullable Template mapping, Value.Obj contexts) {
    if (mapping != null && Scope.quietly(mapping, contexts) instanceof Value.Obj values) {
      values
          .entries()
          .forEach(
              (key, value) -> {
                Template written = requireNonNullElse(Scope.part(mapping, key), mapping);
                add(
                    kind,
                    key,
                    value instanceof Value.Unknown
                        ? Value.of(Scope.display(written, contexts))
                        : value,
                    written.position());
              });
    }
  }

  private void add(Kind kind, String key, Value value, Position position) {
    if (value instanceof Value.Obj object) {
      object.entries().forEach((name, inner) -> add(kind, name, inner, position));
    } else if (value instanceof Value.Num number && number.written() != null) {
      add(kind, key, number.written(), position);
    } else if (value instanceof Value.Str text) {
      boolean script = kind == Kind.WITH && key.matches("(?i)(.*[-_])?(script|commands?|run)");
      found.add(
          new ResolvedText(
              script ? Kind.SCRIPT : kind,
              key,
              text.value(),
              doubt,
              requireNonNullElse(text.origin(), position),
              source,
              action));
    }
  }
}
