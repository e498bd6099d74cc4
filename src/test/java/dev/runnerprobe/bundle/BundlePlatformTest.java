package dev.runnerprobe.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.binary.BinaryFile;
import dev.runnerprobe.text.Version;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BundlePlatformTest {
  @ParameterizedTest
  @CsvSource({
    "2.14, libjvm.so, manylinux_2_17_aarch64",
    "2.34, ld-linux-aarch64.so.1, manylinux_2_34_aarch64",
    "2.17, libstdc++.so.6, linux_aarch64"
  })
  void theTagIsWhatTheFilesNeed(String glibc, String needed, String tag) {
    List<BinaryFile> files =
        List.of(
            new BinaryFile(
                "lib/server/libjvm.so",
                null,
                null,
                Version.of("2.2.5"),
                null,
                List.of("libc.so.6"),
                null),
            new BinaryFile(
                "lib/libjava.so", null, null, Version.of(glibc), null, List.of(needed), null));
    assertThat(new BundlePlatform("linux", "aarch64").linuxTag(files)).isEqualTo(tag);
  }
}
