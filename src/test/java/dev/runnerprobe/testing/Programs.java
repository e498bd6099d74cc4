package dev.runnerprobe.testing;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Outside programs that tests run. */
public final class Programs {
  private Programs() {}

  /** Finds a program on PATH, or skips the test. */
  public static Path require(String name) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(folder -> Path.of(folder, name).toAbsolutePath())
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .orElseGet(() -> abort("needs " + name + " on PATH"));
  }
}
