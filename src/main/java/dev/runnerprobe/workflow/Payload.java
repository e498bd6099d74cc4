package dev.runnerprobe.workflow;

import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.workflow.expression.Coercion;
import dev.runnerprobe.workflow.expression.ExpressionException;
import dev.runnerprobe.workflow.expression.JsonValues;
import dev.runnerprobe.workflow.expression.Value;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** An event's payload, as the user gives it. */
public record Payload(Value.Obj value) {
  /** GitHub's limit. */
  private static final int LIMIT_MIB = 25;

  /** Throws {@link InputException} for a file that holds no JSON object. */
  public static Payload read(Path file, String name) {
    String text = Decoding.read(file, name, LIMIT_MIB);
    try {
      if (JsonValues.parse(text) instanceof Value.Obj object) {
        return new Payload(object);
      }
    } catch (ExpressionException e) {
      long line = 1 + text.chars().limit(e.offset()).filter(c -> c == '\n').count();
      throw new InputException(
          name
              + ":"
              + line
              + ": the event's payload is not valid JSON; check its commas, quotes and brackets");
    }
    throw new InputException(name + ": the event's payload must be a JSON object, in { }");
  }

  /** The value under these keys, each within the last; empty where that is not a single value. */
  public String text(String... keys) {
    Value found = value;
    for (String key : keys) {
      found = Scope.under(found, key, Value.Null.NULL);
    }
    return found.isPrimitive() ? Coercion.text(found) : "";
  }

  /** The inputs of a dispatch. A null is one that was not given. */
  Map<String, String> inputs() {
    Map<String, String> inputs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (value.get("inputs") instanceof Value.Obj given) {
      given
          .entries()
          .forEach(
              (name, input) -> {
                if (!(input instanceof Value.Null)) {
                  inputs.put(name, input.isPrimitive() ? Coercion.text(input) : input.toJson());
                }
              });
    }
    return inputs;
  }

  /** The events that its shape points to, the likeliest first. */
  Stream<String> events() {
    return value.find("pull_request") == null
        ? Stream.empty()
        : Stream.of("pull_request", "pull_request_target");
  }
}
