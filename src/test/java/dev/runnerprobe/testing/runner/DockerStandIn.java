package dev.runnerprobe.testing.runner;

import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.text.Decoding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A {@code docker} for the real runner, which starts containers with bubblewrap. */
public final class DockerStandIn {
  private DockerStandIn() {}

  /**
   * An image built from a Dockerfile holds the built jar and this machine's Java. A pulled one, for
   * a job container, has only the programs in the folder {@code imageTools} on its PATH.
   */
  public static void install(RealRunner runner, Path imageTools) throws IOException {
    Path state = runner.tools().resolveSibling("docker");
    Programs.lend(state.resolve("bin"), "bwrap", "cp", "jq");
    Files.createDirectories(imageTools);
    FakeMachine.tool(
        runner.tools(),
        "docker",
        """
        #!/bin/bash
        # Not sh: dash drops variables such as INPUT_FAIL-ON.
        exec '%s' '%s' '%s' '%s' '%s' '%s' "$@"
        """
            .formatted(
                Programs.require("bash"),
                Files.writeString(
                    state.resolve("docker.sh"),
                    Decoding.resource(DockerStandIn.class, "docker.sh")),
                state,
                Path.of("target/runnerprobe.jar").toAbsolutePath(),
                System.getProperty("java.home"),
                imageTools));
  }
}
