package dev.runnerprobe.yaml;

import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Position;
import java.nio.file.Path;
import java.util.Map;

/** Reads one YAML or JSON document. Every refusal is an {@link InputException}. */
public final class Yaml {
  /** Workflows and profile files run to tens of kilobytes. */
  private static final int MAX_MIB = 4;

  /** Real files nest about ten deep; this keeps recursion far from the stack's end. */
  static final int MAX_DEPTH = 100;

  /** Values, with each alias counted as all that it represents. */
  static final long MAX_VALUES = 5_000_000;

  private Yaml() {}

  /**
   * Reads a file, in UTF-8 or what its byte order mark says.
   *
   * @param name what positions and messages call the file
   */
  public static YamlNode read(Path file, String name) {
    return parse(name, Decoding.read(file, name, MAX_MIB));
  }

  /** Text with no document gives {@link YamlNode.Null}. */
  public static YamlNode parse(String fileName, String text) {
    if (text.length() > MAX_MIB << 20) {
      throw new InputException(fileName + " is over the limit of " + MAX_MIB + " MiB");
    }

    YamlNode json = JsonReader.readIfJson(fileName, text);
    return json != null ? json : new YamlReader(fileName, text).read();
  }

  static InputException tooDeep(Position position) {
    return new InputException(position, "nesting is over the limit of " + MAX_DEPTH + " levels");
  }

  static void addUnique(Map<String, YamlNode.Entry> entries, YamlNode.Entry entry) {
    YamlNode.Entry first = entries.putIfAbsent(entry.key(), entry);
    if (first != null) {
      throw new InputException(
          entry.position(),
          "the key \"%s\" is repeated; it is first on line %d"
              .formatted(entry.key(), first.position().line()));
    }
  }
}
