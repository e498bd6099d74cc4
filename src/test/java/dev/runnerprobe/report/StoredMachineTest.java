package dev.runnerprobe.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.cli.Run;
import dev.runnerprobe.facts.Host;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredMachineTest {
  @Test
  void aSavedReportKeepsWhatTheRuleNeedsOfTheHost(@TempDir Path folder) {
    Run.analyze(
        folder,
        """
        runnerprobe-transcript 1
        == section system
        | os: Linux
        | arch: aarch64
        | tegra: # R36 (release), REVISION: 4.3
        == status 0
        runnerprobe-end
        """,
        "--save",
        "saved.json");
    Node node = ReportJson.read(folder.resolve("saved.json"), "saved.json").nodes().get(0);
    Host host = StoredMachine.of(node).host();
    assertThat(host.os()).isEqualTo(Host.Os.LINUX);
    assertThat(host.l4t().major()).isEqualTo(36);
  }
}
