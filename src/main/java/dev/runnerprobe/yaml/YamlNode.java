package dev.runnerprobe.yaml;

import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A YAML value and its position. Scalars keep their text, so {@code on} is not a boolean and {@code
 * 12.10} is not 12.1.
 *
 * <p>The accessors throw {@link InputException} with the position when the value is of another
 * kind; their {@code what} names the value in that message. A null counts as an empty list or
 * mapping.
 */
public sealed interface YamlNode {
  Position position();

  /** A string, number or boolean, as typed. */
  record Scalar(Position position, String value, boolean quoted) implements YamlNode {}

  /** An empty value, {@code null} or {@code ~}. */
  record Null(Position position) implements YamlNode {}

  /** A list. */
  record Sequence(Position position, List<YamlNode> items) implements YamlNode {}

  /** A mapping, in the file's order, with {@code <<} merges applied. */
  record Mapping(Position position, List<Entry> entries) implements YamlNode {}

  /** One key of a mapping. The position is the key's. */
  record Entry(Position position, String key, YamlNode value) {}

  default String asText(String what) {
    if (this instanceof Scalar scalar) {
      return scalar.value();
    }
    throw new InputException(position(), what + " must be a single value");
  }

  default List<YamlNode> asList(String what) {
    if (this instanceof Sequence sequence) {
      return sequence.items();
    }
    if (this instanceof Null) {
      return List.of();
    }
    throw new InputException(position(), what + " must be a list");
  }

  default List<Entry> asEntries(String what) {
    if (this instanceof Mapping mapping) {
      return mapping.entries();
    }
    if (this instanceof Null) {
      return List.of();
    }
    throw new InputException(position(), what + " must be a mapping of keys to values");
  }

  /** The value under a key; null if this is not a mapping or lacks the key. */
  default @Nullable YamlNode get(String key) {
    if (this instanceof Mapping mapping) {
      for (Entry entry : mapping.entries()) {
        if (entry.key().equals(key)) {
          return entry.value();
        }
      }
    }
    return null;
  }
}
