package dev.runnerprobe.workflow;

import static dev.runnerprobe.workflow.expression.Value.Null.NULL;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.workflow.expression.Coercion;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.workflow.expression.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One job of a plan, or one leg of its matrix. What only a run can know is null, or left as
 * written.
 */
public final class Leg {

  /**
   * A leg's place among the others.
   *
   * @param id the job's id, after those of the jobs that call its workflow: {@code test/unit}
   * @param condition its {@code if}, after that of its caller; empty for none
   * @param runs whether it runs, given that what it needs succeeds
   * @param exact false where a run may have more legs, or other ones
   */
  public record Slot(
      String id,
      String name,
      int stage,
      List<String> needs,
      String condition,
      @Nullable Boolean runs,
      boolean exact) {}

  /**
   * How a leg rests on earlier jobs' outputs, and on matrices.
   *
   * @param way tells apart the ways through an earlier job's script that lead to different legs;
   *     empty where there is one
   * @param variants its row of each matrix, from that of the outermost caller to its own
   */
  public record Derivation(boolean fromOutputs, String way, List<Variant> variants) {
    Derivation with(Variant more) {
      return new Derivation(
          fromOutputs, way, Stream.concat(variants.stream(), Stream.of(more)).toList());
    }
  }

  /** A {@code matrix} context, and whether {@code --matrix} picks it. */
  public record Variant(Value matrix, boolean picked) {}

  private final Slot slot;
  private final Workflow workflow;
  private final Workflow.Job job;
  private final Value.Obj contexts;
  private final Value passedInputs;
  private final RepositoryFiles files;
  private final Derivation derivation;

  Leg(
      Slot slot,
      Workflow workflow,
      Workflow.Job job,
      Value.Obj contexts,
      Value passedInputs,
      RepositoryFiles files,
      Derivation derivation) {
    this.slot = slot;
    this.workflow = workflow;
    this.job = job;
    this.contexts = contexts;
    this.passedInputs = passedInputs;
    this.files = files;
    this.derivation = derivation;
  }

  public Slot slot() {
    return slot;
  }

  /** False only where it is known to be skipped. */
  public boolean mayRun() {
    return !Boolean.FALSE.equals(slot.runs());
  }

  /** The id of its job, or of the job that calls its workflow, in the planned file. */
  public String topLevelJobId() {
    return slot.id().split("/")[0];
  }

  public Derivation derivation() {
    return derivation;
  }

  /** The root of its repository. */
  public Path root() {
    return files.root();
  }

  /** The repository's file at this path from its root; null where there is none. */
  public @Nullable Path committedFile(String path) {
    return files.find(path);
  }

  /** Null where any of them is unknown, and for a call to a workflow that we cannot read. */
  public @Nullable List<String> labels() {
    return Scope.labels(job.runsOn(), contexts);
  }

  List<Variant> variants() {
    return derivation.variants;
  }

  /** False where {@code --matrix} leaves it out. */
  public boolean isPicked() {
    return variants().stream().allMatch(Variant::picked);
  }

  public KnownContexts contexts() {
    return new KnownContexts(contexts);
  }

  public Workflow workflow() {
    return workflow;
  }

  public Workflow.Job job() {
    return job;
  }

  /** The containers that it asks for, for people. An empty image is none. */
  public List<String> containers() {
    List<String> found = new ArrayList<>();
    if (namesImage(Scope.quietly(job.container(), contexts))) {
      found.add(ContainerSpec.description(null, described("", job.container(), "image", true)));
    }
    Value.Obj services = Scope.mapping(job.services(), contexts);
    services
        .entries()
        .forEach(
            (name, service) -> {
              if (namesImage(service)) {
                Template written = Scope.part(job.services(), name);
                String image =
                    written == null
                        ? Coercion.text(Scope.under(service, "image", service))
                        : described("", written, "image", true);
                found.add(ContainerSpec.description(name, image));
              }
            });
    if (services.open()) {
      found.add("services that only a run can name");
    }
    return found;
  }

  private static boolean namesImage(Value container) {
    Value image = Scope.under(container, "image", container);
    return !image.isKnown() || !Coercion.text(image).isEmpty();
  }

  /** Where it runs, for people. */
  public String place() {
    Template runsOn = job.runsOn();
    if (runsOn == null) {
      return "calls " + requireNonNull(job.uses()).name();
    }
    List<String> labels = labels();
    List<String> parts = new ArrayList<>();
    parts.add(
        labels != null
            ? String.join(", ", labels)
            : Scope.display(requireNonNullElse(Scope.part(runsOn, "labels"), runsOn), contexts));
    parts.add(described("group ", runsOn, "group", false));
    parts.add(described("in ", job.container(), "image", true));
    return parts.stream().filter(part -> !part.isEmpty()).collect(joining(" · "));
  }

  private String described(
      String lead, @Nullable Template whole, String key, boolean mayStandAlone) {
    Value value = Scope.quietly(whole, contexts);
    Template written =
        Scope.part(whole, key) != null || !mayStandAlone ? Scope.part(whole, key) : whole;
    Value part = Scope.under(value, key, mayStandAlone ? value : NULL);
    String text =
        part.isKnown()
            ? Coercion.text(part)
            : written == null ? "" : Scope.display(written, contexts);
    return text.isEmpty() ? "" : lead + text.replaceAll("\\s+", " ");
  }

  /** Null where it names none, or one that is unknown. */
  public @Nullable String group() {
    return Scope.under(Scope.quietly(job.runsOn(), contexts), "group", NULL)
            instanceof Value.Str name
        ? name.value()
        : null;
  }

  /** Every text that the leg is given or runs. */
  public List<ResolvedText> resolvedTexts() {
    return LegTexts.of(workflow, job, contexts, files);
  }

  /** As {@link #resolvedTexts}, with each input that its caller did not pass left unknown. */
  public List<ResolvedText> textsWithoutDefaults() {
    return LegTexts.of(workflow, job, Scope.with(contexts, "inputs", passedInputs), files);
  }

  /** The values that its caller passed as inputs, where they are known to be text. */
  public List<String> passedInputs() {
    return passedInputs instanceof Value.Obj inputs
        ? inputs.entries().values().stream()
            .filter(Value.Str.class::isInstance)
            .map(Coercion::text)
            .toList()
        : List.of();
  }

  /** Whether it calls a workflow whose jobs we cannot see. */
  public boolean isCall() {
    return job.uses() != null;
  }

  /** A quick test of whether any of its steps may build a container image. */
  public boolean buildsImage() {
    return job.steps().stream().anyMatch(ImageBuildAction::mayBuild);
  }

  /** The options of its container, as far as they are known. */
  public String containerOptions() {
    return described("", job.container(), "options", false);
  }

  /** Whether its labels or its group are known only at run time. */
  public boolean isUnplaced() {
    return !Scope.quietly(job.runsOn(), contexts).isKnown();
  }

  /** Whether its workflow's file has this text anywhere. */
  public boolean fileHas(String text) {
    return workflow.source().text().contains(text);
  }
}
