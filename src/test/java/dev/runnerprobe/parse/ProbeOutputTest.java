package dev.runnerprobe.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.runnerprobe.facts.CanaryRun;
import dev.runnerprobe.facts.CanaryRun.Failure;
import dev.runnerprobe.facts.CanaryRun.Trial;
import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Host;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.ProbeDetails;
import dev.runnerprobe.facts.Reading;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.facts.Symptom.Kind;
import dev.runnerprobe.text.Version;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our own transcript, and the output of the "probe node" workflow. */
class ProbeOutputTest {
  private static final String PASS = Outputs.text("../transcripts/h100-pass.txt");
  private static final String BUS = "0000:00:06.0";

  private static String section(String title, String status, String... lines) {
    return "== section %s\n%s== status %s\n"
        .formatted(title, Pastes.prefixed("| ", String.join("\n", lines)), status);
  }

  private static String with(String title, String status, String... lines) {
    String others = PASS.replaceFirst("(?s)== section " + title + "\n.*?== status \\w+\n", "");
    return others.replace("runnerprobe-end", section(title, status, lines) + "runnerprobe-end");
  }

  private static String bare(String os, String smi, String... pci) {
    return "runnerprobe-transcript 1\n"
        + section("system", "0", "os: " + os)
        + section("pci", "0", pci)
        + section("devices", "0")
        + smi
        + "runnerprobe-end\n";
  }

  @Test
  void aRealTranscriptIsReadInFull() {
    Machine machine = MachineReader.read(with("target", "0", "label: h100"));
    assertThat(machine.label()).isEqualTo("h100");
    assertThat(machine.symptoms()).isEmpty();
    assertThat(machine.host())
        .isEqualTo(new Host(Host.Os.LINUX, "x86_64", Version.of(2, 39), true, 128868L, null, null));
    assertThat(machine.software().libcuda()).endsWith("lib64/libcuda.so.580.178.04");
    assertThat(machine.gpus())
        .extracting(Gpu::name, Gpu::memoryFreeMib, Gpu::computeCapability)
        .containsExactly(tuple("NVIDIA H100 80GB HBM3", 81079L, Version.of(9, 0)));
    assertThat(machine.gpus().get(0).readings())
        .containsEntry(Reading.POWER_DEFAULT_LIMIT, "700.00")
        .doesNotContainKey(Reading.FABRIC_STATE);
    assertThat(machine.inspection().deviceNodes()).containsEntry("/dev/nvidia-uvm", true);
    assertThat(machine.inspection().disks())
        .contains(new ProbeDetails.Disk("shm", 134217728, 134217728, 0, 1));
    assertThat(machine.canary())
        .isEqualTo(
            new CanaryRun(
                null,
                Version.of(13, 0),
                null,
                List.of(new Trial(0, BUS, null, null)),
                Version.of(9, 0),
                Version.of(9, 1)));
  }

  @Test
  void theCanarysFailuresAndSkipsAreKept() {
    assertThat(Outputs.machine("../transcripts/h100-wrong-compat.txt").canary().failure())
        .isEqualTo(new Failure("cuInit", 803));
    assertThat(Outputs.machine("../transcripts/h100-busy.txt").canary().trials())
        .containsExactly(new Trial(0, BUS, "in-use", null));
  }

  @ParameterizedTest
  @CsvSource({"timeout, timeout", "139, crash"})
  void aCanaryThatStopsFailsTheGpuWhoseTurnItWas(String status, String call) {
    String transcript =
        with("canary", status, "device index=0 bus=" + BUS + " capability=9.0 name=X");
    assertThat(MachineReader.read(transcript).canary().trials())
        .containsExactly(new Trial(0, BUS, null, new Failure(call, null)));
  }

  @Test
  void theCanaryGivesTheCapabilityThatAnOldToolCannot() {
    Machine machine =
        MachineReader.read(with("nvidia-query index,compute_cap", "2", "Field is not valid"));
    assertThat(machine.gpus().get(0).computeCapability()).hasToString("9.0");
    assertThat(machine.symptoms()).isEmpty();
  }

  @Test
  void kernelEventsAndLinksAreCounted() {
    assertThat(MachineReader.read(with("xid", "0", "   3 Xid 0000:00:06 79")).inspection().xids())
        .containsExactly(new ProbeDetails.Xid(false, "0000:00:06", 79, 3));
    assertThat(MachineReader.read(with("xid", "1")).inspection().xids()).isNull();
    String links =
        with("nvlink-status", "0", "GPU 0: X", " Link 0: 26.562 GB/s", " Link 1: <inactive>");
    assertThat(MachineReader.read(links).gpus().get(0).readings())
        .containsEntry(Reading.NVLINKS_ACTIVE, "1")
        .containsEntry(Reading.NVLINKS_INACTIVE, "1");
  }

  @Test
  void anUnknownSectionIsIgnored() {
    assertThat(MachineReader.read(with("later", "0", "Failed to initialize NVML: Unknown Error")))
        .isEqualTo(MachineReader.read(PASS));
  }

  @Test
  void aCutTranscriptSaysSoAndLeavesTheRestUnknown() {
    Machine machine = MachineReader.read(PASS.substring(0, PASS.indexOf("| ptx highest")));
    assertThat(machine.symptoms()).extracting(Symptom::kind).containsExactly(Kind.TRANSCRIPT_CUT);
    assertThat(machine.gpus()).hasSize(1);
    assertThat(machine.canary()).isNull();
  }

  @Test
  void theEndOfATranscriptIsReadWithoutItsStart() {
    Machine machine = MachineReader.read(PASS.substring(PASS.indexOf("| MemTotal")));
    assertThat(machine.symptoms()).extracting(Symptom::kind).containsExactly(Kind.TRANSCRIPT_CUT);
    assertThat(machine.canary().passed()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "Linux, 0000:03:00.0 vendor=1a03 device=2000 class=030000, true,",
    "Linux, 0000:00:02.0 vendor=8086 device=46a6 class=030000, true,",
    "Linux, 0000:3b:00.0 vendor=10de device=20b5 class=030200, false, nvidia",
    "Linux, 0000:c1:00.0 vendor=19e5 device=d802 class=120000, false, ascend",
    "Linux, 0000:c1:00.0 vendor=abcd device=0001 class=120000, false,"
  })
  void thereIsNoGpuOnlyIfPciShowsNone(String os, String pci, boolean none, String vendor) {
    Machine machine = MachineReader.read(bare(os, section("nvidia-smi", "missing"), pci));
    assertThat(machine.gpus()).isEqualTo(none ? List.of() : null);
    assertThat(machine.shows(Kind.UNRECOGNISED_ACCELERATOR)).isEqualTo(!none);
    assertThat(Objects.toString(machine.vendor(), null)).isEqualTo(vendor);
  }

  @Test
  void whereTheProbeCouldNotLookGpusAreUnknown() {
    String missing = section("nvidia-smi", "missing");
    assertThat(MachineReader.read(bare("Darwin", missing)).gpus()).isNull();
    assertThat(MachineReader.read(bare("Linux", missing).replace("runnerprobe-end", "")).gpus())
        .isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "timeout, '', SMI_HUNG",
    "255, Segmentation fault, SMI_FAILED",
    "18, Failed to initialize NVML: Driver/library version mismatch, DRIVER_LIBRARY_MISMATCH"
  })
  void aFailingToolLeavesGpusUnknown(String status, String said, Kind kind) {
    Machine machine = MachineReader.read(bare("Linux", section("nvidia-smi", status, said)));
    assertThat(machine.symptoms()).extracting(Symptom::kind).containsExactly(kind);
    assertThat(machine.gpus()).isNull();
  }

  @Test
  void probeNodeGivesTheLabelHostAndToolkit() {
    Machine machine = Outputs.machine("probe-node.txt");
    assertThat(machine.label()).isEqualTo("m60");
    assertThat(machine.host())
        .isEqualTo(new Host(Host.Os.LINUX, "x86_64", null, false, 30720L, 16384L, null));
    assertThat(machine.software().nvcc()).hasToString("9.0");
    assertThat(machine.software().cudaFolders())
        .containsExactly("/usr/local/cuda", "/usr/local/cuda-9.0");
    assertThat(machine.gpus()).extracting(Gpu::memoryFreeMib).containsExactly(7613L);
  }

  @Test
  void probeNodesNotFoundAfterAnErrorIsThatError() {
    assertThat(
            Outputs.symptoms("Failed to initialize NVML: Unknown Error\nnvidia-smi: not found\n"))
        .containsExactly(Kind.NVML_UNKNOWN_ERROR);
  }
}
