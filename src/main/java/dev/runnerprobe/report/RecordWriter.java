package dev.runnerprobe.report;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes records as indented JSON, with keys in snake case. Jackson's mapper would give the same
 * text, but starting it takes much of a short command's time.
 */
final class RecordWriter {
  private final Map<Class<?>, List<Key>> keys = new HashMap<>();
  private final JsonGenerator json;

  /** An optional key is left out where its value is null. */
  private record Key(String name, Method accessor, boolean optional) {}

  private RecordWriter(JsonGenerator json) {
    this.json = json;
  }

  static String text(Record root) {
    DefaultIndenter indent = new DefaultIndenter("  ", "\n");
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withArrayEmptySeparator("");
    StringWriter text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
      json.setPrettyPrinter(
          new DefaultPrettyPrinter(separators)
              .withObjectIndenter(indent)
              .withArrayIndenter(indent));
      new RecordWriter(json).write(root);
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("a report holds only public records of plain values", e);
    }
    return text.toString();
  }

  private void write(@Nullable Object value) throws IOException, ReflectiveOperationException {
    if (value instanceof Record) {
      json.writeStartObject();
      for (Key key : keys.computeIfAbsent(value.getClass(), RecordWriter::keysOf)) {
        Object field = key.accessor.invoke(value);
        if (field != null || !key.optional) {
          json.writeFieldName(key.name);
          write(field);
        }
      }
      json.writeEndObject();
    } else if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName(String.valueOf(entry.getKey()));
        write(entry.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof List<?> list) {
      json.writeStartArray();
      for (Object item : list) {
        write(item);
      }
      json.writeEndArray();
    } else {
      json.writeObject(value);
    }
  }

  private static List<Key> keysOf(Class<?> type) {
    List<Key> keys = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      Method accessor = component.getAccessor();
      if (accessor.isAnnotationPresent(JsonIgnore.class)) {
        continue;
      }
      keys.add(
          new Key(
              snakeCase(component.getName()),
              accessor,
              accessor.isAnnotationPresent(JsonInclude.class)));
    }
    return keys;
  }

  private static String snakeCase(String name) {
    StringBuilder snake = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      snake.append(Character.isUpperCase(c) ? "_" : "").append(Character.toLowerCase(c));
    }
    return snake.toString();
  }
}
