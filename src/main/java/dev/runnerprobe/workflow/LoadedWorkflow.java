package dev.runnerprobe.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.text.InputException;
import dev.runnerprobe.workflow.expression.Coercion;
import dev.runnerprobe.workflow.expression.Value;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A workflow that is about to run, with its plan and the workflows that it calls. */
public final class LoadedWorkflow {
  /** Events that a run can describe well enough from the checkout alone. */
  private static final Set<String> SELF_CONTAINED =
      Set.of("push", "schedule", Workflow.DISPATCH, Workflow.CALL);

  private static final Pattern READS_PAYLOAD =
      Pattern.compile(
          "github\\.(?:event\\b|(?:base|head)_ref)|GITHUB_(?:EVENT_PATH|BASE_REF|HEAD_REF)");

  private final Workflow workflow;
  private final Path root;
  private final Function<Path, String> naming;
  private final Planner planner;
  private final TriggerInputs start;
  private final Plan plan;
  private final @Nullable Payload payload;

  /**
   * Throws {@link InputException} as {@link Plan#of} does.
   *
   * @param event null for the workflow's only one, the one that takes the inputs or fits the
   *     payload, or else push or a dispatch
   * @param inputs these take precedence over the payload's
   */
  public LoadedWorkflow(
      Path file,
      Path root,
      Function<Path, String> naming,
      @Nullable String event,
      Map<String, String> inputs,
      @Nullable Payload payload) {
    this.payload = payload;
    this.root = root;
    this.naming = naming;
    workflow = WorkflowReader.read(file, naming.apply(file));
    planner = new Planner(root, naming);
    Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (payload != null
        && (event == null || event.equals(Workflow.DISPATCH) || event.equals(Workflow.CALL))) {
      given.putAll(payload.inputs());
    }
    given.putAll(inputs);
    start =
        new TriggerInputs(
            workflow.isValid()
                ? choose(workflow, new TriggerInputs(event, given, true), payload)
                : null,
            given,
            true);
    plan = Plan.of(workflow, planner, start, UnaryOperator.identity(), PlanScope.LOCAL);
  }

  private LoadedWorkflow(LoadedWorkflow bare, UnaryOperator<Value.Obj> known, PlanScope scope) {
    workflow = bare.workflow;
    root = bare.root;
    naming = bare.naming;
    start = bare.start;
    payload = bare.payload;
    planner = new Planner(root, naming);
    plan = Plan.of(workflow, planner, start, known, scope);
  }

  /**
   * Planned again with what a run knows at its start, and with the workflows of other repositories.
   *
   * @param github the entries that hold for the whole run
   */
  public LoadedWorkflow forRun(
      Map<String, Value> github, Value vars, Value.Obj inputs, PlanScope scope) {
    Map<String, Value> entries = new HashMap<>(github);
    Map<String, Value> given = new HashMap<>(inputs.entries());
    for (String name : missingInputs()) {
      given.put(name, Value.Unknown.UNKNOWN);
      entries.remove("event");
    }
    Value.Obj known =
        new Value.Obj(
            Map.of(
                "github",
                new Value.Obj(entries, true),
                "vars",
                vars,
                "inputs",
                Value.object(given)),
            true);
    return new LoadedWorkflow(this, any -> known, scope);
  }

  private static String choose(Workflow workflow, TriggerInputs given, @Nullable Payload payload) {
    Set<String> events = workflow.triggers().keySet();
    return Stream.of(
            Stream.ofNullable(given.eventFor(workflow)),
            Stream.ofNullable(payload).flatMap(Payload::events),
            Stream.of("push", Workflow.DISPATCH),
            events.stream())
        .flatMap(names -> names)
        .filter(events::contains)
        .findFirst()
        .orElseThrow();
  }

  public Workflow workflow() {
    return workflow;
  }

  public Plan plan() {
    return plan;
  }

  /** Null where the user gave none. */
  public @Nullable Payload payload() {
    return payload;
  }

  /** Whether the workflow reads an event's details, and was given none. */
  public boolean missesPayload() {
    return payload == null
        && !SELF_CONTAINED.contains(event())
        && READS_PAYLOAD.matcher(workflow.source().text()).find();
  }

  /** For a plan without errors. */
  public String event() {
    return requireNonNull(start.event());
  }

  /** What a job of this workflow, or of one that it calls, names under {@code uses}. */
  public Uses target(Workflow caller, Workflow.Named uses) {
    return planner.called().target(caller, uses);
  }

  /** Null for one that is missing, or was not read. */
  public @Nullable Workflow called(Uses target) {
    return planner.called().get(target);
  }

  /** Where a called workflow comes from; null for one of the user's own. */
  public @Nullable Uses origin(Workflow called) {
    return planner.called().origin(called);
  }

  /** The names of the inputs that an event takes; none for one that does not start it. */
  public List<String> inputNames(String event) {
    return workflow.inputsOf(event).stream().map(Workflow.Input::name).toList();
  }

  /** Null where a run has all the inputs that it requires. */
  public @Nullable String missingInputsMessage() {
    return missingInputs().isEmpty()
        ? null
        : plan.file()
            + " requires inputs that have no default; add"
            + missingInputs().stream()
                .map(name -> " --input " + name + "=VALUE")
                .collect(joining());
  }

  /** The inputs that the event requires, and that have neither a value nor a default. */
  private List<String> missingInputs() {
    return workflow.inputsOf(event()).stream()
        .filter(input -> input.required() && input.fallback() == null)
        .map(Workflow.Input::name)
        .filter(name -> Value.texts(start.inputs()).find(name) == null)
        .toList();
  }

  /** The {@code inputs} context at the start. */
  public Value.Obj inputs(Contexts contexts) {
    return contexts.inputs(workflow.inputsOf(event()), Value.texts(start.inputs()));
  }

  /** The inputs as a dispatch's payload has them: all text. */
  public static Value.Obj asTexts(Value.Obj inputs) {
    Map<String, String> texts = new LinkedHashMap<>();
    inputs.entries().forEach((name, value) -> texts.put(name, Coercion.text(value)));
    return Value.texts(texts);
  }
}
