package dev.runnerprobe.testing;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Outside programs that tests run. */
public final class Programs {
  /** For {@code MAVEN_OPTS}. With these, building the jar takes a third of the processor's time. */
  public static final String QUICK_JAVA = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private Programs() {}

  /** Finds a program on PATH, or skips the test. */
  public static Path require(String name) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(folder -> Path.of(folder, name).toAbsolutePath())
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .orElseGet(() -> abort("needs " + name + " on PATH"));
  }

  /** Puts these programs in a folder, for a PATH that has nothing else of this machine. */
  public static void lend(Path folder, String... names) throws IOException {
    for (String name : names) {
      FakeMachine.tool(folder, name, "#!/bin/sh\nexec '" + require(name) + "' \"$@\"\n");
    }
  }

  /** As {@link #lend}, but not through sh: dash drops variables such as INPUT_FAIL-ON. */
  public static void lendWithAllVariables(Path folder, String... names) throws IOException {
    for (String name : names) {
      FakeMachine.tool(folder, name, "#!/bin/bash\nexec '" + require(name) + "' \"$@\"\n");
    }
  }

  /** The command that runs the built jar with these words as its arguments. */
  public static List<String> jar(String words) {
    return Stream.concat(
            Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                // Maven makes it. Java does without one that is missing or stale.
                "-XX:SharedArchiveFile=" + Path.of("target/tests.jsa").toAbsolutePath(),
                "-Xlog:cds*=off",
                "-jar",
                Path.of("target/runnerprobe.jar").toAbsolutePath().toString()),
            Stream.of(words.split(" ")))
        .toList();
  }

  /** A port on loopback for a server to take. */
  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
