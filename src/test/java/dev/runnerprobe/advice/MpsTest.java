package dev.runnerprobe.advice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.text.Decoding;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The Multi-Process Service wants the exclusive mode, and its server is not a leftover job. */
class MpsTest {
  private static final String EXCLUSIVE = "warning compute-exclusive";

  @TempDir Path folder;

  private List<String> problems(Object text) {
    return Run.analyze(folder, text).problems();
  }

  private static String output(String name) {
    return Decoding.resource(MpsTest.class, "/outputs/" + name);
  }

  @Test
  void theProbeSeesItsDaemonOrItsServer() {
    ProbeLog exclusive =
        ProbeLog.h100().withoutTableRows().field("compute_mode", "Exclusive_Process");
    assertThat(problems(exclusive)).containsExactly(EXCLUSIVE);
    assertThat(problems(exclusive.replace("| visible-devices", "| mps: yes\n| visible-devices")))
        .isEmpty();
    assertThat(problems(exclusive.section("nvidia-apps", "00000000:00:06.0, 28 MiB, mps")))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "1, C, nvidia-cuda-mps-server, true",
    "1, C, ...cuda-mps-server, true",
    "1, M+C, python3, true",
    "1, C, python3, false",
    "0, M+C, python3, false"
  })
  void aTableShowsItForEachGpu(int gpu, String type, String name, boolean seen) {
    String table =
        output("table-570.txt")
            .replaceFirst(
                "0 +N/A +N/A +4120 +C +python3", gpu + " N/A N/A 4120 " + type + " " + name);
    assertThat(problems(table).contains(EXCLUSIVE)).isEqualTo(!seen);
  }

  @ParameterizedTest
  @ValueSource(strings = {"query-575.txt", "query-575.xml"})
  void soDoesTheFullQuery(String name) {
    String exclusive = output(name).replaceAll("Default(?=\n|<)", "Exclusive_Process");
    assertThat(problems(exclusive)).contains(EXCLUSIVE);
    assertThat(problems(exclusive.replace("trainer", "nvidia-cuda-mps-server")))
        .doesNotContain(EXCLUSIVE);
    assertThat(problems(exclusive.replaceAll("(?<=: |>)C(?=\n|<)", "M+C")))
        .doesNotContain(EXCLUSIVE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "4120, nvidia-cuda-mps-server, 28 MiB | true",
        "root 812 1 0 09:14 ? 00:00:00 /usr/bin/nvidia-cuda-mps-control -d | true",
        "ana 977 1 0 09:15 pts/0 00:00:00 grep nvidia-cuda-mps | false",
        "$ echo quit > nvidia-cuda-mps-control | false"
      })
  void soDoesAListOfProcessesBesideIt(String line, boolean seen) {
    assertThat(problems(output("table-570.txt") + line + "\n").contains(EXCLUSIVE))
        .isEqualTo(!seen);
  }
}
