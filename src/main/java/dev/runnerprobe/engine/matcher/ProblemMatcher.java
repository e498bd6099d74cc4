package dev.runnerprobe.engine.matcher;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.re2j.PatternSyntaxException;
import dev.runnerprobe.text.CountedText;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.JsRegex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One owner's patterns, which match one line or several in a row. */
final class ProblemMatcher {
  private static final List<String> FIELDS =
      List.of("file", "line", "column", "severity", "message", "fromPath");

  /** What a pattern may read of one line: well under the second that GitHub's runner allows. */
  private static final long READS = 20_000_000;

  private final List<LinePattern> patterns = new ArrayList<>();
  private final Map<String, String> defaults;

  /** For each pattern but the last, the fields so far, if the line before matched up to it. */
  private final Map<Integer, Map<String, String>> begun = new HashMap<>();

  private record LinePattern(Pattern regex, Map<String, Integer> groups, boolean loop) {}

  /** Throws {@link InputException} for one that GitHub's runner refuses. */
  ProblemMatcher(JsonNode config) {
    defaults =
        Map.of(
            "severity",
            config.path("severity").asText(""),
            "fromPath",
            config.path("fromPath").asText(""));
    for (JsonNode pattern : config.path("pattern")) {
      Map<String, Integer> groups = new HashMap<>();
      FIELDS.stream()
          .filter(pattern::hasNonNull)
          .forEach(field -> groups.put(field, pattern.path(field).asInt()));
      String regex = pattern.path("regexp").asText("");
      try {
        patterns.add(
            new LinePattern(
                Pattern.compile(JsRegex.toJava(regex)), groups, pattern.path("loop").asBoolean()));
      } catch (PatternSyntaxException e) {
        throw new InputException(
            "\"" + regex + "\" is not a regular expression: " + e.getDescription(), e);
      }
    }
    if (patterns.stream().noneMatch(pattern -> pattern.groups.containsKey("message"))) {
      throw new InputException("a matcher needs a \"pattern\" with a \"message\"");
    }
  }

  /**
   * The fields of the problem that this line completes, or null. Throws {@link
   * CountedText.TooManyReads} where a pattern takes too long.
   */
  @Nullable Map<String, String> match(String line) {
    int last = patterns.size() - 1;
    for (int i = last; i >= 0; i--) {
      Map<String, String> before = i == 0 ? Map.of() : begun.get(i - 1);
      Map<String, String> fields = before == null ? null : fields(patterns.get(i), line, before);
      if (fields != null && i == last) {
        reset();
        if (i > 0 && patterns.get(i).loop) {
          begun.put(i - 1, before);
        }
        defaults.forEach(
            (field, value) ->
                fields.merge(field, value, (own, usual) -> own.isEmpty() ? usual : own));
        return fields;
      }
      if (fields != null) {
        begun.put(i, fields);
      } else if (before != null) {
        begun.remove(i == last ? i - 1 : i);
      }
    }
    return null;
  }

  private static @Nullable Map<String, String> fields(
      LinePattern pattern, String line, Map<String, String> before) {
    Matcher match = pattern.regex.matcher(new CountedText(line, READS));
    if (!match.find()) {
      return null;
    }
    Map<String, String> fields = new HashMap<>(before);
    pattern.groups.forEach(
        (field, group) -> {
          if (group >= 0 && group <= match.groupCount()) {
            fields.putIfAbsent(field, requireNonNullElse(match.group(group), ""));
          }
        });
    return fields;
  }

  void reset() {
    begun.clear();
  }
}
