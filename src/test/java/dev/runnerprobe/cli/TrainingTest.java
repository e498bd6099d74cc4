package dev.runnerprobe.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrainingTest {
  @Test
  void everyCommandRunsToAnAnswer(@TempDir Path folder) throws IOException {
    assertThat(Training.run(folder)).isNotEmpty().containsOnly(0);
  }
}
