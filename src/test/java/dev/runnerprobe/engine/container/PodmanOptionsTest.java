package dev.runnerprobe.engine.container;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodmanOptionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --gpus all | all
          --gpus=all,capabilities=utility | all
          --gpus 2 | 0 1
          --gpus count=1,driver=nvidia | 0
          --gpus "device=1,3" | 1 3
          --gpus device=GPU-3a23,capabilities=compute | GPU-3a23
          """)
  void gpusBecomeDevices(String option, String gpus) {
    String devices =
        Stream.of(gpus.split(" "))
            .map(gpu -> "--device nvidia.com/gpu=" + gpu)
            .collect(joining(" "));
    assertThat(PodmanOptions.of(List.of(("--ipc host " + option + " --init").split(" "))))
        .containsExactly(("--ipc host " + devices + " --init").split(" "));
  }
}
