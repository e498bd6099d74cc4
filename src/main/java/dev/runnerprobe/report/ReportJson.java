package dev.runnerprobe.report;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.InputException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Reports as JSON. */
public final class ReportJson {
  private static final int LIMIT_MIB = 64;

  static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  /** What JSON allows in a string, but a terminal or an Actions runner would act on. */
  private static final Pattern ACTIVE =
      Pattern.compile("[\\u007f-\\u009f\\u2028-\\u202e\\u2066-\\u2069]|#(?=#\\[)");

  private ReportJson() {}

  public static String write(Report report) {
    DefaultIndenter indent = new DefaultIndenter("  ", "\n");
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withArrayEmptySeparator("");
    try {
      String json =
          MAPPER
              .writer(
                  new DefaultPrettyPrinter(separators)
                      .withObjectIndenter(indent)
                      .withArrayIndenter(indent))
              .writeValueAsString(report);
      return ACTIVE
              .matcher(json)
              .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)))
          + "\n";
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("a report holds only text, numbers and lists", e);
    }
  }

  /** Reads a saved report of any release, or throws {@link InputException}. */
  public static Report read(Path file, String name) {
    String lead = name + " is not a report, as --save writes one: ";
    try {
      JsonNode tree = MAPPER.readTree(Decoding.read(file, name, LIMIT_MIB));
      if (!tree.path("nodes").isArray()) {
        throw new InputException(lead + "it has no list of nodes");
      }
      for (JsonNode node : tree.path("nodes")) {
        require(lead, node, "target", "status");
        node.path("findings").forEach(finding -> require(lead, finding, "id", "severity"));
        node.at("/facts/gpus").forEach(gpu -> require(lead, gpu));
      }
      return MAPPER.treeToValue(tree, Report.class);
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      String line = at == null || at.getLineNr() < 1 ? "" : "line " + at.getLineNr() + ": ";
      throw new InputException(
          lead + line + e.getOriginalMessage().replaceFirst("(?s) \\(.*", ""), e);
    }
  }

  private static void require(String lead, JsonNode entry, String... keys) {
    if (!entry.isObject()) {
      throw new InputException(lead + entry + " stands where an object belongs");
    }
    for (String key : keys) {
      if (!entry.path(key).isTextual()) {
        throw new InputException(lead + "an entry has no \"" + key + "\"");
      }
    }
  }
}
