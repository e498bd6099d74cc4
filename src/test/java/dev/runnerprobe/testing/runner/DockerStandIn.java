package dev.runnerprobe.testing.runner;

import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.text.Decoding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A {@code docker} that records its calls, and starts containers with bubblewrap. A service is
 * healthy where its {@code --health-cmd} exits with 0, unhealthy with 1, and else still starting.
 */
public final class DockerStandIn {
  private final Path state;

  /**
   * @param input the password, for a login
   */
  public record Call(List<String> arguments, String input) {}

  private DockerStandIn(Path state) {
    this.state = state;
  }

  /**
   * Puts it in the folder {@code tools}. An image that is built with our jar holds this machine's
   * Java. Any other has only the programs in the folder {@code imageTools} on its PATH.
   */
  public static DockerStandIn install(Path tools, Path imageTools) throws IOException {
    Path state = tools.resolveSibling("docker");
    for (String folder : List.of("containers", "images", "networks")) {
      Files.createDirectories(state.resolve(folder));
    }
    Programs.lend(state.resolve("bin"), "bwrap", "cp", "jq", "mkdir", "rm");
    Files.writeString(state.resolve("calls"), "");
    Files.createDirectories(imageTools);
    FakeMachine.tool(
        tools,
        "docker",
        """
        #!/bin/bash
        # Not sh: dash drops variables such as INPUT_FAIL-ON.
        exec '%s' '%s' '%s' '%s' '%s' '%s' '%s' "$@"
        """
            .formatted(
                Programs.require("bash"),
                Files.writeString(
                    state.resolve("docker.sh"),
                    Decoding.resource(DockerStandIn.class, "docker.sh")),
                state,
                Path.of("target/runnerprobe.jar").toAbsolutePath(),
                System.getProperty("java.home"),
                imageTools,
                Programs.require("node").toRealPath().getParent().getParent()));
    return new DockerStandIn(state);
  }

  public List<Call> calls() throws IOException {
    try (MappingIterator<Call> calls =
        new ObjectMapper().readerFor(Call.class).readValues(state.resolve("calls").toFile())) {
      return calls.readAll();
    }
  }

  /** The containers and networks that have not been removed. */
  public List<String> leftOver() throws IOException {
    List<String> names = new ArrayList<>();
    for (String kind : List.of("containers", "networks")) {
      try (Stream<Path> files = Files.list(state.resolve(kind))) {
        files.forEach(file -> names.add(state.relativize(file).toString()));
      }
    }
    return names;
  }
}
