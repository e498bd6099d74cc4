package dev.runnerprobe.workflow.expression;

import static dev.runnerprobe.workflow.expression.Value.Unknown.UNKNOWN;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.text.Position;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A piece of a workflow that may hold expressions. Evaluating one can throw {@link
 * ExpressionException}.
 */
public sealed interface Template {
  Position position();

  Value evaluate(Value.Obj contexts);

  /** As text, with each expression that is not known left as it was written. */
  default String display(Value.Obj contexts) {
    Value value = evaluate(contexts);
    return value.isKnown() ? Coercion.text(value) : "?";
  }

  record Constant(Position position, Value value) implements Template {
    @Override
    public Value evaluate(Value.Obj contexts) {
      return value;
    }
  }

  /** Plain text, or an expression with its marks. */
  record Part(String written, @Nullable Expression expression) {
    Value evaluate(Value.Obj contexts) {
      return expression == null ? Value.of(written) : Evaluator.evaluate(expression, contexts);
    }
  }

  /** Text with expressions. An expression with no text around it keeps its value's kind. */
  record Text(Position position, List<Part> parts) implements Template {
    @Override
    public Value evaluate(Value.Obj contexts) {
      List<Value> values = parts.stream().map(part -> part.evaluate(contexts)).toList();
      if (values.size() == 1) {
        return values.get(0);
      }
      return values.stream().allMatch(Value::isKnown)
          ? new Value.Str(values.stream().map(Coercion::text).collect(joining()), position)
          : UNKNOWN;
    }

    @Override
    public String display(Value.Obj contexts) {
      StringBuilder text = new StringBuilder();
      for (Part part : parts) {
        Value value = part.evaluate(contexts);
        text.append(value.isKnown() ? Coercion.text(value) : part.written);
      }
      return text.toString();
    }

    public String written() {
      return parts.stream().map(Part::written).collect(joining());
    }
  }

  /** An expression that gives a list is spliced in. */
  record Sequence(Position position, List<Template> items) implements Template {
    @Override
    public Value evaluate(Value.Obj contexts) {
      List<Value> values = new ArrayList<>();
      for (Template item : items) {
        Value value = item.evaluate(contexts);
        values.addAll(
            item instanceof Text && value instanceof Value.Array array
                ? array.items()
                : List.of(value));
      }
      return new Value.Array(values, false);
    }

    @Override
    public String display(Value.Obj contexts) {
      return items.stream().map(item -> item.display(contexts)).collect(joining(", "));
    }
  }

  /** With no key, the value is a mapping to insert. */
  record Entry(@Nullable Template key, Template value) {}

  record Mapping(Position position, List<Entry> entries) implements Template {
    @Override
    public Value evaluate(Value.Obj contexts) {
      Map<String, Value> values = new LinkedHashMap<>();
      boolean open = false;
      for (Entry entry : entries) {
        Value key = entry.key == null ? UNKNOWN : entry.key.evaluate(contexts);
        Value value = entry.value.evaluate(contexts);
        if (entry.key == null && value instanceof Value.Obj inserted) {
          values.putAll(inserted.entries());
          open |= inserted.open();
        } else if (key.isKnown()) {
          values.put(Coercion.text(key), value);
        } else {
          open = true;
        }
      }
      return new Value.Obj(values, open);
    }

    public @Nullable Template get(String key) {
      return entries.stream()
          .filter(
              entry -> entry.key instanceof Constant name && Coercion.text(name.value).equals(key))
          .map(Entry::value)
          .findFirst()
          .orElse(null);
    }
  }
}
