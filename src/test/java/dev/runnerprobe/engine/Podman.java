package dev.runnerprobe.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.text.Decoding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A {@code podman} that has the real one make, describe and remove each container that it is asked
 * to create. Every call is then answered by the stand-in for docker.
 */
final class Podman {
  private final Path folder;

  /** Puts it in {@code tools}. The real one keeps all its files in {@code folder}. */
  Podman(Path tools, Path folder, Path standIn) throws IOException {
    this.folder = Files.createDirectories(folder);
    FakeMachine.tool(
        tools,
        "podman",
        "#!/bin/bash\nPATH='%s' exec '%s' '%s' '%s' '%s' \"$@\"\n"
            .formatted(
                System.getenv("PATH"),
                Programs.require("bash"),
                Files.writeString(
                    folder.resolve("podman.sh"), Decoding.resource(Podman.class, "podman.sh")),
                Programs.require("podman"),
                standIn));
  }

  /** What {@code podman inspect} said of each container. */
  List<JsonNode> created() throws IOException {
    try (MappingIterator<JsonNode> all =
        new ObjectMapper()
            .readerFor(JsonNode.class)
            .readValues(folder.resolve("created").toFile())) {
      return all.readAll();
    }
  }
}
