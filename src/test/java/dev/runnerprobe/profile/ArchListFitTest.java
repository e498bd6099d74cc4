package dev.runnerprobe.profile;

import static org.assertj.core.api.Assertions.assertThat;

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

/** How a list under {@code archs:} is read and judged for NVIDIA GPUs. */
class ArchListFitTest {
  @TempDir Path folder;

  private Run judge(Object machine, String cuda, String archs) throws IOException {
    Files.writeString(
        folder.resolve("builds.yml"),
        "profiles: {mine: {vendor: nvidia, cuda: '%s', archs: '%s'}}".formatted(cuda, archs));
    return Run.analyze(folder, machine, "--profiles-from", "builds.yml");
  }

  private static ProbeLog gpu(String capability) {
    return ProbeLog.nvidia("NVIDIA Z900", capability, "580.82.07", "13.0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      10.3 | 8.0;9.0a;10.0a | incompatible
      10.0 | 8.0;9.0a;10.0a | native
      12.1 | sm_120a        | incompatible
      10.0 | 9.0a+PTX       | incompatible
      10.3 | 10.0f          | native
      10.0 | 10.3f          | incompatible
      12.0 | 10.0f+PTX      | incompatible
      10.3 | compute_100f   | native
      """)
  void aIsForOneCapabilityAndFForItsFamily(String capability, String archs, String fit)
      throws IOException {
    assertThat(judge(gpu(capability), "13.0", archs).fit("mine")).isEqualTo(fit);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      12.0 | 8.0;9.0+PTX | compute_90 PTX for sm_120
      9.0  | compute_80  | compute_80 PTX for sm_90
      8.7  | 8.0+PTX     | compute_80 PTX for sm_87
      9.0  | Ampere      | compute_86 PTX for sm_90
      """)
  void ptxReachesLaterGpus(String capability, String archs, String reason) throws IOException {
    Run run = judge(gpu(capability), "12.8", archs);
    assertThat(run.fit("mine")).isEqualTo("native");
    assertThat(run.reason("mine")).contains("the first start compiles", reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      550.54.15  | 12.4 | 12.8 | 8.0+PTX    | incompatible   | error 222
      550.54.15  | 12.4 | 12.8 | compute_90 | incompatible   | error 222
      550.54.15  | 12.4 | 12.8 | 9.0+PTX    | minor-compat   | sm_90 binaries run
      550.54.15  | 12.4 | 12.8 | 10.0+PTX   | incompatible   | has no code for
      555.42.06  | 12.5 | 12.6 | 8.0+PTX    | minor-compat   | the first start compiles
      535.183.06 | 12.9 | 12.8 | 8.0+PTX    | forward-compat | the first start compiles
      615.71.10  | 13.4 | 13.5 | 8.0+PTX    | incompatible   | error 222
      """)
  void ptxNeedsADriverThatCompilesItsVersion(
      String driver, String shown, String cuda, String archs, String fit, String reason)
      throws IOException {
    Run run = judge(ProbeLog.nvidia("NVIDIA H100 PCIe", "9.0", driver, shown), cuda, archs);
    assertThat(run.fit("mine")).isEqualTo(fit);
    assertThat(run.reason("mine")).contains(reason);
  }

  @Test
  void theCanarysPtxLimitOutranksTheDriversVersion() throws IOException {
    ProbeLog machine =
        ProbeLog.h100().replace("highest=9.0 refused=9.1", "highest=8.8 refused=9.0");
    assertThat(judge(machine, "13.0", "8.0+PTX").reason("mine")).contains("error 222");
    assertThat(judge(machine, "12.9", "8.0+PTX").fit("mine")).isEqualTo("native");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      9.0  | 12.8 | 50-virtual      | native
      9.0  | 12.8 | 90a-real        | native
      10.0 | 12.8 | 90a-real        | incompatible
      9.0  | 12.8 | 80              | native
      9.0  | 12.8 | 80-real         | incompatible
      9.0  | 12.8 | sm_80           | incompatible
      8.6  | 12.8 | 75-real;80-real | native
      8.9  | 12.8 | all-major       | native
      7.5  | 13.0 | all-major       | native
      7.0  | 13.0 | all             | incompatible
      12.0 | 12.4 | all             | native
      9.0  | 12.7 | all             | unknown
      9.0  | 12.8 | native          | unknown
      7.0  | 13.0 | native          | incompatible
      7.5  | 12.8 | Ampere Hopper   | incompatible
      8.7  | 12.8 | Ampere+Tegra    | native
      9.0  | 12.8 | gfx942          | unknown
      """)
  void readsTheSpellingsOfCMakeNvccAndTorch(
      String capability, String cuda, String archs, String fit) throws IOException {
    assertThat(judge(gpu(capability), cuda, archs).fit("mine")).isEqualTo(fit);
  }

  @ParameterizedTest
  @CsvSource({"80-imaginary", "9.0b", "sm_80-real", "all+PTX", "gfx90a:xnack", "gfx13-generic"})
  void refusesAWordThatIsNoTarget(String word) throws IOException {
    Run run = judge(gpu("9.0"), "12.8", word);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(word);
  }

  @Test
  void aDgxStationsDisplayGpuNeedsNoCode() throws IOException {
    ProbeLog station =
        ProbeLog.nvidia("NVIDIA A100-SXM4-80GB", "8.0", "580.82.07", "13.0")
            .secondGpu(Map.of("name", "NVIDIA DGX Display", "compute_cap", "7.5"));
    assertThat(judge(station, "12.8", "8.0").fit("mine")).isEqualTo("native");
  }
}
