package dev.runnerprobe.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.facts.Symptom.Kind;
import dev.runnerprobe.text.Version;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeveralOutputsTest {
  private static final String TABLE = Outputs.text("table-570.txt");

  @Test
  void outputsOfAnyTwoMachinesAreNeverMerged() {
    for (String first : Outputs.NAMES) {
      for (String second : Outputs.NAMES) {
        if (!Outputs.machine(first)
            .gpus()
            .get(0)
            .title()
            .equals(Outputs.machine(second).gpus().get(0).title())) {
          Machine machine = MachineReader.read(Outputs.text(first) + Outputs.text(second));
          assertThat(machine.symptoms())
              .as(first + " and " + second)
              .extracting(Symptom::kind)
              .containsExactly(Kind.SEVERAL_MACHINES);
          assertThat(machine.gpus()).isNull();
          assertThat(machine.driver()).isNull();
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "570.133.20, 570.148.08, drivers 570.133.20 and 570.148.08",
    "00000000:65, 00000000:CA, at 00000000:CA:00.0",
    "81920MiB, 40960MiB, with 40960 MiB"
  })
  void oneDifferenceTellsTwoMachinesApart(String from, String to, String evidence) {
    assertThat(MachineReader.read(TABLE + TABLE.replace(from, to)).symptoms())
        .singleElement()
        .satisfies(symptom -> assertThat(symptom.evidence()).contains(evidence));
  }

  @Test
  void likeMachinesDifferByTheirHostNames() {
    String probe = Outputs.text("probe-node.txt");
    assertThat(Outputs.symptoms(probe + probe.replace("gpu-7", "gpu-8")))
        .containsExactly(Kind.SEVERAL_MACHINES);
  }

  @Test
  void outputsOfOneMachineAddUp() {
    Machine machine =
        MachineReader.read(
            "Device 0: NVIDIA A100-SXM4-80GB, compute capability 8.0, VMM: yes\n"
                + TABLE.replace("NVIDIA A100-SXM4-80GB", "NVIDIA A100-SXM...")
                + "name, memory.free [MiB]\nNVIDIA A100-SXM4-80GB, 700 MiB\nNVIDIA A100-SXM4-80GB, 800 MiB\n");
    assertThat(machine.gpusComplete()).isTrue();
    assertThat(machine.gpus())
        .extracting(Gpu::name, Gpu::memoryFreeMib, Gpu::computeCapability)
        .containsExactly(
            tuple("NVIDIA A100-SXM4-80GB", 700L, Version.of(8, 0)),
            tuple("NVIDIA A100-SXM4-80GB", 800L, null));
  }

  @Test
  void aHostAndItsContainerThatDisplayDifferentCudaLeaveItUnknown() {
    Machine machine = MachineReader.read(TABLE + TABLE.replace("12.8", "13.0"));
    assertThat(machine.driver()).isEqualTo("570.133.20");
    assertThat(machine.driverCuda()).isNull();
  }

  @Test
  void aDriverThatTheJobThenInstalledIsNotMissing() {
    String failure = "NVIDIA-SMI has failed because it couldn't communicate with the driver\n";
    assertThat(Outputs.symptoms(failure + TABLE)).isEmpty();
    assertThat(Outputs.symptoms(TABLE + failure)).containsExactly(Kind.DRIVER_NOT_LOADED);
  }
}
