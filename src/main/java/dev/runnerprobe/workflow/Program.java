package dev.runnerprobe.workflow;

import static java.util.Objects.requireNonNull;

import dev.runnerprobe.text.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A workflow that is about to run, with its plan and the local workflows that it calls. */
public final class Program {
  private final Workflow workflow;
  private final Planner planner;
  private final Start start;
  private final Plan plan;

  /**
   * Throws {@link InputException} as {@link Plan#of} does.
   *
   * @param event null for the workflow's only one, the one that takes the inputs, or else push or a
   *     dispatch
   */
  public Program(
      Path file,
      Path root,
      Function<Path, String> naming,
      @Nullable String event,
      Map<String, String> inputs) {
    List<Problem> problems = new ArrayList<>();
    workflow = WorkflowReader.read(file, naming.apply(file));
    planner = new Planner(root, naming, problems);
    start =
        new Start(
            workflow.isValid() ? choose(workflow, new Start(event, inputs, true)) : null,
            inputs,
            true);
    plan = Plan.of(workflow, planner, problems, start);
  }

  private static String choose(Workflow workflow, Start given) {
    Set<String> events = workflow.triggers().keySet();
    return Stream.of(
            Stream.ofNullable(given.eventFor(workflow)),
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
    return workflow.triggers().getOrDefault(event, List.of()).stream()
        .map(Workflow.Input::name)
        .toList();
  }

  /** The inputs that the event requires, and that have neither a value nor a default. */
  public List<String> missingInputs() {
    return declared(workflow, event()).stream()
        .filter(input -> input.required() && input.fallback() == null)
        .map(Workflow.Input::name)
        .filter(name -> Value.texts(start.inputs()).find(name) == null)
        .toList();
  }

  /** The {@code inputs} context at the start. */
  public Value.Obj inputs(Contexts contexts) {
    return resolve(declared(workflow, event()), Value.texts(start.inputs()), contexts);
  }

  /** The inputs as a dispatch's payload has them: all text. */
  public static Value.Obj asTexts(Value.Obj inputs) {
    Map<String, String> texts = new LinkedHashMap<>();
    inputs.entries().forEach((name, value) -> texts.put(name, Coercion.text(value)));
    return Value.texts(texts);
  }

  /**
   * The {@code inputs} context of a called workflow. Throws {@link ExpressionException} for one of
   * the wrong type.
   */
  public static Value.Obj inputs(Workflow.Job caller, Workflow callee, Contexts contexts) {
    Value.Obj given = contexts.mapping(caller.with());
    List<Workflow.Input> declared = declared(callee, Workflow.CALL);
    for (Workflow.Input input : declared) {
      Value value = given.get(input.name());
      try {
        if (!value.isPrimitive()) {
          throw new InputException(
              "the input " + input.name() + " is a list or a mapping; wrap it in toJSON()");
        }
        if (!Coercion.text(value).isEmpty()) {
          Start.check(input, Coercion.text(value));
        }
      } catch (InputException e) {
        throw Contexts.fault(requireNonNull(caller.with()), String.valueOf(e.getMessage()));
      }
    }
    return resolve(declared, given, contexts);
  }

  /** A choice that is not made is its first option, as in GitHub's form. */
  private static Value.Obj resolve(
      List<Workflow.Input> declared, Value.Obj given, Contexts contexts) {
    Map<String, Value> values =
        new LinkedHashMap<>(Start.resolve(declared, given, contexts.values()).entries());
    for (Workflow.Input input : declared) {
      values.computeIfPresent(
          input.name(),
          (name, value) ->
              value.isKnown() ? value : Value.of(input.options().stream().findFirst().orElse("")));
    }
    return Value.object(values);
  }

  private static List<Workflow.Input> declared(Workflow workflow, String event) {
    return requireNonNull(workflow.triggers().get(event));
  }

  /** Whether a call passes on all of its own secrets. */
  public static boolean inheritsSecrets(Workflow.Job caller) {
    return caller.secrets() instanceof Template.Constant word
        && Coercion.text(word.value()).equals("inherit");
  }

  /** What is wrong with the secrets that a call passes. */
  public static List<String> secretFaults(Workflow.Job caller, Workflow callee) {
    if (inheritsSecrets(caller)) {
      return List.of();
    }
    Map<String, Boolean> declared = callee.callable().secretsRequired();
    Value written = Scope.quietly(caller.secrets(), new Value.Obj(Map.of(), true));
    Value.Obj given =
        written instanceof Value.Obj object ? object : new Value.Obj(Map.of(), !written.isKnown());
    String name = callee.source().name();
    return Stream.concat(
            given.entries().keySet().stream()
                .filter(key -> declared.keySet().stream().noneMatch(key::equalsIgnoreCase))
                .map(key -> name + " declares no secret \"" + key + "\""),
            declared.entrySet().stream()
                .filter(
                    secret ->
                        secret.getValue() && !given.open() && given.find(secret.getKey()) == null)
                .map(
                    secret ->
                        name
                            + " requires the secret \""
                            + secret.getKey()
                            + "\"; pass it under \"secrets\""))
        .toList();
  }
}
