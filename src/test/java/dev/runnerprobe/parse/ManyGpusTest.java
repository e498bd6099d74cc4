package dev.runnerprobe.parse;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.facts.Symptom.Kind;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManyGpusTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      index, name, pci.bus_id; %1$d, NVIDIA L4, %1$08X:17:00.0;
      ; GPU %1$d: NVIDIA L4 (UUID: GPU-0a1b2c3d-0000-4000-8000-%1$012d);
      device,GFX Version; card%1$d,gfx942;
      | NVIDIA-SMI 570.86.15 Driver Version: 570.86.15 |; | %1$d NVIDIA L4 On | %1$08X:17:00.0 Off | 0 |~+---+; | Processes: |
      runnerprobe-transcript 1~== section nvidia-query index,name; | %1$d, NVIDIA L4; == status 0~runnerprobe-end
      """)
  void theLimitOf256GpusIsReadAndMoreAreSaid(String head, String row, String foot) {
    Machine full = read(head, row, foot, 256);
    assertThat(full.gpuCount()).isEqualTo(256);
    assertThat(full.symptoms()).isEmpty();

    Machine over = read(head, row, foot, 300);
    assertThat(over.gpus()).hasSize(256);
    assertThat(over.gpuCount()).isNull();
    assertThat(over.symptoms()).extracting(Symptom::kind).containsExactly(Kind.TOO_MANY_GPUS);
    assertThat(over.symptoms().get(0).evidence()).contains("256");
  }

  private static Machine read(String head, String row, String foot, int gpus) {
    String text =
        IntStream.range(0, gpus)
            .mapToObj(row::formatted)
            .collect(
                joining(
                    "~", head == null ? "" : head + "~", foot == null ? "~" : "~" + foot + "~"));
    return MachineReader.read(text.replace('~', '\n'));
  }
}
