package dev.runnerprobe.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rule that picks a profile, from a transcript to the report. */
class ProfileRuleTest {
  private static final String[] TOOLKITS = {
    "--profile", "nvidia-cuda133", "--profile", "nvidia-cuda128"
  };

  @TempDir Path folder;

  private static ProbeLog h200() {
    return ProbeLog.nvidia("NVIDIA H200", "9.0", "580.178.04", "13.0");
  }

  private Run with(Object machine, String... specs) {
    return Run.analyze(
        folder,
        machine,
        Stream.of(specs).flatMap(spec -> Stream.of("--profile", spec)).toArray(String[]::new));
  }

  private Run withSettings(Object machine, String settings) throws IOException {
    Files.writeString(folder.resolve("settings.yml"), settings);
    return Run.analyze(folder, machine, "--config", "settings.yml");
  }

  private static String[] backends() {
    return new String[] {"--profiles-from", Shared.file("samples/backends.yaml").toString()};
  }

  @Test
  void aRealH200On580TakesTheNativeToolkitOverTheNewerOne() {
    Run run = Run.analyze(folder, ProbeLog.real("h200-pass"), TOOLKITS);
    assertThat(run.recommended()).isEqualTo("nvidia-cuda128");
    assertThat(run.fit("nvidia-cuda133")).isEqualTo("minor-compat");
    assertThat(run.reason("nvidia-cuda133"))
        .isEqualTo("sm_90 binaries run, 13.3 PTX does not; driver 620 makes it native");
    assertThat(run.exitCode()).isZero();
  }

  @Test
  void aPinOutranksTheName() {
    Run run = Run.analyze(folder, h200(), backends());
    assertThat(run.recommended()).isEqualTo("nvidia-cuda133");
    assertThat(run.reason("nvidia-cuda133"))
        .contains("judged as CUDA 13.0 by its pin, though its name says 13.3");
    assertThat(run.node().get("profiles")).hasSize(19);
  }

  @Test
  void aDisplayedCudaAboveTheBranchCountsAsLoadedCompat() {
    Run run =
        Run.analyze(
            folder,
            ProbeLog.nvidia("NVIDIA H100 80GB HBM3", "9.0", "535.183.06", "12.9"),
            backends());
    assertThat(run.recommended()).isEqualTo("nvidia-cuda128");
    assertThat(run.fit("nvidia-cuda128")).isEqualTo("forward-compat");
    assertThat(run.reason("nvidia-cuda128")).contains("inferred");
    assertThat(run.fit("nvidia-cuda133")).isEqualTo("incompatible");
    assertThat(run.problems()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      nullValues = "-",
      textBlock =
          """
      NVIDIA B200                | 10.0 | 610.43.02  | 13.3 | nvidia-cuda133 nvidia-cuda128 | nvidia-cuda133
      Tesla V100-SXM2-32GB       | 7.0  | 580.95.05  | 13.0 | nvidia-cuda133 nvidia-cuda128 | nvidia-cuda128
      NVIDIA GeForce GTX 1080 Ti | 6.1  | 570.133.07 | 12.8 | cu128 cu126                   | cu126
      Tesla K80                  | N/A  | 470.256.02 | 11.4 | -                             | nvidia-cuda114
      NVIDIA A10G                | 8.6  | 550.54.15  | 12.4 | cuda124 cu128                 | cu128
      NVIDIA A10G                | 8.6  | 550.54.15  | 12.4 | cuda128 cuda124               | cuda124
      NVIDIA A10G                | 8.6  | 550.54.15  | 12.4 | cuda129 cuda126 cuda128       | cuda126
      NVIDIA A10G                | 8.6  | 570.86.15  | 12.8 | cuda128 cu128                 | cuda128
      NVIDIA A10G                | 8.6  | 570.86.15  | 12.8 | cu128 cuda128                 | cu128
      NVIDIA A10G                | 8.6  | 570.86.15  | 12.8 | cuda130 cpu                   | -
      """)
  void recommends(
      String name, String capability, String driver, String cuda, String specs, String expected) {
    Run run =
        with(
            ProbeLog.nvidia(name, capability, driver, cuda),
            specs == null ? new String[0] : specs.split(" "));
    assertThat(run.recommended()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Tesla V100-PCIE-16GB    | 7.0  | 580.95.05  | 13.0 | cuda130                       | incompatible   | CUDA 12.9 does
      NVIDIA GeForce RTX 4090 | 8.9  | 470.256.02 | 11.4 | cuda114                       | native         | build for sm_86
      NVIDIA GeForce RTX 5090 | 12.0 | 570.124.04 | 12.8 | torch==2.7.0+cu126            | incompatible   | +cu128 does
      NVIDIA H100 PCIe        | 9.0  | 535.183.06 | 12.2 | cuda130                       | incompatible   | driver 580 or later, or cuda-compat-13-0
      NVIDIA GeForce RTX 3090 | 8.6  | 535.183.06 | 12.2 | cuda130                       | incompatible   | driver 580 or later
      NVIDIA H100 PCIe        | 9.0  | 535.183.06 | 12.2 | nvidia/cuda:12.8.0-base-rocky | forward-compat | accepts R535
      NVIDIA H100 PCIe        | 9.0  | 555.42.06  | 12.5 | nvidia/cuda:12.8.0-base-rocky | unknown        | does not accept R555
      NVIDIA GeForce RTX 3090 | 8.6  | 550.144.03 | 12.4 | nvidia/cuda:12.8.0-base-rocky | unknown        | GeForce
      NVIDIA H100 PCIe        | 9.0  | 535.183.06 | 12.2 | nvidia/cuda:13.4.1-base-rocky | unknown        | NVIDIA_REQUIRE_CUDA
      NVIDIA GeForce RTX 5090 | 12.0 | 580.126.09 | 13.1 | cuda131                       | minor-compat   | PTX does not
      NVIDIA H100 PCIe        | 9.0  | 550.54.14  | 13.2 | cuda130                       | incompatible   | only up to CUDA 12.4
      NVIDIA H100 PCIe        | 9.0  | 535.183.06 | 12.2 | nvidia-cuda-13-0              | incompatible   | driver 580
      Tesla P40               | 6.1  | 570.86.15  | 12.8 | pytorch/pytorch:2.10.0-cuda12.8-cudnn9-devel | incompatible | +cu126 does
      NVIDIA Z900             | N/A  | 580.126.09 | 13.0 | cuda130                       | unknown        | compute_cap
      NVIDIA Z900             | 15.0 | 580.126.09 | 13.0 | cuda130                       | incompatible   | sm_150
      NVIDIA H100 PCIe        | 9.0  | 700.10.01  | 14.2 | cuda133                       | native         | up to 14.2
      NVIDIA H100 PCIe        | 9.0  | 700.10.01  | 14.2 | cuda141                       | unknown        | archs:
      NVIDIA H100 PCIe        | 9.0  | 700.10.01  | N/A  | cuda141                       | unknown        | newer than our tables
      NVIDIA H100 PCIe        | 9.0  | 580.126.09 | 13.0 | torch==2.99.0+cu130           | unknown        | get_arch_list
      NVIDIA H100 PCIe        | 9.0  | 580.126.09 | 13.0 | amd-rocm72                    | incompatible   | this machine is nvidia
      """)
  void judges(
      String name,
      String capability,
      String driver,
      String cuda,
      String spec,
      String fit,
      String reason) {
    Run run = with(ProbeLog.nvidia(name, capability, driver, cuda), spec);
    assertThat(run.fit(spec)).isEqualTo(fit);
    assertThat(run.reason(spec)).contains(reason);
  }

  @Test
  void everyGpuMustBeCovered() {
    Run run =
        with(
            h200().secondGpu(Map.of("name", "Tesla V100-PCIE-16GB", "compute_cap", "7.0")),
            "cuda130",
            "cuda128");
    assertThat(run.recommended()).isEqualTo("cuda128");
    assertThat(run.problems()).containsExactly("warning mixed-gpus");
  }

  @Test
  void aMinorCompatToolkitComesWithAWarning() {
    Run run = with(h200(), "cuda133", "cuda132");
    assertThat(run.recommended()).isEqualTo("cuda132");
    assertThat(run.problems()).containsExactly("warning minor-compat-only");
    assertThat(run.exitCode()).isZero();
  }

  @Test
  void noFitIsBadNewsAndAMissingFactIsNoAnswer() {
    assertThat(
            with(ProbeLog.nvidia("Tesla K80", "3.7", "470.256.02", "11.4"), "cuda128").exitCode())
        .isEqualTo(1);
    Run unknown = with(ProbeLog.nvidia("NVIDIA Z900", "N/A", "580.95.05", "13.0"), "cuda128");
    assertThat(unknown.exitCode()).isEqualTo(3);
    assertThat(unknown.problems()).containsExactly("warning profile-unknown");
  }

  @Test
  void theSettingsKeysRuleProfilesOut() throws IOException {
    Run run =
        withSettings(
            h200(),
            """
        profiles:
          nvidia-cuda130: {glibc: "2.40", otherwise: "set COMPILER=triton"}
          big: {image: "nvidia/cuda:12.8.0-runtime-ubuntu24.04", min-memory: 100GiB}
          legacy: {vendor: nvidia, cuda: "11.4", archs: ["3.7"]}
          nvidia-cuda133: {cuda: "12.6"}
        """);
    assertThat(run.reason("nvidia-cuda130"))
        .contains("glibc 2.40", "has 2.39", "otherwise set COMPILER=triton");
    assertThat(run.reason("big")).contains("102400 MiB", "81559 MiB");
    assertThat(run.fit("legacy")).isEqualTo("incompatible");
    assertThat(run.recommended()).isEqualTo("nvidia-cuda133");
    assertThat(run.reason("nvidia-cuda133")).contains("by its cuda: key");
    assertThat(run.json().get("profiles_source").asText()).isEqualTo("settings.yml");
  }

  @Test
  void aKnownFactRulesOutEvenWhereOthersAreMissing() throws IOException {
    Run run =
        withSettings(
            "index, name, memory.total [MiB]\n0, Tesla K80, 11441 MiB\n",
            "profiles: {cuda128: {glibc: '2.38'}, cuda114: {glibc: '2.17'}}");
    assertThat(run.fit("cuda128")).isEqualTo("incompatible");
    assertThat(run.reason("cuda114")).contains("header of nvidia-smi", "ldd --version");
  }

  @Test
  void aWheelIsJudgedForThisCpuArchitecture() {
    ProbeLog t4 = ProbeLog.nvidia("Tesla T4", "7.5", "570.86.15", "12.8");
    assertThat(with(t4, "torch==2.11.0+cu128").fit("torch==2.11.0+cu128")).isEqualTo("native");
    assertThat(
            with(t4.replace("x86_64", "aarch64"), "torch==2.11.0+cu128").fit("torch==2.11.0+cu128"))
        .isEqualTo("incompatible");
    assertThat(with(t4.without("system"), "cu128").reason("cu128")).contains("x86_64 is assumed");
  }

  @Test
  void cpuIsRecommendedOnlyWhereTheProbeSawNoAcceleratorAndNoneIsExpected() throws IOException {
    Run plain = Run.analyze(folder, ProbeLog.cpu(), "--label", "linux-x64");
    assertThat(plain.recommended()).isEqualTo("cpu");
    assertThat(plain.findings()).containsExactly("info smi-not-found");
    assertThat(plain.exitCode()).isZero();

    Run labelled = Run.analyze(folder, ProbeLog.cpu(), "--label", "h100");
    assertThat(labelled.recommended()).isNull();
    assertThat(labelled.problems())
        .containsExactlyInAnyOrder("error smi-not-found", "error gpu-missing");

    assertThat(
            withSettings(
                    ProbeLog.cpu().section("target", "label: big"), "runners: {big: {count: 2}}")
                .recommended())
        .isNull();
    assertThat(Run.analyze(folder, "bash: nvidia-smi: command not found\n").recommended()).isNull();
    assertThat(
            Run.analyze(
                    folder,
                    ProbeLog.cpu()
                        .section("pci", "0000:01:00.0 vendor=1f99 device=0001 class=120000"))
                .recommended())
        .isNull();
    assertThat(Run.analyze(folder, ProbeLog.cpu().replace("runnerprobe-end", "")).recommended())
        .isNull();
  }

  @Test
  void nvccIsHeldAgainstTheDriverAndTheProfile() {
    ProbeLog machine =
        h200()
            .section(
                "nvcc",
                "nvcc: NVIDIA (R) Cuda compiler driver",
                "Cuda compilation tools, release 13.2, V13.2.51");
    assertThat(with(machine, "cuda128").problems())
        .containsExactly("warning nvcc-newer-than-driver", "warning nvcc-major-differs");
    assertThat(with(ProbeLog.h100(), "cuda130").problems()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"12.8, cuda128, false", "13.0, cuda128, true", "12.8, cuda130, true"})
  void nvccIsHeldAgainstTheProfileThatTheLabelUses(String nvcc, String used, boolean differs)
      throws IOException {
    ProbeLog machine =
        h200()
            .section("target", "label: h200")
            .section("nvcc", "Cuda compilation tools, release " + nvcc + ", V" + nvcc + ".51");
    Run run = withSettings(machine, "runners: {h200: {profile: " + used + "}}");
    assertThat(run.problems().contains("warning nvcc-major-differs")).isEqualTo(differs);
  }

  @Test
  void theCanaryMeasuresThePtxCeilingButNeverCoverage() {
    Run run = Run.analyze(folder, ProbeLog.h100(), TOOLKITS);
    assertThat(run.profile("nvidia-cuda128").get("measured").asBoolean()).isTrue();
    assertThat(run.profile("nvidia-cuda133").get("measured").asBoolean()).isTrue();
    assertThat(with(ProbeLog.h100(), "cuda114").fit("cuda114")).isEqualTo("incompatible");
    assertThat(
            with(
                    ProbeLog.h100().replace("highest=9.0 refused=9.1", "highest=8.8 refused=9.0"),
                    "cuda130")
                .fit("cuda130"))
        .isEqualTo("minor-compat");
    assertThat(
            with(ProbeLog.real("h100-busy"), "cuda130")
                .profile("cuda130")
                .get("measured")
                .asBoolean())
        .isFalse();
  }

  @Test
  void aVersionThatCannotBeReadIsUnknownAndNotAbsent() throws IOException {
    Run run = withSettings(h200(), "profiles: {nvidia-cuda13: {}, nvidia: {}}");
    assertThat(run.fit("nvidia-cuda13")).isEqualTo("unknown");
    assertThat(run.fit("nvidia")).isEqualTo("unknown");
  }

  @Test
  void aNewerWheelRunsInAnImageThatStarts() throws IOException {
    Run run =
        withSettings(
            ProbeLog.nvidia("NVIDIA GeForce RTX 4090", "8.9", "535.183.06", "12.2"),
            "profiles: {mixed: {image: 'nvidia/cuda:12.2.0-base-rocky', deps: ['torch==2.10.0+cu128']}}");
    assertThat(run.fit("mixed")).isEqualTo("minor-compat");
  }

  @Test
  void migLeavesTheMemoryOfAJobUnknown() throws IOException {
    assertThat(
            withSettings(
                    h200().field("mig.mode.current", "Enabled"),
                    "profiles: {cuda128: {min-memory: 60GiB}}")
                .fit("cuda128"))
        .isEqualTo("unknown");
  }

  @Test
  void anUncoveredGpuIsNotSentToANewerDriver() throws IOException {
    Run run =
        withSettings(
            ProbeLog.nvidia("Tesla K80", "3.7", "470.256.02", "11.4"),
            "profiles: {cuda128: {}}\nrules: {no-profile-fits: 'off'}");
    assertThat(run.reason("cuda128")).contains("CUDA 11.8 does").doesNotContain("driver");
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void aMismatchedLibraryIsNoCudaCompat() {
    Run run =
        with(
            h200()
                .section(
                    "nvidia-driver",
                    "kernel-module: 580.178.04",
                    "libcuda: /usr/lib/libcuda.so.610.43.02"),
            "cuda133");
    assertThat(run.findings()).containsExactly("error driver-library-mismatch");
    assertThat(run.recommended()).isNull();
  }

  @Test
  void aCanaryThatFailsWith222LeavesNothingNative() {
    ProbeLog failed =
        ProbeLog.h100()
            .section(
                "canary",
                "driver version=13000",
                "device index=0 bus=0000:00:06.0 capability=9.0 name=NVIDIA H100 80GB HBM3",
                "failed index=0 call=cuModuleLoadData code=222",
                "done");
    assertThat(with(failed, "cuda130").fit("cuda130")).isEqualTo("minor-compat");
  }
}
