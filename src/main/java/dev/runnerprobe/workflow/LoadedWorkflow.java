package dev.runnerprobe.workflow;

import static java.util.Objects.requireNonNull;

import dev.runnerprobe.text.InputException;
import dev.runnerprobe.workflow.expression.Coercion;
import dev.runnerprobe.workflow.expression.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A workflow that is about to run, with its plan and the local workflows that it calls. */
public final class LoadedWorkflow {
  /** Events that a run can describe well enough from the checkout alone. */
  private static final Set<String> SELF_CONTAINED =
      Set.of("push", "schedule", Workflow.DISPATCH, Workflow.CALL);

  private static final Pattern READS_PAYLOAD =
      Pattern.compile(
          "github\\.(?:event\\b|(?:base|head)_ref)|GITHUB_(?:EVENT_PATH|BASE_REF|HEAD_REF)");

  private final Workflow workflow;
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
    List<Problem> problems = new ArrayList<>();
    workflow = WorkflowReader.read(file, naming.apply(file));
    planner = new Planner(root, naming, problems);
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
    plan = Plan.of(workflow, planner, problems, start);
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

  /** Null for one in another repository, and for one that is missing. */
  public @Nullable Workflow called(String uses) {
    return planner.called(uses);
  }

  /** The names of the inputs that an event takes; none for one that does not start it. */
  public List<String> inputNames(String event) {
    return workflow.inputsOf(event).stream().map(Workflow.Input::name).toList();
  }

  /** The inputs that the event requires, and that have neither a value nor a default. */
  public List<String> missingInputs() {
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
