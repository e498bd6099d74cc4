package dev.runnerprobe.testing.runner;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.runnerprobe.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Encodes YAML and contexts for the runner, as GitHub's service does. Expressions are passed on as
 * text, so that the runner evaluates them and none of our own code does.
 */
final class TemplateTokens {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  private static final Pattern EXPRESSION =
      Pattern.compile("\\$\\{\\{((?:'[^']*+'|[^'}]++|}(?!}))*+)}}");
  private static final Pattern STATUS_FUNCTION =
      Pattern.compile("(?i)\\b(?:always|cancelled|failure|success)\\s*\\(");

  private static final int SEQUENCE = 1;
  private static final int MAPPING = 2;
  private static final int BASIC_EXPRESSION = 3;

  private TemplateTokens() {}

  static JsonNode of(YamlNode node) {
    if (node instanceof YamlNode.Mapping mapping) {
      ObjectNode token = JSON.objectNode().put("type", MAPPING);
      ArrayNode pairs = token.putArray("map");
      for (YamlNode.Entry entry : mapping.entries()) {
        ObjectNode pair = pairs.addObject();
        pair.set("key", text(entry.key()));
        pair.set("value", of(entry.value()));
      }
      return token;
    }
    if (node instanceof YamlNode.Sequence sequence) {
      ObjectNode token = JSON.objectNode().put("type", SEQUENCE);
      token.putArray("seq").addAll(sequence.items().stream().map(TemplateTokens::of).toList());
      return token;
    }
    return node instanceof YamlNode.Scalar scalar ? scalar(scalar) : JSON.textNode("");
  }

  /** A step's {@code if}, which implies {@code success()} unless it calls a status function. */
  static String condition(String written) {
    JsonNode token = text(written.strip());
    String expression = token.isTextual() ? token.asText() : token.get("expr").asText();
    return STATUS_FUNCTION.matcher(expression.replaceAll("'[^']*'", "")).find()
        ? expression
        : "success() && (" + expression + ")";
  }

  static JsonNode context(JsonNode value) {
    if (value.isObject()) {
      ObjectNode data = JSON.objectNode().put("t", MAPPING);
      ArrayNode pairs = data.putArray("d");
      value.forEachEntry((key, each) -> pairs.addObject().put("k", key).set("v", context(each)));
      return data;
    }
    if (value.isArray()) {
      ObjectNode data = JSON.objectNode().put("t", SEQUENCE);
      data.putArray("a").addAll(value.valueStream().map(TemplateTokens::context).toList());
      return data;
    }
    return value;
  }

  private static JsonNode scalar(YamlNode.Scalar scalar) {
    String value = scalar.value();
    if (!scalar.quoted() && value.matches("true|True|TRUE|false|False|FALSE")) {
      return JSON.booleanNode(Boolean.parseBoolean(value));
    }
    if (!scalar.quoted() && value.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?")) {
      return JSON.numberNode(Double.parseDouble(value));
    }
    return text(value);
  }

  /** Text that mixes literals and expressions becomes one call of {@code format}. */
  private static JsonNode text(String value) {
    Matcher found = EXPRESSION.matcher(value);
    StringBuilder format = new StringBuilder();
    List<String> arguments = new ArrayList<>();
    int end = 0;
    while (found.find()) {
      format.append(escape(value.substring(end, found.start())));
      format.append('{').append(arguments.size()).append('}');
      arguments.add(found.group(1).strip());
      end = found.end();
    }
    if (arguments.isEmpty()) {
      return JSON.textNode(value);
    }
    format.append(escape(value.substring(end)));
    String expression =
        format.toString().equals("{0}")
            ? arguments.get(0)
            : "format('" + format + "', " + String.join(", ", arguments) + ")";
    return JSON.objectNode().put("type", BASIC_EXPRESSION).put("expr", expression);
  }

  private static String escape(String literal) {
    return literal.replace("'", "''").replace("{", "{{").replace("}", "}}");
  }
}
