package dev.runnerprobe.app.action;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Json;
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
 * @param head after another workflow's run for a pull request, what that run tested
 */
record Trigger(@Nullable Integer number, boolean fork, @Nullable Head head) {

  /** The event lists no pull request for a fork, and may list other people's, so this finds it. */
  record Head(String owner, String branch, String commit) {}

  /** Throws {@link InputException} if the event's file cannot be read. */
  static Trigger of(CommandContext context) {
    String file = context.variable("GITHUB_EVENT_PATH");
    if (file == null) {
      return new Trigger(null, false, null);
    }
    JsonNode event;
    try (InputStream in = Files.newInputStream(context.workingFolder().resolve(file))) {
      event = Json.MAPPER.readTree(in);
    } catch (IOException e) {
      throw InputException.cannot("read the event in", file, e);
    }
    Integer number =
        Stream.concat(
                Stream.of("/issue/number", "/pull_request/number").map(event::at),
                listedPulls(event))
            .filter(JsonNode::isInt)
            .map(JsonNode::intValue)
            .findFirst()
            .orElse(null);
    JsonNode pull = event.path("pull_request");
    boolean fork =
        !pull.at("/head/repo/full_name").equals(pull.at("/base/repo/full_name"))
            && !"pull_request_target".equals(context.variable("GITHUB_EVENT_NAME"));
    JsonNode run = event.path("workflow_run");
    Head head =
        run.path("event").asText("").startsWith("pull_request")
            ? new Head(
                run.at("/head_repository/owner/login").asText(""),
                run.path("head_branch").asText(""),
                run.path("head_sha").asText(""))
            : null;
    return new Trigger(number, fork, head);
  }

  /**
   * The numbers of this repository's pull requests that are still at the commit of another
   * workflow's run.
   */
  private static Stream<JsonNode> listedPulls(JsonNode event) {
    JsonNode run = event.path("workflow_run");
    return run.path("pull_requests")
        .valueStream()
        .filter(pull -> run.path("event").asText("").startsWith("pull_request"))
        .filter(pull -> pull.at("/base/repo/id").equals(event.at("/repository/id")))
        .filter(pull -> pull.at("/head/sha").equals(run.path("head_sha")))
        .map(pull -> pull.path("number"));
  }
}
