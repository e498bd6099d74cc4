package dev.runnerprobe.parse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A tool that runs in a loop shows no more GPUs than it does once. */
class RepeatedOutputTest {
  private static final String L4 = "NVIDIA L4, 550.90.07, 23034 MiB\n";
  private static final String HEADER = "name, driver_version, memory.total [MiB]\n";

  static List<Path> outputs() throws IOException {
    try (Stream<Path> own = Files.list(Path.of("src/test/resources/outputs"));
        Stream<Path> others = Files.list(Path.of("src/test/resources/vendors"))) {
      return Stream.concat(own, others).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("outputs")
  void anyOutputRepeatedIsTheSameMachine(Path file) throws IOException {
    String once = Files.readString(file);
    assertThat(MachineReader.read(once.repeat(12))).isEqualTo(MachineReader.read(once));
    assertThat(MachineReader.read(("Every 2.0s: tool\n\n" + once).repeat(3)))
        .isEqualTo(MachineReader.read(once));
  }

  @ParameterizedTest
  @CsvSource({
    "' -l 1', 12, 1,",
    "' -lms 500', 8, 1,",
    "' --loop=5', 2, 1,",
    "' -l 1', 1000, 1,",
    "'', 12, 12, 12",
    ", 12, 1,",
    ", 3, 1,",
    ", 1000, 1,",
    ", 8, 8, 8"
  })
  void csvRowsWithNoIndexAreCountedOnlyIfTheyAreOneRound(
      String flags, int rows, int listed, Integer count) {
    String command =
        flags == null
            ? ""
            : "$ nvidia-smi --query-gpu=name,driver_version,memory.total --format=csv"
                + flags
                + "\n";
    Machine machine = MachineReader.read(command + HEADER + L4.repeat(rows));
    assertThat(machine.gpus()).hasSize(listed);
    assertThat(machine.gpuCount()).isEqualTo(count);
    assertThat(machine.symptoms()).isEmpty();
    assertThat(machine.gpus().get(0).memoryTotalMib()).isEqualTo(23034);
  }

  @Test
  void aLogOfLoadKeepsEachModelAndNoValueThatChanged() {
    Machine machine =
        MachineReader.read(
            """
            name, temperature.gpu, memory.used [MiB]
            NVIDIA L4, 40, 0 MiB
            Tesla T4, 35, 9 MiB
            NVIDIA L4, 71, 900 MiB
            Tesla T4, 35, 9 MiB
            """);
    assertThat(machine.gpus()).extracting(Gpu::name).containsExactly("NVIDIA L4", "Tesla T4");
    assertThat(machine.gpus()).extracting(Gpu::memoryUsedMib).containsExactly(null, 9L);
    assertThat(machine.gpus().get(0).readings()).isEmpty();
    assertThat(machine.gpuCount()).isNull();
  }

  @Test
  void theFieldCountOrANumberInFrontTellsTheRounds() {
    assertThat(MachineReader.read("count, name\n" + "3, NVIDIA L4\n".repeat(12)).gpuCount())
        .isEqualTo(3);
    assertThat(MachineReader.read(("0, " + L4 + "1, " + L4 + "2, " + L4).repeat(4)).gpus())
        .hasSize(3);
    assertThat(MachineReader.read(L4.repeat(12)).gpus()).hasSize(1);
  }

  @Test
  void anotherToolsRoundsWithoutTheirHeadingsAreCountedOnce() {
    String agent = "Agent 2\n*******\n  Name: gfx1100\n  Uuid: GPU-XX\n  Device Type: GPU\n";
    assertThat(MachineReader.read(agent.repeat(3)).gpus()).hasSize(1);
    String screen = "Every 2.0s: rocminfo | grep Name\n  Name: gfx1100\n  Marketing Name: Radeon\n";
    assertThat(MachineReader.read(screen.repeat(3)).gpus()).hasSize(1);
    String rows = "card0,gfx1100\ncard1,gfx1100\n";
    assertThat(MachineReader.read("device,GFX Version\n" + rows.repeat(3)).gpus()).hasSize(2);
  }
}
