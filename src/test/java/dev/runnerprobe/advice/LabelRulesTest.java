package dev.runnerprobe.advice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.hardware.LabelClaims;
import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LabelRulesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      h100                       | NVIDIA H200             | true
      H100                       | NVIDIA H100 NVL         | false
      h20                        | NVIDIA H200             | true
      a10                        | NVIDIA A100-SXM4-80GB   | true
      a10                        | NVIDIA A10G             | false
      l4                         | NVIDIA L40S             | true
      b200                       | NVIDIA GB200            | false
      rtx4090                    | NVIDIA GeForce RTX 3090 | true
      gpu-3090                   | NVIDIA GeForce RTX 3090 | false
      a100-or-h100               | NVIDIA H100 PCIe        | false
      a100                       | NVIDIA PG506-232        | false
      8xh100                     | NVIDIA H100 PCIe        | true
      h100x1                     | NVIDIA H100 PCIe        | false
      linux-h100-x64             | NVIDIA H100 PCIe        | false
      linux-4gpu                 | NVIDIA H100 PCIe        | true
      8-gpu-h100                 | NVIDIA H100 PCIe        | true
      cuda-12.8-gpu              | NVIDIA H100 PCIe        | false
      h100-512gb-ram             | NVIDIA H100 PCIe        | false
      gpu-8                      | NVIDIA H100 PCIe        | false
      a100-40gb                  | NVIDIA A100-SXM4-80GB   | true
      a100-80gb                  | NVIDIA A100-SXM4-80GB   | false
      linux.g5.4xlarge.nvidia    | NVIDIA A10G             | false
      a2-highgpu-1g              | NVIDIA A100-SXM4-80GB   | false
      p4d-amd                    | NVIDIA A100-SXM4-80GB   | false
      rocm                       | NVIDIA A100-SXM4-80GB   | true
      """)
  void holdsALabelAgainstTheGpu(String label, String gpu, boolean mismatch) {
    Run run =
        Run.analyze(folder, ProbeLog.nvidia(gpu, "9.0", "580.95.05", "13.0"), "--label", label);
    assertThat(run.problems()).isEqualTo(mismatch ? List.of("warning label-mismatch") : List.of());
  }

  @ParameterizedTest
  @CsvSource({
    "gpu,true",
    "h100sxm,true",
    "8h100,true",
    "amdgpu,true",
    "gpurunner,true",
    "dgx,true",
    "hopper,true",
    "nogpu,false",
    "linux-npu,true",
    "cuda,true",
    "mi300,true",
    "ascend-910b,true",
    "t4,true",
    "ubuntu-24.04,false",
    "linux-amd64,false",
    "intel,false",
    "no-gpu,false",
    "cuda-build-cpu,false",
    "macos-m4,false",
    "windows-2022,false"
  })
  void knowsWhetherALabelNamesAnAccelerator(String label, boolean names) {
    assertThat(LabelClaims.of(label).namesAccelerator()).isEqualTo(names);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {gpu: H200, count: 1, profile: nvidia-cuda130} | ''
      {gpu: A100}                                    | warning label-mismatch
      {gpu: H200, count: 8}                          | error gpu-missing
      {gpu: H200, count: 0}                          | warning label-mismatch
      {gpu: H200, profile: nvidia-cuda114}           | error profile-mismatch
      {gpu: H200, profile: nvidia-cuda133}           | warning profile-mismatch
      {gpu: H200, profile: cu128}                    | info profile-mismatch
      """)
  void theSettingsSayWhatALabelMeans(String entry, String findings) throws IOException {
    Files.writeString(folder.resolve("settings.yml"), "runners: {h100: " + entry + "}");
    ProbeLog machine =
        ProbeLog.nvidia("NVIDIA H200", "9.0", "580.95.05", "13.0").section("target", "label: h100");
    assertThat(
            String.join(",", Run.analyze(folder, machine, "--config", "settings.yml").findings()))
        .isEqualTo(findings);
  }
}
