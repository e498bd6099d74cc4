package dev.runnerprobe.checks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Spelling;
import dev.runnerprobe.yaml.YamlNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a test case of any of the format's generations. */
final class CaseReader {
  private static final Duration USUAL_TIMEOUT = Duration.ofMinutes(1);
  private static final BigDecimal LONGEST_MILLIS = BigDecimal.valueOf(Integer.MAX_VALUE);

  /** Linux takes no longer argument, and each command is one. */
  private static final int LONGEST_COMMAND = 128 * 1024 - 1;

  private static final List<String> CASE_KEYS =
      List.of(
          ("id name suite priority timeout dependencies steps criteria goal issue testlink_id"
                  + " intent tags")
              .split(" "));
  private static final List<String> STEP_KEYS =
      List.of(
          "name command timeout expectError expectPatterns rejectPatterns reconnectLogs capture"
              .split(" "));

  private static final Pattern PATTERN_KEY = Pattern.compile("(?i)(expect(?!_?-?err)|reject)");

  private final List<String> warnings = new ArrayList<>();

  private CaseReader() {}

  /** Throws {@link InputException}, with a position, for an invalid case. */
  static TestCase read(YamlNode document) {
    return new CaseReader().testCase(document);
  }

  private TestCase testCase(YamlNode root) {
    noteMisspellings(root, "a test case", CASE_KEYS);
    YamlNode id = required(root, "id", "a test case");
    if (id.asText("id").chars().anyMatch(Character::isISOControl)) {
      throw new InputException(id.position(), "id must be one line of text");
    }
    String name = required(root, "name", "a test case").asText("name");
    String suite = required(root, "suite", "a test case").asText("suite");
    YamlNode steps = required(root, "steps", "a test case");
    if (steps.asList("steps").isEmpty()) {
      throw new InputException(steps.position(), "steps is empty");
    }
    Duration timeout = timeout(root, USUAL_TIMEOUT);
    BigDecimal priority = number(root, "priority");
    String criteria = String.join("\n", texts(root, "criteria")).strip();
    return new TestCase(
        id.asText("id"),
        name,
        suite,
        priority == null ? 1 : priority.doubleValue(),
        texts(root, "tags"),
        scalars(root, "dependencies"),
        steps.asList("steps").stream().map(step -> step(step, timeout)).toList(),
        criteria.isEmpty() ? null : criteria,
        id.position(),
        List.copyOf(warnings));
  }

  private TestCase.Step step(YamlNode step, Duration usualTimeout) {
    noteMisspellings(step, "a step", STEP_KEYS);
    String name = required(step, "name", "a step").asText("name");
    YamlNode command = required(step, "command", "a step");
    String text = command.asText("command");
    if (text.indexOf(0) >= 0 || text.getBytes(UTF_8).length > LONGEST_COMMAND) {
      throw new InputException(
          command.position(), "bash takes no command with a NUL character, or over 128 KiB");
    }
    return new TestCase.Step(
        name,
        text,
        timeout(step, usualTimeout),
        expectsError(step),
        scalars(step, "expectPatterns").stream().map(CasePattern::of).toList(),
        scalars(step, "rejectPatterns").stream().map(CasePattern::of).toList(),
        captures(step.get("capture")));
  }

  private static boolean expectsError(YamlNode step) {
    YamlNode value = optional(step, "expectError");
    if (value == null) {
      return false;
    }
    String text = value.asText("expectError");
    if (!text.matches("(?i)true|false")) {
      throw new InputException(
          value.position(), "expectError: \"" + text + "\" is not true or false");
    }
    return Boolean.parseBoolean(text);
  }

  private Map<String, String> captures(@Nullable YamlNode capture) {
    Map<String, String> paths = new LinkedHashMap<>();
    for (YamlNode.Entry entry :
        capture == null ? List.<YamlNode.Entry>of() : capture.asEntries("capture")) {
      String path = entry.value().asText("the path of " + entry.key());
      if (entry.key().matches("\\w+")) {
        paths.put(entry.key(), path);
      } else {
        warnings.add(
            "%s: \"%s\" is not captured: a variable's name has only letters, digits and _"
                .formatted(entry.position(), entry.key()));
      }
    }
    return paths;
  }

  /**
   * The format ignores unknown keys, but a misspelt or misplaced expectPatterns would pass unseen.
   */
  private void noteMisspellings(YamlNode mapping, String what, List<String> known) {
    for (YamlNode.Entry entry : mapping.asEntries(what)) {
      String hint = known.contains(entry.key()) ? null : hint(entry.key(), known);
      if (hint != null) {
        warnings.add(
            "%s: the key \"%s\" is ignored%s".formatted(entry.position(), entry.key(), hint));
      }
    }
  }

  /** Null for a key that resembles none of the format's. */
  private static @Nullable String hint(String key, List<String> known) {
    if (STEP_KEYS.contains(key)) {
      return "; it belongs in a step.";
    }
    if (CASE_KEYS.contains(key)) {
      return "; it belongs beside \"steps\".";
    }
    Matcher patterns = PATTERN_KEY.matcher(key);
    String hint = Spelling.hint(patterns.lookingAt() ? patterns.group(1) + "Patterns" : key, known);
    return hint.equals(".") ? null : hint;
  }

  private static YamlNode required(YamlNode mapping, String key, String what) {
    YamlNode value = optional(mapping, key);
    if (value == null) {
      throw new InputException(
          requireNonNullElse(mapping.get(key), mapping).position(),
          what + " needs \"" + key + "\"");
    }
    return value;
  }

  /** Zero counts as unset. */
  private static Duration timeout(YamlNode mapping, Duration otherwise) {
    BigDecimal millis = number(mapping, "timeout");
    if (millis == null || millis.signum() == 0) {
      return otherwise;
    }
    if (millis.compareTo(BigDecimal.ONE) < 0 || millis.compareTo(LONGEST_MILLIS) > 0) {
      throw new InputException(
          requireNonNull(mapping.get("timeout")).position(),
          "timeout must be from 1 to " + LONGEST_MILLIS + " milliseconds");
    }
    return Duration.ofMillis(millis.setScale(0, RoundingMode.UP).longValue());
  }

  private static @Nullable BigDecimal number(YamlNode mapping, String key) {
    YamlNode value = optional(mapping, key);
    if (value == null) {
      return null;
    }
    try {
      return new BigDecimal(value.asText(key).strip().replace("_", ""));
    } catch (NumberFormatException e) {
      throw new InputException(
          value.position(),
          "%s: \"%s\" is not a number%s"
              .formatted(key, value.asText(key), key.equals("timeout") ? " of milliseconds" : ""));
    }
  }

  private static List<String> texts(YamlNode mapping, String key) {
    return scalars(mapping, key).stream().map(YamlNode.Scalar::value).toList();
  }

  /** A list, or one value in its place. */
  private static List<YamlNode.Scalar> scalars(YamlNode mapping, String key) {
    YamlNode value = optional(mapping, key);
    if (value == null) {
      return List.of();
    }
    return (value instanceof YamlNode.Scalar ? List.of(value) : value.asList(key))
        .stream()
            .map(
                item ->
                    new YamlNode.Scalar(item.position(), item.asText("each item of " + key), false))
            .toList();
  }

  /** A blank value counts as absent. */
  private static @Nullable YamlNode optional(YamlNode mapping, String key) {
    YamlNode value = mapping.get(key);
    boolean blank =
        value instanceof YamlNode.Null
            || (value instanceof YamlNode.Scalar scalar && scalar.value().isBlank());
    return blank ? null : value;
  }
}
