package dev.runnerprobe.github;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/** A registered self-hosted runner. */
public record Runner(String name, boolean online, boolean busy, List<String> labels) {
  static Runner of(JsonNode runner) {
    List<String> labels = new ArrayList<>();
    runner.path("labels").forEach(label -> labels.add(label.path("name").asText("")));
    return new Runner(
        runner.path("name").asText(""),
        !runner.path("status").asText("").equals("offline"),
        runner.path("busy").asBoolean(),
        labels);
  }

  public boolean hasAll(List<String> wanted) {
    return wanted.stream().allMatch(label -> labels.stream().anyMatch(label::equalsIgnoreCase));
  }
}
