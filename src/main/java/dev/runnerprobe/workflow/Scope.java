package dev.runnerprobe.workflow;

import static dev.runnerprobe.workflow.expression.Value.Null.NULL;
import static dev.runnerprobe.workflow.expression.Value.Unknown.UNKNOWN;

import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.expression.Coercion;
import dev.runnerprobe.workflow.expression.ExpressionException;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.workflow.expression.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Evaluates templates for a plan, where what fails to evaluate is unknown. */
final class Scope {
  static final Value.Obj NOTHING_KNOWN = new Value.Obj(Map.of(), true);

  private Scope() {}

  static Value.Obj with(Value.Obj contexts, String name, Value value) {
    Map<String, Value> entries = new HashMap<>(contexts.entries());
    entries.put(name, value);
    return new Value.Obj(entries, contexts.open());
  }

  static Value quietly(@Nullable Template template, Value.Obj contexts) {
    try {
      return template == null ? NULL : template.evaluate(contexts);
    } catch (ExpressionException e) {
      return UNKNOWN;
    }
  }

  /** Empty where there is none, and open where it is unknown. */
  static Value.Obj mapping(@Nullable Template template, Value.Obj contexts) {
    Value value = quietly(template, contexts);
    return value instanceof Value.Obj object ? object : new Value.Obj(Map.of(), !value.isKnown());
  }

  static String display(Template template, Value.Obj contexts) {
    try {
      return template.display(contexts);
    } catch (ExpressionException e) {
      return template instanceof Template.Text text ? text.written() : "?";
    }
  }

  /** Whether a condition holds; null where only a run can tell. */
  static @Nullable Boolean holds(@Nullable Template condition, Value.Obj contexts) {
    if (condition == null
        || (condition instanceof Template.Text text
            && text.parts().stream().anyMatch(part -> part.expression() == null))) {
      return true;
    }
    return Coercion.truth(quietly(condition, contexts));
  }

  /**
   * Whether a condition asks how earlier work ended. A condition that does not implies {@code
   * success()}.
   */
  static boolean asksStatus(@Nullable Template condition) {
    return condition instanceof Template.Text text
        && text.parts().stream()
            .anyMatch(part -> part.expression() != null && part.expression().usesStatus());
  }

  /** The labels in a value of {@code runs-on}; null where any is unknown. */
  static @Nullable List<String> labels(@Nullable Template runsOn, Value.Obj contexts) {
    Value whole = quietly(runsOn, contexts);
    Value labels = under(whole, "labels", whole);
    return runsOn == null || !labels.isKnown() ? null : items(labels);
  }

  /** The texts of a list, or of one value in its place, without the empty ones. */
  static List<String> items(Value value) {
    return (value instanceof Value.Array list ? list.items() : List.of(value))
        .stream().map(Coercion::text).filter(item -> !item.isEmpty()).toList();
  }

  /** Gives this origin to each text in the value that has none, as one from an output has not. */
  static Value placed(Value value, Position origin) {
    if (value instanceof Value.Obj object) {
      Map<String, Value> entries = new LinkedHashMap<>();
      object.entries().forEach((key, inner) -> entries.put(key, placed(inner, origin)));
      return new Value.Obj(entries, object.open());
    }
    return value instanceof Value.Str text && text.origin() == null
        ? new Value.Str(text.value(), origin)
        : value;
  }

  /** The part of a mapping under a key, where the mapping is written out. */
  static @Nullable Template part(@Nullable Template template, String key) {
    return template instanceof Template.Mapping mapping ? mapping.get(key) : null;
  }

  /** The value under a key, where the value is a mapping; else {@code otherwise}. */
  static Value under(Value value, String key, Value otherwise) {
    return value instanceof Value.Obj object
        ? object.get(key)
        : value instanceof Value.Unknown ? value : otherwise;
  }
}
