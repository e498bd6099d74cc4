package dev.runnerprobe.workflow;

import dev.runnerprobe.workflow.expression.Coercion;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.workflow.expression.Value;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What is known of a step's contexts before a run starts. */
public final class KnownContexts {
  private final Value.Obj values;

  KnownContexts(Value.Obj values) {
    this.values = values;
  }

  /** With some entries of a context. Its others stay unknown. */
  public KnownContexts with(String name, Map<String, String> entries) {
    return new KnownContexts(
        Scope.with(values, name, new Value.Obj(Value.texts(entries).entries(), true)));
  }

  /** Whether the condition is false in any run. */
  public boolean rulesOut(@Nullable Template condition) {
    return Boolean.FALSE.equals(Scope.holds(condition, values));
  }

  /** With what is unknown left as written. */
  public String display(Template template) {
    return Scope.display(template, values);
  }

  /** Each entry of a mapping; empty for one that is unknown. */
  public Map<String, Optional<String>> texts(@Nullable Template mapping) {
    Map<String, Optional<String>> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Scope.mapping(mapping, values)
        .entries()
        .forEach(
            (key, value) ->
                texts.put(key, Optional.of(value).filter(Value::isPrimitive).map(Coercion::text)));
    return texts;
  }

  /** For the steps of a composite action that is given these inputs. */
  public KnownContexts inAction(ActionManifest action, @Nullable Template with) {
    Value.Obj given = Scope.mapping(with, values);
    Map<String, Value> inputs = action.inputsWith(given, values);
    return new KnownContexts(Scope.with(values, "inputs", new Value.Obj(inputs, given.open())));
  }
}
