package dev.runnerprobe.testing.forge;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The jobs that a workflow of ours makes of its inputs, with its table of targets applied. */
final class FakeMatrix {
  private static final Pattern TABLE = Pattern.compile("(?s)fromJSON\\('(\\{.*?)'\\)\\[");
  private static final int MOST_JOBS = 256;

  private FakeMatrix() {}

  static List<FakeRun.Ask> asks(String workflow, Map<String, String> inputs) {
    Matcher written = TABLE.matcher(workflow);
    JsonNode table = parse(written.find() ? written.group(1) : "{}");
    List<List<String>> legs =
        inputs.containsKey("targets")
            ? parse(inputs.get("targets")).valueStream().map(FakeMatrix::texts).toList()
            : List.of(List.of(inputs.get("runner")));
    assertThat(legs).hasSizeLessThanOrEqualTo(MOST_JOBS);
    List<FakeRun.Ask> asks = new ArrayList<>();
    for (List<String> leg : legs) {
      String key = String.join(",", leg);
      JsonNode on = table.path(key).path("on");
      List<String> labels =
          on.isMissingNode() ? leg : texts(on.isObject() ? on.path("labels") : on);
      asks.add(
          new FakeRun.Ask(
              labels,
              on.path("group").textValue(),
              workflow.contains("RUNNERPROBE_LABEL") ? key : null));
    }
    return asks;
  }

  private static List<String> texts(JsonNode node) {
    return node.isTextual()
        ? List.of(node.asText())
        : node.valueStream().map(JsonNode::asText).toList();
  }

  private static JsonNode parse(String json) {
    try {
      return Bodies.JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
