package dev.runnerprobe.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Holds a generated file to its source. {@code mvn test -Dregenerate} rewrites it instead. */
public final class Golden {
  private Golden() {}

  public static void check(Path file, String generated) throws IOException {
    if (System.getProperty("regenerate") != null) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, generated);
    }
    assertThat(file)
        .as("%s is stale; renew it with: mvn test -Dregenerate", file)
        .content(UTF_8)
        .isEqualTo(generated);
  }
}
