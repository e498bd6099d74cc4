package dev.runnerprobe.yaml;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Position;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON as nodes. A YAML 1.1 parser refuses some valid JSON: tab indents and {@code \/}. */
final class JsonReader {
  private final String file;
  private final JsonParser parser;

  private JsonReader(String file, JsonParser parser) {
    this.file = file;
    this.parser = parser;
  }

  /** Null where the text is for the YAML parser to judge. */
  static @Nullable YamlNode readIfJson(String file, String text) {
    boolean named = file.toLowerCase(Locale.ROOT).endsWith(".json");
    String start = text.stripLeading();
    if (start.isEmpty() || !(named || start.startsWith("[") || start.startsWith("{"))) {
      return null;
    }
    JsonFactory factory =
        JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();
    try (JsonParser parser = factory.createParser(text)) {
      return new JsonReader(file, parser).document();
    } catch (JsonProcessingException e) {
      if (!named) {
        return null;
      }
      String reason = e.getOriginalMessage().replaceFirst("(?s) \\([^(]*\\[Source:.*", "");
      throw new InputException(position(file, e.getLocation()), "not valid JSON: " + reason);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private YamlNode document() throws IOException {
    if (parser.nextToken() == null) {
      return new YamlNode.Null(new Position(file, 1, 1));
    }
    YamlNode root = value(1);
    if (parser.nextToken() != null) {
      throw new InputException(here(), "there is text after the end of the document");
    }
    return root;
  }

  private YamlNode value(int depth) throws IOException {
    Position at = here();
    if (depth > Yaml.MAX_DEPTH) {
      throw Yaml.tooDeep(at);
    }
    JsonToken token = parser.currentToken();
    return switch (token) {
      case START_ARRAY -> new YamlNode.Sequence(at, items(depth));
      case START_OBJECT -> new YamlNode.Mapping(at, entries(depth));
      case VALUE_NULL -> new YamlNode.Null(at);
      default -> new YamlNode.Scalar(at, parser.getText(), token == JsonToken.VALUE_STRING);
    };
  }

  private List<YamlNode> items(int depth) throws IOException {
    List<YamlNode> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      items.add(value(depth + 1));
    }
    return List.copyOf(items);
  }

  private List<YamlNode.Entry> entries(int depth) throws IOException {
    Map<String, YamlNode.Entry> entries = new LinkedHashMap<>();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      Position at = here();
      String key = parser.currentName();
      parser.nextToken();
      Yaml.addUnique(entries, new YamlNode.Entry(at, key, value(depth + 1)));
    }
    return List.copyOf(entries.values());
  }

  private Position here() {
    return position(file, parser.currentTokenLocation());
  }

  private static Position position(String file, @Nullable JsonLocation at) {
    return at == null
        ? new Position(file, 1, 1)
        : new Position(file, at.getLineNr(), at.getColumnNr());
  }
}
