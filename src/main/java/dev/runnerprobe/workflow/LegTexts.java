package dev.runnerprobe.workflow;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.ResolvedText.Kind;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.workflow.expression.Value;
import dev.runnerprobe.workflow.shell.Choices;
import dev.runnerprobe.workflow.shell.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Collects a leg's texts. Steps that are known not to run give none. */
final class LegTexts {
  private final Source source;
  private final List<ResolvedText> found = new ArrayList<>();
  private final RepositoryFiles files;
  private ResolvedText.Step current;

  private LegTexts(Source source, RepositoryFiles files, StepWalk walk) {
    this.source = source;
    this.files = files;
    this.current = new ResolvedText.Step(null, walk.checkout(), walk.reader(), Optional::empty);
  }

  static List<ResolvedText> of(
      Workflow workflow, Workflow.Job job, Value.Obj contexts, RepositoryFiles files) {
    StepWalk walk = StepWalk.of(workflow, job, contexts, files);
    LegTexts texts = new LegTexts(workflow.source(), files, walk);
    Template matrix = Scope.part(job.strategy(), "matrix");
    texts.add(
        Kind.MATRIX,
        "",
        contexts.get("matrix"),
        matrix == null ? job.id().position() : matrix.position());
    texts.add(Kind.WORKFLOW_ENV, workflow.env(), contexts);
    texts.found.removeIf(
        resolved -> resolved.kind() == Kind.WORKFLOW_ENV && isSetAgain(resolved.key(), job));
    texts.add(Kind.ENV, job.env(), contexts);
    texts.found.removeIf(
        resolved -> resolved.kind() == Kind.ENV && isSetByAStep(resolved.key(), job));
    texts.add(Kind.WITH, job.with(), contexts);
    Template container = job.container();
    if (container != null) {
      Value value = Scope.quietly(container, walk.contexts());
      Template written = requireNonNullElse(Scope.part(container, "image"), container);
      Value image = Scope.under(value, "image", value);
      texts.add(
          Kind.IMAGE,
          "image",
          image.isKnown() ? image : Value.of(Scope.display(written, walk.contexts())),
          written.position());
      texts.add(Kind.ENV, Scope.part(container, "env"), walk.contexts());
    }
    if (job.services() instanceof Template.Mapping services) {
      services.entries().forEach(service -> texts.service(service.value(), walk.contexts()));
    }
    job.steps().forEach(step -> texts.step(step, walk));
    return texts.found;
  }

  /** As the command that starts it. */
  private void service(Template service, Value.Obj contexts) {
    Template image = Scope.part(service, "image");
    Template options = Scope.part(service, "options");
    if (image != null && options != null) {
      String command =
          "docker run %s %s"
              .formatted(
                  Scope.display(options, contexts).replace('\n', ' '),
                  Script.quoted(Script.value(Scope.display(image, contexts))));
      found.add(new ResolvedText(Kind.SCRIPT, "", command, image.position(), source, current));
    }
  }

  private static boolean isSetAgain(String key, Workflow.Job job) {
    return Scope.part(job.env(), key) != null || isSetByAStep(key, job);
  }

  private static boolean isSetByAStep(String key, Workflow.Job job) {
    return job.steps().stream().anyMatch(step -> Scope.part(step.env(), key) != null);
  }

  private void step(Workflow.Step step, StepWalk walk) {
    StepWalk.Visit visit = walk.visit(step, Choices.NONE);
    if (Boolean.FALSE.equals(visit.runs())) {
      return;
    }
    Value.Obj contexts = visit.start().contexts();
    current =
        new ResolvedText.Step(
            visit.runs() == null && step.condition() instanceof Template.Text text
                ? text.written()
                : null,
            visit.start().checkout(),
            step.run() != null ? script -> visit.commands() : visit.start().reader(),
            () -> insideAction(step, visit.start()));
    add(Kind.ENV, step.env(), contexts);
    String uses = requireNonNullElse(step.uses(), "");
    if (ImageBuildAction.isUsedBy(step)) {
      String command = ImageBuildAction.command(step.with(), contexts);
      found.add(new ResolvedText(Kind.SCRIPT, "", command, step.position(), source, current));
    } else if (!uses.startsWith("actions/github-script@")) {
      // That action's script is JavaScript.
      add(Kind.WITH, step.with(), contexts);
    }
    if (uses.startsWith("./")) {
      found.add(new ResolvedText(Kind.ACTION, "", uses, step.position(), source, current));
    }
    if (step.run() != null) {
      String script = Scope.display(step.run(), contexts);
      found.add(new ResolvedText(Kind.SCRIPT, "", script, step.run().position(), source, current));
    }
  }

  private Optional<List<ResolvedText>> insideAction(Workflow.Step step, StepWalk outer) {
    ActionManifest local = files.action(requireNonNullElse(step.uses(), ""));
    if (local == null || !(local.runs() instanceof ActionManifest.Composite)) {
      return Optional.empty();
    }
    StepWalk walk = outer.inAction(local, step.with());
    LegTexts texts = new LegTexts(local.source(), files, walk);
    local.steps().forEach(each -> texts.step(each, walk));
    return Optional.of(texts.found);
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
              requireNonNullElse(text.origin(), position),
              source,
              current));
    }
  }
}
