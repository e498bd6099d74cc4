package dev.runnerprobe.workflow;

import static dev.runnerprobe.workflow.expression.Value.Null.NULL;
import static dev.runnerprobe.workflow.expression.Value.Unknown.UNKNOWN;

import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Spelling;
import dev.runnerprobe.workflow.expression.Coercion;
import dev.runnerprobe.workflow.expression.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What starts a workflow, as far as it is given.
 *
 * @param event null to leave it open
 * @param useDefaults whether an input that is not given takes its default, or is unknown
 */
public record TriggerInputs(
    @Nullable String event, Map<String, String> inputs, boolean useDefaults) {
  /** Any run at all. */
  public static final TriggerInputs ANY = new TriggerInputs(null, Map.of(), false);

  /**
   * The contexts at a workflow's start. Throws {@link InputException} for what it does not declare.
   */
  Value.Obj contexts(Workflow workflow) {
    String name = eventFor(workflow);
    Map<String, Value> github = new HashMap<>();
    // A called workflow sees its caller's event.
    if (name != null && !name.equals(Workflow.CALL)) {
      github.put("event_name", Value.of(name));
    }
    Map<String, Value> contexts = new HashMap<>(Map.of("github", new Value.Obj(github, true)));
    boolean takesInputs =
        workflow.triggers().values().stream().anyMatch(declared -> !declared.isEmpty());
    if (name != null || !takesInputs) {
      List<Workflow.Input> declared = name == null ? List.of() : workflow.inputsOf(name);
      Value.Obj values = inputs(workflow, declared, new Value.Obj(Map.copyOf(contexts), true));
      contexts.put("inputs", values);
      if (Workflow.DISPATCH.equals(name)) {
        // In the event's payload every input is text.
        Map<String, Value> texts = new HashMap<>();
        values
            .entries()
            .forEach(
                (key, value) ->
                    texts.put(
                        key,
                        value instanceof Value.Bool || value instanceof Value.Num
                            ? Value.of(Coercion.text(value))
                            : value));
        github.put("event", new Value.Obj(Map.of("inputs", new Value.Obj(texts, false)), true));
      }
    }
    return new Value.Obj(contexts, true);
  }

  /** The given event, else the only one that the workflow or the inputs allow. */
  @Nullable String eventFor(Workflow workflow) {
    Set<String> events = workflow.triggers().keySet();
    if (event != null && !events.contains(event)) {
      throw new InputException(
          workflow.source().name()
              + " is not started by \""
              + event
              + "\""
              + Spelling.choices(event, events));
    }
    if (event != null || (inputs.isEmpty() && events.size() > 1)) {
      return event;
    }
    return Stream.concat(Stream.of(Workflow.DISPATCH, Workflow.CALL), events.stream())
        .filter(events::contains)
        .findFirst()
        .orElse(null);
  }

  private Value.Obj inputs(Workflow workflow, List<Workflow.Input> declared, Value.Obj contexts) {
    List<String> names = declared.stream().map(Workflow.Input::name).toList();
    Map<String, Value> given = new HashMap<>();
    inputs.forEach(
        (name, text) -> {
          Workflow.Input input =
              declared.stream()
                  .filter(each -> each.name().equalsIgnoreCase(name))
                  .findFirst()
                  .orElseThrow(
                      () ->
                          new InputException(
                              workflow.source().name()
                                  + " declares no input \""
                                  + name
                                  + "\" for this event"
                                  + (names.isEmpty() ? "" : Spelling.choices(name, names))));
          check(input, text);
          given.put(name, Value.of(text));
        });
    return resolve(declared, new Value.Obj(given, !useDefaults), contexts);
  }

  static void check(Workflow.Input input, String text) {
    List<String> allowed =
        input.type().equals("boolean")
            ? List.of("true", "false")
            : input.type().equals("choice") ? input.options() : List.of();
    if (!allowed.isEmpty() && !allowed.contains(text)) {
      throw new InputException(
          "the input "
              + input.name()
              + " cannot be \""
              + text
              + "\""
              + Spelling.choices(text, allowed));
    }
    if (input.type().equals("number") && Double.isNaN(Coercion.parseNumber(text))) {
      throw new InputException(
          "the input " + input.name() + " must be a number, not \"" + text + "\"");
    }
  }

  /** The {@code inputs} context: what is given, else each default. */
  static Value.Obj resolve(List<Workflow.Input> declared, Value.Obj given, Value.Obj contexts) {
    Map<String, Value> values = new LinkedHashMap<>();
    for (Workflow.Input input : declared) {
      Value value = given.open() ? given.get(input.name()) : given.find(input.name());
      if (value == null) {
        boolean asked = input.required() || input.type().equals("choice");
        value =
            input.fallback() != null
                ? Scope.quietly(input.fallback(), contexts)
                : asked ? UNKNOWN : NULL;
      }
      values.put(input.name(), value.isPrimitive() ? typed(input.type(), value) : value);
    }
    return new Value.Obj(values, false);
  }

  private static Value typed(String type, Value value) {
    return switch (type) {
      case "boolean" -> Value.of(Boolean.parseBoolean(Coercion.text(value)));
      case "number" -> new Value.Num(Coercion.number(value));
      default -> value instanceof Value.Str ? value : Value.of(Coercion.text(value));
    };
  }
}
