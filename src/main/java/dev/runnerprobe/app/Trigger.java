package dev.runnerprobe.app;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.runnerprobe.text.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The event that started a workflow.
 *
 * @param number the issue or pull request that it is about
 * @param fork whether it runs a fork's pull request, to which GitHub gives a read-only token
 */
record Trigger(@Nullable Integer number, boolean fork) {

  /** Throws {@link InputException} if the event's file cannot be read. */
  static Trigger of(Surroundings surroundings) {
    String file = surroundings.variable("GITHUB_EVENT_PATH");
    if (file == null) {
      return new Trigger(null, false);
    }
    JsonNode event;
    try (InputStream in = Files.newInputStream(surroundings.workingFolder().resolve(file))) {
      event = new ObjectMapper().readTree(in);
    } catch (IOException e) {
      throw InputException.cannot("read the event in", file, e);
    }
    Integer number =
        Stream.of("/issue/number", "/pull_request/number")
            .map(event::at)
            .filter(JsonNode::isInt)
            .map(JsonNode::intValue)
            .findFirst()
            .orElse(null);
    JsonNode pull = event.path("pull_request");
    boolean fork =
        !pull.at("/head/repo/full_name").equals(pull.at("/base/repo/full_name"))
            && !"pull_request_target".equals(surroundings.variable("GITHUB_EVENT_NAME"));
    return new Trigger(number, fork);
  }
}
