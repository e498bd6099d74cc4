package dev.runnerprobe.profile;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.hardware.VendorNames;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.Version;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the profiles of ROCm and other vendors ask for, and how ROCm's are judged. */
class VendorProfilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "ascend-cann850, torch==2.9.0+cpu, 8.5.0",
    "ascend-cann1000, torch==2.9.0+cpu, 10.0.0",
    "ascend-cann8.2, torch==2.9.0+cpu, 8.2",
    "enflame-tops1910, numpy<2, 1.9.10",
    "enflame-tops1106, numpy<2, 1.10.6",
    "enflame-tops1110, pyefml==1.1.10, 1.1.10",
    "metax-maca3720, flagtree==0.6.1+metax3.6, 3.7.2.0",
    "metax-maca3720, torch==2.10.0+metax3.8.1.0, 3.8.1.0",
    "metax-maca2330, numpy<2, 2.33.0",
    "hygon, torch==2.9.0+das.opt1.dtk2604, 26.04",
    "hygon-dtk25042, numpy<2, 25.04.2",
    "iluvatar, torch==2.7.1+corex.4.4.0, 4.4.0",
    "thead, torch==2.9.0+ppu2.0.0.oe, 2.0.0",
    "kunlunxin, torch==2.9.0+cu129,",
    "spacemit, torch==2.8.0+spacemit.0,",
    "amd-rocm72, numpy<2, 7.2",
    "amd-rocm714, numpy<2, 7.14",
    "amd-rocm624, numpy<2, 6.2.4",
    "amd-rocm100, numpy<2, 10.0",
    "amd-rocm72, torch==2.9.0+rocm6.4, 6.4",
  })
  void theWantedVersionComesFromAPinOrElseTheName(String name, String pin, String wanted) {
    assertThat(SdkVersions.wanted(name, List.of(pin), null)).isEqualTo(Version.parse(wanted));
  }

  @ParameterizedTest
  @CsvSource({
    "kunlunxin-cu129, kunlunxin",
    "kunlunxin-xpu, kunlunxin",
    "hygon-rocm, hygon",
    "intel-cuda128, nvidia",
    "intel-gaudi, habana",
    "rocm6.4, amd",
    "linux-amd64,",
  })
  void aBorrowedWordDoesNotDecideTheVendor(String name, String vendor) {
    assertThat(Objects.toString(VendorNames.namedIn(name), null)).isEqualTo(vendor);
  }

  private Run judge(String targets, String... profiles) {
    String agents =
        Stream.of(targets.split(" "))
            .map(target -> "Name: " + target + "\nMarketing Name: GPU\nVendor Name: AMD\n")
            .collect(joining());
    return Run.analyze(
        folder,
        agents,
        Stream.of(profiles).flatMap(one -> Stream.of("--profile", one)).toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource({
    "gfx942, amd-rocm60, native",
    "gfx950, amd-rocm64, incompatible",
    "gfx950, torch==2.10.0+rocm7.1, native",
    "gfx1151, rocm/pytorch:rocm7.1_ubuntu24.04_py3.12, unknown",
    "gfx1151, rocm/dev-ubuntu-24.04:7.2, native",
    "gfx1101, amd-rocm60, incompatible",
    "gfx1101, amd-rocm624, native",
    "gfx1031, amd-rocm72, incompatible",
    "gfx942 gfx950, amd-rocm64, incompatible",
    "gfx942, amd-rocm57, unknown",
    "gfx942, cu128, incompatible",
  })
  void rocmIsJudgedByEveryGpusTarget(String targets, String profile, String fit) {
    assertThat(judge(targets, profile).fit(profile)).isEqualTo(fit);
  }

  @Test
  void theNewestReleaseWithTheTargetIsRecommended() {
    Run run = judge("gfx906", "amd-rocm64", "amd-rocm714", "amd-rocm72");
    assertThat(run.recommended()).isEqualTo("amd-rocm72");
    assertThat(run.reason("amd-rocm714")).contains("ROCm 7.2 does");
  }

  @Test
  void theWayOutOfOneUncoveredGpuIsToHideIt() {
    assertThat(judge("gfx1100 gfx1031", "amd-rocm72").reason("amd-rocm72"))
        .contains("does not support gfx1031", "ROCR_VISIBLE_DEVICES");
  }

  @ParameterizedTest
  @CsvSource({"amd-smi, native", "rocm-smi-names, native", "rocm-smi-old, unknown"})
  void withoutATargetTheNameMayTellIt(String fixture, String fit) {
    String text = Decoding.resource(VendorProfilesTest.class, "/vendors/" + fixture + ".txt");
    assertThat(Run.analyze(folder, text, "--profile", "amd-rocm72").fit("amd-rocm72"))
        .isEqualTo(fit);
  }
}
