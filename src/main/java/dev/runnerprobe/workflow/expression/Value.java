package dev.runnerprobe.workflow.expression;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.text.Position;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A value of the expression language. In a plan, it may be one that only a run can know. */
public sealed interface Value {

  enum Null implements Value {
    NULL
  }

  record Bool(boolean value) implements Value {}

  /** With its text, where it was written: 13.0 prints as 13. */
  record Num(double value, @Nullable Str written) implements Value {
    public Num(double value) {
      this(value, null);
    }
  }

  /** The origin is where the text was written, if it was written whole. */
  record Str(String value, @Nullable Position origin) implements Value {}

  /** On a filtered array, which {@code .*} gives, an index applies to each item. */
  record Array(List<Value> items, boolean filtered) implements Value {}

  /** A key that an open object lacks is unknown, not null. Keys match in any case. */
  record Obj(Map<String, Value> entries, boolean open) implements Value {
    public @Nullable Value find(String key) {
      Value exact = entries.get(key);
      return exact != null
          ? exact
          : entries.entrySet().stream()
              .filter(entry -> entry.getKey().equalsIgnoreCase(key))
              .map(Map.Entry::getValue)
              .findFirst()
              .orElse(null);
    }

    public Value get(String key) {
      return requireNonNullElse(find(key), open ? Unknown.UNKNOWN : Null.NULL);
    }
  }

  /** Whether it is true may still be known: {@code unknown && false} is never true. */
  enum Unknown implements Value {
    UNKNOWN,
    UNKNOWN_TRUE,
    UNKNOWN_FALSE
  }

  /** A function that only a run can answer. It appears among the contexts, as {@code name()}. */
  record Supplied(Function<List<String>, Value> body) implements Value {}

  /** An object that shows a map as it is, and as it changes. */
  static Value.Obj object(Map<String, Value> entries) {
    return new Obj(entries, false);
  }

  static Value.Obj texts(Map<String, String> texts) {
    Map<String, Value> entries = new LinkedHashMap<>();
    texts.forEach((key, text) -> entries.put(key, of(text)));
    return object(entries);
  }

  default String toJson() {
    return JsonValues.write(this);
  }

  static Value of(String text) {
    return new Str(text, null);
  }

  static Value of(boolean truth) {
    return new Bool(truth);
  }

  default boolean isPrimitive() {
    return !(this instanceof Array || this instanceof Obj || this instanceof Unknown);
  }

  /** Whether all of it is known, however deep. */
  default boolean isKnown() {
    if (this instanceof Array array) {
      return array.items.stream().allMatch(Value::isKnown);
    }
    if (this instanceof Obj object) {
      return !object.open && object.entries.values().stream().allMatch(Value::isKnown);
    }
    return !(this instanceof Unknown);
  }
}
