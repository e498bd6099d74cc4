package dev.runnerprobe.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Host;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.facts.Symptom.Kind;
import dev.runnerprobe.text.Version;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProgramLogsTest {
  private static final String ON_CPU =
      "time=2026-03-03T07:00:01.000Z level=INFO source=types.go:60 msg=\"inference compute\" id=cpu"
          + " library=cpu name=cpu total=\"62.6 GiB\" available=\"60.0 GiB\"\n";

  @ParameterizedTest
  @ValueSource(strings = {": ", "      : "})
  void collectEnvGivesGpusDriverAndHost(String colon) {
    Machine machine =
        MachineReader.read(Outputs.text("collect-env.txt").replaceAll("(?<!\\d): ", colon));
    assertThat(machine.driver()).isEqualTo("565.57.01");
    assertThat(machine.driverCuda()).isNull();
    assertThat(machine.gpus())
        .extracting(Gpu::name)
        .containsExactly("NVIDIA GH200 144G HBM3e", "NVIDIA GH200 144G HBM3e");
    assertThat(machine.host())
        .isEqualTo(new Host(Host.Os.LINUX, "aarch64", Version.of(2, 35), null, null, null, null));
    assertThat(machine.software().nvcc()).hasToString("12.6");
  }

  @ParameterizedTest
  @CsvSource({
    "AMD Instinct MI250X (gfx90a:sramecc+:xnack-), amd, AMD Instinct MI250X, gfx90a",
    "K100_AI (gfx928:sramecc+:xnack-), hygon, K100_AI, gfx928"
  })
  void aRocmBuildNamesOneDeviceOfAnUnknownCount(
      String device, String vendor, String name, String gfx) {
    Machine machine =
        MachineReader.read(
            "PyTorch version: 2.7.0\nROCM used to build PyTorch: 6.3.1\nGPU models and configuration: "
                + device
                + "\nNvidia driver version: Could not collect\n");
    assertThat(Objects.toString(machine.vendor(), null)).isEqualTo(vendor);
    assertThat(machine.gpus()).extracting(Gpu::name, Gpu::gfx).containsExactly(tuple(name, gfx));
    assertThat(machine.gpusComplete()).isFalse();
  }

  @Test
  void aCpuBuildOfPyTorchDoesNotShowThatThereIsNoGpu() {
    Machine machine =
        MachineReader.read(
            "GPU models and configuration: No CUDA\nNvidia driver version: No CUDA\n");
    assertThat(machine.vendor()).isNull();
    assertThat(machine.gpus()).isNull();
  }

  @Test
  void ollamaGivesTheCardsAndNotTheIntegratedGpu() {
    Machine machine = Outputs.machine("ollama.txt");
    assertThat(machine.driver()).isNull();
    assertThat(machine.driverCuda()).hasToString("13.1");
    assertThat(machine.gpus())
        .extracting(Gpu::name, Gpu::computeCapability, Gpu::memoryTotalMib)
        .containsExactly(
            tuple("NVIDIA GeForce RTX 5070 Ti", Version.of(12, 0), 16282L),
            tuple("NVIDIA T1000 8GB", Version.of(7, 5), 8192L));
  }

  @Test
  void anOlderOllamaHasTheModelAsItsName() {
    Machine machine =
        MachineReader.read(
            "msg=\"inference compute\" id=GPU-1 library=cuda variant=v11 compute=3.7 driver=11.4"
                + " name=\"Tesla K80\" total=\"11.2 GiB\" available=\"11.1 GiB\"\n");
    assertThat(machine.driverCuda()).hasToString("11.4");
    assertThat(machine.gpus()).extracting(Gpu::name).containsExactly("Tesla K80");
  }

  @Test
  void ollamasLastStartDecidesWhetherItFellBack() {
    String onGpu = Outputs.text("ollama.txt");
    assertThat(Outputs.symptoms(onGpu + ON_CPU)).containsExactly(Kind.CPU_FALLBACK);
    assertThat(Outputs.symptoms(ON_CPU + onGpu)).isEmpty();
    assertThat(MachineReader.read(ON_CPU).gpus()).isNull();
  }

  @Test
  void ollamasWarningGivesTheDriversBranch() {
    Machine machine =
        MachineReader.read(
            "msg=\"NVIDIA driver too old\" device=\"Tesla T4\" compute=7.5 driver=525"
                + " required_driver=\"550 or newer\"\n");
    assertThat(machine.driver()).isEqualTo("525");
    assertThat(machine.driverCuda()).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      NVIDIA B200 with CUDA capability sm_100 is not compatible with | NVIDIA B200 | 10.0
      Found GPU1 Tesla M40 which is of cuda capability 5.2. | Tesla M40 | 5.2
      Found GPU0 Tesla P4 which is of compute capability (CC) 6.1. | Tesla P4 | 6.1
      Device 0: NVIDIA L4, compute capability 8.9, VMM: yes | NVIDIA L4 | 8.9
      Device 0: "Tesla T4" CUDA Capability Major/Minor version number: 7.5 | Tesla T4 | 7.5
      """)
  void aProgramNamesAGpuWithoutCountingThem(String line, String name, String capability) {
    Machine machine = MachineReader.read(line);
    assertThat(machine.gpus())
        .extracting(Gpu::name, Gpu::computeCapability)
        .containsExactly(tuple(name, Version.of(capability)));
    assertThat(machine.gpusComplete()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      CUDA_ERROR_35 | nvidia | CUDA driver version is insufficient for CUDA runtime version
      CUDA_ERROR_222 | nvidia | driver error: CUDA_ERROR_UNSUPPORTED_PTX_VERSION
      CUDA_ERROR_803 | nvidia | cudaGetDeviceCount() failed. Error 803: see the manual
      CUDA_ERROR_804 | nvidia | cuda driver library init failure: 804
      NO_KERNEL_IMAGE | nvidia | CUDA error: no kernel image is available for execution
      NO_KERNEL_IMAGE | | HIP error: no kernel image is available for execution
      CPU_FALLBACK | | level=INFO msg="no compatible GPUs were discovered"
      """)
  void eachCudaErrorIsItsSymptom(Kind kind, String vendor, String line) {
    Machine machine = MachineReader.read(line);
    assertThat(machine.symptoms()).containsExactly(new Symptom(kind, line));
    assertThat(Objects.toString(machine.vendor(), null)).isEqualTo(vendor);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HTTP error 803 from the mirror",
        "aten::polar has no GPU kernel, falling back to CPU",
        "Device 0: Acme Z9, compute capability 8.0, VMM: no",
        "warning: enumeration value 'cudaErrorInsufficientDriver' not handled in switch",
        "case CUDA_ERROR_NO_BINARY_FOR_GPU:"
      })
  void lookAlikesAreNothing(String line) {
    assertThat(MachineReader.read(line)).isNull();
  }
}
