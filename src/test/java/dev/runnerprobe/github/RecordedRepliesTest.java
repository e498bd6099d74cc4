package dev.runnerprobe.github;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import dev.runnerprobe.testing.Shared;
import dev.runnerprobe.testing.forge.FakeForge.Kind;
import dev.runnerprobe.testing.forge.ForgeFixture;
import dev.runnerprobe.testing.forge.Replies;
import dev.runnerprobe.transport.Capture;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Replies that others recorded from github.com, in place of the fake's own. */
@Tag("slow")
class RecordedRepliesTest extends ForgeFixture {
  @BeforeEach
  void startGithub() {
    start(Kind.GITHUB);
  }

  private static String recorded(String name) throws IOException {
    return Files.readString(Shared.file("github-replies/" + name));
  }

  @Test
  void aRecordedRunsJobsOnOneRunnerAreReadTogether() throws Exception {
    server.answer("GET .*/jobs", 1, Replies.text(200, recorded("jobs-list-2021.json")));
    server.answer("GET /storage/.*", 2, Replies.text(200, recorded("job-log-2021.txt")));
    workflow = PLAIN;
    actions.runner("hosted", "ubuntu-latest");
    Capture capture = probe("ubuntu-latest");
    assertThat(capture.origin().runnerName()).isEqualTo("my runner");
    assertThat(text(capture))
        .isEqualTo(recorded("job-log-2021.txt") + "\n" + recorded("job-log-2021.txt"));
  }

  @ParameterizedTest
  @CsvSource({
    "primary-403, 61",
    "secondary-403-header, 60",
    "secondary-403-body-only, 60",
    "secondary-429, 8"
  })
  void aRecordedRateLimitIsWaitedOutByTheServersClock(String name, int wait) throws Exception {
    JsonNode file = new ObjectMapper().readTree(recorded("reply-" + name + ".json"));
    ResponseDefinitionBuilder reply =
        Replies.text(file.get("status").asInt(), file.get("body").toString());
    file.get("headers")
        .properties()
        .forEach(header -> reply.withHeader(header.getKey(), header.getValue().asText()));
    server.answer("GET ~", 1, reply);
    runners("h100").describe();
    assertThat(time.elapsed()).isEqualTo(seconds(wait));
  }
}
