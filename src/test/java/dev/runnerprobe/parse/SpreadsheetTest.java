package dev.runnerprobe.parse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Symptom.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpreadsheetTest {
  private static final String CLEAN =
      """
      index, driver_version, memory.total [MiB], compute_cap, name
      0, 576.80, 24564 MiB, 8.9, NVIDIA GeForce RTX 4090
      1, 576.80, 32607 MiB, 12.0, NVIDIA GeForce RTX 5090
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        "index"," driver_version"," memory.total [MiB]"," compute_cap"," name"
        "0"," 576.80"," 24564 MiB"," 8.9"," NVIDIA GeForce RTX 4090"
        "1"," 576.80"," 32607 MiB"," 12.0"," NVIDIA GeForce RTX 5090"
        """,
        """
        sep=;
        index;driver_version;memory.total [MiB];compute_cap;name;
        0;576,8;24.564;8,9;NVIDIA GeForce RTX 4090;
        ;;;;;
        1;576,8;32.607;12;NVIDIA GeForce RTX 5090;
        """,
        """
        Index\tDriver Version\tMemory Total (MiB)\tCompute Cap\tName
        0\t576.80\t24564 MiB\t8.9\tNVIDIA GeForce RTX 4090
        1\t576.80\t32607 MiB\t12.0\tNVIDIA GeForce RTX 5090""",
        """
        Our GPUs,,,,,,
        ,index, driver_version, memory.total [MiB],Notes on it, compute_cap, name
        7,0,576.8,"24,564","left, ""new"" fan
        since May",8.9, NVIDIA GeForce RTX 4090
        8,1,576.8,"32,607",,12, NVIDIA GeForce RTX 5090
        """,
        """
        index, driver_version, memory.total [MiB], compute_cap, name,Owner
        0, 576.80, 24564 MiB, 8.9, NVIDIA GeForce RTX 4090,Ana
        1, 576.80, 32607 MiB, 12.0, NVIDIA GeForce RTX 5090,
        """
      })
  void csvThatASpreadsheetSavedIsReadAsTheCleanFile(String saved) {
    assertThat(MachineReader.read(CLEAN).gpuCount()).isEqualTo(2);
    assertThat(MachineReader.read(saved)).isEqualTo(MachineReader.read(CLEAN));
  }

  @Test
  void soIsThatOfRocmSmi() {
    String clean = "device,Card series,GFX Version\ncard0,Radeon RX 7900 XT,gfx1100\n";
    assertThat(MachineReader.read(clean).gpuCount()).isEqualTo(1);
    assertThat(
            MachineReader.read(
                "GFX Version, device, Card series\ngfx1100, card0, Radeon RX 7900 XT\n"))
        .isEqualTo(MachineReader.read(clean));
    assertThat(MachineReader.read(clean.replace(',', ';'))).isEqualTo(MachineReader.read(clean));
    assertThat(MachineReader.read(clean.replaceAll("[^,\n]+", "\"$0\"")))
        .isEqualTo(MachineReader.read(clean));
  }

  @Test
  void aColumnOfHostNamesTellsMachinesApart() {
    assertThat(Outputs.symptoms("Host;name;memory.total\na;NVIDIA L4;23034\nb;NVIDIA L4;23034\n"))
        .containsExactly(Kind.SEVERAL_MACHINES);
  }

  @Test
  void aRowThatCannotBeReadLeavesTheCountUnknown() {
    assertThat(
            MachineReader.read("index;name;compute_cap\n0;NVIDIA L4;8,9\n1;NVIDIA L4\n").gpuCount())
        .isNull();
  }

  @Test
  void memoryInAnotherUnitIsUnknown() {
    Machine machine = MachineReader.read("index,name,memory.total [GiB]\n0,NVIDIA L4,22\n");
    assertThat(machine.gpus().get(0).memoryTotalMib()).isNull();
  }

  @Test
  void rocmSmisBytesMayHaveThousandsSeparators() {
    Machine machine =
        MachineReader.read("device,VRAM Total Memory (B)\ncard0,\"17,179,869,184\"\n");
    assertThat(machine.gpus().get(0).memoryTotalMib()).isEqualTo(16384);
  }
}
