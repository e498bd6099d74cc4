package dev.runnerprobe.engine.actions;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A step's {@code with}, read as GitHub's toolkit reads it: names of any case, values trimmed. */
final class Inputs {
  private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  Inputs(Map<String, String> given) {
    values.putAll(given);
  }

  /** Empty where it is not given. */
  String text(String name) {
    return values.getOrDefault(name, "").strip();
  }

  String text(String name, String otherwise) {
    return text(name).isEmpty() ? otherwise : text(name);
  }

  String required(String name) throws ActionFailure {
    if (text(name).isEmpty()) {
      throw new ActionFailure("the input '" + name + "' is required, and is missing or empty");
    }
    return text(name);
  }

  List<String> lines(String name) {
    return text(name).lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
  }

  boolean isTrue(String name, boolean otherwise) {
    return text(name, String.valueOf(otherwise)).equalsIgnoreCase("true");
  }

  /** For the inputs where GitHub's action fails on a word such as "yes". False by default. */
  boolean strictlyTrue(String name) throws ActionFailure {
    if (!text(name).matches("|true|True|TRUE|false|False|FALSE")) {
      throw new ActionFailure(
          "the input '%s' must be true or false, not '%s'".formatted(name, text(name)));
    }
    return isTrue(name, false);
  }
}
