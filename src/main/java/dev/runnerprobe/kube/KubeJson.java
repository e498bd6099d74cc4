package dev.runnerprobe.kube;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.runnerprobe.text.Json;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** The cluster's objects stay trees, so that a field which no model knows is kept. */
final class KubeJson {

  private static final int BRIEF = 500;

  private KubeJson() {}

  static ObjectNode object() {
    return Json.MAPPER.createObjectNode();
  }

  static JsonNode of(Object mapsAndLists) {
    return Json.MAPPER.valueToTree(mapsAndLists);
  }

  /** The missing node for text that is not JSON. */
  static JsonNode parse(String text) {
    try {
      return Json.MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      return MissingNode.getInstance();
    }
  }

  static String yaml(JsonNode tree) {
    DumperOptions style = new DumperOptions();
    style.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    style.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    style.setSplitLines(false);
    return new Yaml(style).dump(Json.MAPPER.convertValue(tree, Object.class));
  }

  static String name(JsonNode object) {
    return object.at("/metadata/name").asText();
  }

  /** The object's condition of this type, or the missing node. */
  static JsonNode condition(JsonNode object, String type) {
    return object
        .at("/status/conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asText().equals(type))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  static boolean isTrue(JsonNode condition) {
    return condition.path("status").asText().equals("True");
  }

  /** A status's reason and message, as evidence. */
  static @Nullable String said(JsonNode status) {
    return brief(
        Stream.of("reason", "message")
            .map(key -> status.path(key).asText(""))
            .filter(text -> !text.isEmpty())
            .collect(joining(": ")));
  }

  /** One short line; null for blank text. */
  static @Nullable String brief(String text) {
    String line = text.strip().replaceAll("\\s+", " ");
    return line.isEmpty() ? null : line.length() > BRIEF ? line.substring(0, BRIEF) + "…" : line;
  }
}
