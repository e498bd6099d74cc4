package dev.runnerprobe.advice;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each check, on a real transcript with one fact changed. */
class HealthTest {
  @TempDir Path folder;

  private Run analyze(Object machine) {
    return Run.analyze(folder, machine);
  }

  /** With no canary, whose pass would answer some of the checks. */
  private static ProbeLog untried() {
    return ProbeLog.h100().section("canary", "not-run reason=switched-off").withoutTableRows();
  }

  @Test
  void aHealthyMachineHasNoFinding() {
    Run run = analyze(ProbeLog.h100());
    assertThat(run.findings()).isEmpty();
    assertThat(run.node().get("status").asText()).isEqualTo("ok");
    assertThat(run.health("passed")).hasSize(21);
    assertThat(run.health("unknown")).isEmpty();
  }

  @Test
  void whatCannotBeReadIsUnknown() {
    Run run = analyze(untried().field("remapped_rows.pending", "[N/A]").ended("xid", "1"));
    assertThat(run.health("unknown")).containsExactly("row-remapping", "xid");
    assertThat(
            analyze("index, name, memory.total [MiB]\n0, Tesla T4, 11441 MiB\n").health("passed"))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ecc.errors.uncorrected.volatile.total                   | 2                 | error ecc-uncorrected
      ecc.errors.uncorrected.aggregate.total                  | 2                 | info ecc-history
      ecc.errors.corrected.volatile.total                     | 50000000          | ''
      ecc.errors.corrected.volatile.total                     | 50000001          | warning ecc-corrected
      ecc.mode.pending                                        | Disabled          | warning mode-change-pending
      ecc.mode.current                                        | Disabled          | warning ecc-off,warning mode-change-pending
      ecc.errors.uncorrected.aggregate.sram.thresholdExceeded | Yes               | error sram-limit
      remapped_rows.pending                                   | Yes               | error row-remap-pending
      remapped_rows.failure                                   | 1                 | error row-remap-failed
      retired_pages.pending                                   | Yes               | error page-retirement-pending
      retired_pages.sbe                                       | 10                | ''
      retired_pages.sbe                                       | 11                | warning retired-pages
      retired_pages.dbe                                       | 60                | error retired-pages
      gpu_recovery_action                                     | Drain and Reset   | error recovery-needed
      clocks_throttle_reasons.hw_power_brake_slowdown         | Active            | warning throttled
      temperature.gpu                                         | 79                | ''
      temperature.gpu                                         | 80                | warning temperature-high
      temperature.gpu                                         | 90                | error temperature-critical
      temperature.memory                                      | 92                | warning temperature-high
      temperature.gpu.tlimit                                  | 5                 | warning temperature-high
      temperature.gpu.tlimit                                  | -2                | error temperature-critical
      enforced.power.limit                                    | 630.00 W          | ''
      enforced.power.limit                                    | 500.00 W          | warning power-limit-low
      pcie.link.width.current                                 | 8                 | warning pcie-narrow
      pcie.link.gen.max                                       | 4                 | info pcie-generation
      fabric.state                                            | In Progress       | error fabric-not-ready
      fabric.state                                            | Completed         | ''
      persistence_mode                                        | Disabled          | warning persistence-off
      mig.mode.pending                                        | Enabled           | warning mode-change-pending
      mig.mode.current                                        | Enabled           | error mig-no-instance,warning mode-change-pending
      compute_mode                                            | Prohibited        | error compute-prohibited
      compute_mode                                            | Exclusive_Process | warning compute-exclusive
      memory.used                                             | 59 MiB            | ''
      memory.used                                             | 501 MiB           | warning gpu-in-use
      """)
  void judgesAReading(String field, String value, String findings) {
    assertThat(String.join(",", analyze(untried().field(field, value)).findings()))
        .isEqualTo(findings);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      xid               | 2 Xid 0000:00:06 79                                          | error xid-fatal
      xid               | 9 Xid 0000:00:06 31                                          | info xid
      xid               | 1 SXid 0000:05:00.0 12028                                    | warning xid
      devices           | /dev/nvidiactl: usable;/dev/nvidia0: usable                  | error uvm-missing
      devices           | /dev/nvidiactl: usable;/dev/nvidia-uvm: denied               | error device-node-denied
      devices           | /dev/nvidiactl: usable;/dev/nvidia-uvm: usable;/dev/nvidia0: usable;/dev/nvidia1: denied | ''
      nvidia-driver     | kernel-module: 580.178.04;libcuda: none                      | error libcuda-missing
      nvidia-driver     | libcuda: /usr/local/cuda/lib64/stubs/libcuda.so              | error libcuda-stub
      nvidia-driver     | kernel-module: 580.178.04;libcuda: /lib/libcuda.so.580.200.1 | error driver-library-mismatch
      nvidia-driver     | libcuda: /usr/local/cuda/compat/libcuda.so.570.86.15         | error compat-harmful
      nvidia-driver     | libcuda: /usr/local/cuda/compat/libcuda.so.610.43.02         | info compat-loaded
      nvidia-driver     | libcuda: /lib/libcuda.so.580.178.04;visible-devices: none    | warning gpus-hidden
      nvidia-apps       | 00000000:00:06.0, 12 MiB                                     | warning gpu-in-use
      nvlink-status     | GPU 0: NVIDIA H100 80GB HBM3;  Link 0: 26.562 GB/s;  Link 1: <inactive> | warning nvlink-down
      nvlink-status     | GPU 0: NVIDIA H100 80GB HBM3;  Link 0: <inactive>;  Link 1: <inactive>  | ''
      disks             | shm: size=65536 free=65536 used-percent=0                    | warning shm-small
      disks             | workspace: size=200000000 free=30000000 used-percent=85      | warning disk-low
      disks             | workspace: size=4000000000 free=600000000 used-percent=85    | ''
      disks             | docker: size=900000000 free=30000000 used-percent=97         | error disk-full
      disks             | temp: size=2000000 free=1900000 used-percent=5               | ''
      disks             | temp: size=2000000 free=1900000 used-percent=5 inode-percent=99 | error disk-full
      memory            | cgroup-limit: 8589934592;memlock-kib: 64                     | info memory-limit-low
      """)
  void judgesASection(String section, String lines, String findings) {
    assertThat(String.join(",", analyze(untried().section(section, lines.split(";"))).findings()))
        .isEqualTo(findings);
  }

  @Test
  void oneFindingNamesEveryGpuThatHasTheFault() {
    Run run = analyze(untried().field("remapped_rows.pending", "Yes").secondGpu(Map.of()));
    assertThat(run.finding("row-remap-pending").get("evidence").asText())
        .isEqualTo("GPUs 0, 1: remapped_rows.pending = Yes");
    assertThat(run.health("flagged")).containsExactly("row-remapping");
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void aDesktopIsNotWarnedOfWhatIsNormalThere() {
    ProbeLog desktop =
        ProbeLog.nvidia("NVIDIA GeForce RTX 4060", "8.9", "580.95.05", "13.0")
            .field("persistence_mode", "Disabled")
            .field("memory.used", "900 MiB")
            .field("pcie.link.width.current", "8")
            .field("ecc.mode.current", "Disabled")
            .field("ecc.mode.pending", "Disabled");
    assertThat(analyze(desktop).findings())
        .containsExactly("info pcie-narrow", "info persistence-off", "info gpu-in-use");
  }

  @Test
  void moreGpusOnTheBusMatterOnlyOutsideAContainer() {
    ProbeLog two =
        untried()
            .section(
                "pci",
                "0000:00:06.0 vendor=10de device=2330 class=030200",
                "0000:00:07.0 vendor=10de device=2330 class=030200");
    assertThat(analyze(two).findings()).isEmpty();
    assertThat(analyze(two.section("container", "container: no")).findings())
        .containsExactly("warning gpu-missing");
  }

  @Test
  void aStoppedFabricManagerAndLinkErrorsAreFound() {
    ProbeLog board =
        untried()
            .section("container", "container: no")
            .ended("fabric-manager", "3", "inactive")
            .section("nvlink-status", "GPU 0: NVIDIA H100 80GB HBM3", "  Link 0: 26.562 GB/s")
            .section("nvlink-errors", "GPU 0: NVIDIA H100 80GB HBM3", "  Link 0: CRC Errors: 7");
    assertThat(analyze(board).findings())
        .containsExactly("error fabric-not-ready", "warning nvlink-errors");
  }

  @Test
  void dockerWithoutGpuSupportIsAnErrorOnlyForAnImage() {
    ProbeLog host =
        untried()
            .section("container", "container: no")
            .section("container-runtime", "runtimes: runc");
    assertThat(analyze(host).findings()).containsExactly("info container-runtime");
    assertThat(
            Run.analyze(folder, host, "--profile", "nvidia/cuda:13.0.0-base-ubuntu24.04")
                .findings())
        .containsExactly("error container-runtime");
  }

  @Test
  void compatOnGeforceIsAnErrorAndFitsAreJudgedWithoutIt() {
    Run run = analyze(ProbeLog.nvidia("NVIDIA GeForce RTX 3090", "8.6", "535.183.06", "12.8"));
    assertThat(run.problems()).containsExactly("error cuda-error-804");
    assertThat(run.recommended()).isEqualTo("nvidia-cuda121");
    assertThat(run.findings()).contains("info driver-end-of-life");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      h100-no-device    | canary-failed  | error | CUDA_ERROR_NO_DEVICE
      h100-wrong-compat | canary-failed  | error | CUDA_ERROR_SYSTEM_DRIVER_MISMATCH
      h100-wrong-compat | compat-harmful | error | older than driver 580.178.04
      h100-busy         | canary-skipped | info  | in use
      """)
  void explainsWhatTheCanaryMetOnARealGpu(
      String transcript, String id, String severity, String words) {
    JsonNode finding = analyze(ProbeLog.real(transcript)).finding(id);
    assertThat(finding.get("severity").asText()).isEqualTo(severity);
    assertThat(finding.get("message").asText()).contains(words);
  }

  @Test
  void aBrokenDriverGivesNoRecommendation() {
    Run run =
        analyze(
            untried()
                .without("nvidia-query")
                .without("nvidia-list")
                .ended("nvidia-smi", "timeout"));
    assertThat(run.problems()).containsExactly("error smi-hung");
    assertThat(run.recommended()).isNull();
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void theSettingsChangeASeverity() throws IOException {
    Files.writeString(
        folder.resolve("settings.yml"), "rules: {persistence-off: 'off', pcie-narrow: error}");
    Run run =
        Run.analyze(
            folder,
            untried().field("persistence_mode", "Disabled").field("pcie.link.width.current", "4"),
            "--config",
            "settings.yml");
    assertThat(run.findings()).containsExactly("error pcie-narrow");
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void cudaMustSeeEveryGpuThatIsNotHidden() {
    ProbeLog two = ProbeLog.h100().secondGpu(Map.of());
    assertThat(analyze(two).findings()).containsExactly("warning gpu-missing");
    assertThat(analyze(two.replace("visible-devices: all", "visible-devices: some")).findings())
        .isEmpty();
    assertThat(analyze(two.section("canary", "driver version=13000", "done")).findings())
        .containsExactly("error gpu-missing");
  }

  @Test
  void missingDeviceNodesAreNoPass() {
    assertThat(analyze(untried().section("devices", "/dev/nvidia-uvm: usable")).health("unknown"))
        .contains("device-nodes");
  }
}
