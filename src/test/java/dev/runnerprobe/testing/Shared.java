package dev.runnerprobe.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Other people's files, which are beside the checkout and are never copied into it. */
public final class Shared {
  private Shared() {}

  /** Skips the test where there is no ../shared, and fails it where that lacks the file. */
  public static Path file(String relative) {
    Path folder = Path.of("../shared").toAbsolutePath().normalize();
    // .ci/run knows this skip by its words.
    assumeTrue(Files.isDirectory(folder), "needs ../shared");
    Path file = folder.resolve(relative);
    assertThat(file).exists();
    return file;
  }
}
