package dev.runnerprobe.report;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.regex.Pattern;

/** Reports as JSON. */
public final class ReportJson {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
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
}
