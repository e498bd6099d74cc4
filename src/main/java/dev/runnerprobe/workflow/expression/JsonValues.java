package dev.runnerprobe.workflow.expression;

import static dev.runnerprobe.workflow.expression.Value.Null.NULL;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Values from and to JSON, as {@code fromJSON} and {@code toJSON} have it. */
public final class JsonValues {
  /** GitHub's reader is this lenient, and real workflows rely on it. */
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(
              JsonReadFeature.ALLOW_SINGLE_QUOTES,
              JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
              JsonReadFeature.ALLOW_TRAILING_COMMA,
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .build();

  private JsonValues() {}

  public static Value parse(String json) {
    try (JsonParser parser = FACTORY.createParser(json)) {
      if (parser.nextToken() == null) {
        throw new ExpressionException("fromJSON() was given empty text");
      }
      return value(parser);
    } catch (IOException e) {
      // A part of a secret would not be masked, so the text is shown whole or not at all.
      throw new ExpressionException(
          "fromJSON() was given text that is not JSON: "
              + (json.length() <= 300 ? json : json.length() + " characters"),
          e instanceof JsonProcessingException fault && fault.getLocation() != null
              ? (int) Math.max(0, fault.getLocation().getCharOffset())
              : 0);
    }
  }

  private static Value value(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_ARRAY -> {
        List<Value> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(value(parser));
        }
        yield new Value.Array(items, false);
      }
      case START_OBJECT -> {
        Map<String, Value> entries = new LinkedHashMap<>();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
          parser.nextToken();
          entries.put(key, value(parser));
        }
        yield new Value.Obj(entries, false);
      }
      case VALUE_STRING -> Value.of(parser.getText());
      case VALUE_TRUE, VALUE_FALSE -> Value.of(parser.getBooleanValue());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
          new Value.Num(Double.parseDouble(parser.getText()));
      default -> NULL;
    };
  }

  static String write(Value value) {
    if (value instanceof Value.Array array) {
      return block("[", array.items().stream().map(JsonValues::write), "]");
    }
    if (value instanceof Value.Obj object) {
      return block(
          "{",
          object.entries().entrySet().stream()
              .map(entry -> quoted(entry.getKey()) + ": " + write(entry.getValue())),
          "}");
    }
    return value instanceof Value.Str text
        ? quoted(text.value())
        : value instanceof Value.Null ? "null" : Coercion.text(value);
  }

  private static String block(String open, Stream<String> items, String close) {
    String inner = items.collect(joining(",\n"));
    return open + (inner.isEmpty() ? "" : "\n  " + inner.replace("\n", "\n  ") + "\n") + close;
  }

  private static String quoted(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
