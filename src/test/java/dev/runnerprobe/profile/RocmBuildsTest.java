package dev.runnerprobe.profile;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which list of gfx targets a ROCm wheel, image or release is judged by. */
class RocmBuildsTest {
  @TempDir Path folder;

  private static String rocminfo(String targets) {
    return Stream.of(targets.split(" "))
        .map(target -> "Name: " + target + "\nMarketing Name: GPU\nVendor Name: AMD\n")
        .collect(joining());
  }

  private Run with(String targets, String spec) {
    return Run.analyze(folder, rocminfo(targets), "--profile", spec);
  }

  private Run withKeys(String targets, String keys) throws IOException {
    Files.writeString(folder.resolve("builds.yml"), "profiles: {amd: {" + keys + "}}");
    return Run.analyze(folder, rocminfo(targets), "--profiles-from", "builds.yml");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      gfx1201 | torch==2.6.0+rocm6.2.4                   | incompatible
      gfx1102 | torch==2.6.0+rocm6.2.4                   | incompatible
      gfx1102 | torch==2.7.0+rocm6.2.4                   | native
      gfx1201 | torch==2.7.0+rocm6.2.4                   | unknown
      gfx1201 | torch==2.7.0+rocm6.3                     | native
      gfx1101 | torch==2.5.1+rocm6.1                     | incompatible
      gfx1101 | torch==2.6.0+rocm6.1                     | native
      gfx1151 | torch==2.10.0+rocm7.0                    | native
      gfx1151 | torch==2.10.0+rocm7.1                    | native
      gfx1103 | torch==2.11.0+rocm7.2                    | incompatible
      gfx1103 | torch==2.13.0+rocm7.2                    | native
      gfx906  | torch==1.13.0+rocm5.2                    | native
      gfx942  | torch==2.99.0+rocm7.2                    | unknown
      gfx1151 | https://download.pytorch.org/whl/rocm7.1 | native
      gfx1151 | rocm7.1                                  | native
      gfx1102 | torchvision==0.21.0+rocm6.2.4            | incompatible
      """)
  void aWheelGoesByItsTorchVersion(String gfx, String spec, String fit) {
    assertThat(with(gfx, spec).fit(spec)).isEqualTo(fit);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      gfx1151 | torch==2.10.0.dev20250930+rocm7.0 | incompatible
      gfx1151 | torch==2.10.0.dev20251009+rocm7.0 | unknown
      gfx1151 | torch==2.10.0.dev20251101+rocm7.0 | native
      gfx1102 | torch==2.7.0.dev20250201+rocm6.3  | incompatible
      """)
  void aNightlyGoesByItsDay(String gfx, String spec, String fit) {
    assertThat(with(gfx, spec).fit(spec)).isEqualTo(fit);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      gfx942  | vllm==0.11.0+rocm7.0               | unknown
      gfx942  | example/trainer:rocm7.2            | native
      gfx1030 | example/trainer:rocm7.2            | unknown
      gfx1030 | rocm/dev-ubuntu-24.04:7.2          | native
      gfx1030 | rocm/pytorch:rocm7.2.4_ubuntu24.04 | native
      gfx906  | rocm/pytorch:rocm7.2.4_ubuntu24.04 | unknown
      gfx1102 | rocm/pytorch:rocm7.0.2_ubuntu24.04 | unknown
      gfx942  | torch[device-gfx942]==2.12.0+rocm10.0.0  | native
      gfx942  | torch[device-gfx1100]==2.12.0+rocm10.0.0 | incompatible
      gfx942  | torch[device-all]==2.12.0+rocm10.0.0     | native
      gfx942  | cupy-rocm-7-0                      | unknown
      gfx942  | torch==2.14.0+rocm10.1.0           | native
      """)
  void anotherPublishersBuildIsNotJudgedByTheWholeRelease(String gfx, String spec, String fit) {
    assertThat(with(gfx, spec).fit(spec)).isEqualTo(fit);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      gfx1151        | amd-rocm64             | ROCm 7.2 does
      gfx1151        | amd-rocm71             | ROCm 7.2 does
      gfx950         | amd-rocm62             | ROCm 7.0 does
      gfx950 gfx1152 | amd-rocm62             | ROCm 7.0 does
      gfx950 gfx1031 | amd-rocm62             | ROCm 10.0 does
      gfx1201        | torch==2.6.0+rocm6.2.4 | torch 2.7+rocm6.3 does
      """)
  void theWayOutIsTheSmallestUpgrade(String gfx, String spec, String wayOut) {
    assertThat(with(gfx, spec).reason(spec)).contains(wayOut);
  }

  @Test
  void aProfileWithNoVersionIsUnknown() throws IOException {
    assertThat(withKeys("gfx942", "rocm_version: '7.2'").fit("amd")).isEqualTo("unknown");
  }

  @Test
  void theNewestReleasesAreKnownAndBuiltIn() {
    assertThat(with("gfx90a", "amd-rocm101").fit("amd-rocm101")).isEqualTo("native");
    assertThat(Run.analyze(folder, rocminfo("gfx942")).recommended()).isEqualTo("amd-rocm102");
    assertThat(Run.analyze(folder, rocminfo("gfx906")).recommended()).isEqualTo("amd-rocm72");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      gfx1151 | gfx11-generic               | native
      gfx1201 | gfx11-generic               | incompatible
      gfx950  | gfx9-4-generic              | native
      gfx90a  | gfx9-generic                | incompatible
      gfx90a  | gfx90a:xnack-               | native
      gfx90a  | gfx90a:xnack+               | unknown
      gfx90a  | gfx90a:xnack+;gfx90a:xnack- | native
      gfx90a  | gfx90a:sramecc+:xnack-      | unknown
      gfx942  | gfx90a:xnack-               | incompatible
      gfx942  | native                      | unknown
      """)
  void readsGenericTargetsAndFeatures(String gfx, String archs, String fit) throws IOException {
    assertThat(withKeys(gfx, "archs: '" + archs + "'").fit("amd")).isEqualTo(fit);
  }

  @ParameterizedTest
  @CsvSource({"gfx1100 gfx1036, native", "gfx1036 gfx1100, unknown", "gfx1036, incompatible"})
  void aProcessorsOwnGraphicsDoNotRuleOutTheCard(String targets, String fit) {
    Run run = with(targets, "amd-rocm72");
    assertThat(run.fit("amd-rocm72")).isEqualTo(fit);
    assertThat(run.findingIds()).doesNotContain("mixed-gpus");
  }

  @ParameterizedTest
  @CsvSource({
    "7449, gfx1100", "744a, gfx1100", "744b, gfx1100", "7460, gfx1101", "7461, gfx1101",
    "74a9, gfx942", "74bd, gfx942", "75a8, gfx950", "73ae, gfx1030", "73e3, gfx1032",
    "1900, gfx1103"
  })
  void aDeviceIdTellsTheTarget(String id, String gfx) {
    String rocmSmi =
        """
        ===== ROCm System Management Interface =====
        ===== ID =====
        GPU[0]\t\t: Device ID: \t\t0x%s
        =====
        """
            .formatted(id);
    assertThat(Run.analyze(folder, rocmSmi, "--profile", "amd-rocm101").reason("amd-rocm101"))
        .contains("has code for " + gfx);
  }
}
