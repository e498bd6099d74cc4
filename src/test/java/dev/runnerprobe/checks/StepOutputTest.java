package dev.runnerprobe.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.secret.Masks;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.TimeLimit;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a step prints tells nothing of the machine. */
class StepOutputTest {
  private static final String PROBE =
      Decoding.resource(StepOutputTest.class, "/transcripts/h200-pass.txt")
          .replace("runnerprobe-end\n", "");
  private static final String MISLEADING =
      "| Failed to initialize NVML: Driver/library version mismatch\n| GPU 0: Tesla K80 (UUID: GPU-1)\n";
  private static final String END = "== exit 0 1\n== done\n== status 0\nrunnerprobe-end\n";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"| filler, 1", "| filler, 90000", "== skip 0, 50"})
  void aSavedLogGivesWhatItsProbeAloneGives(String line, int times) {
    String steps =
        "== section checks\n== stdout\n" + (line + "\n").repeat(times) + MISLEADING + END;

    assertThat(Run.analyze(folder, PROBE + steps).node())
        .isEqualTo(Run.analyze(folder, PROBE + "runnerprobe-end\n").node());
  }

  @Test
  void anotherToolsHeadingHidesNothing() {
    assertThat(
            Run.analyze(folder, "== stdout\nGPU 0: Tesla K80 (UUID: GPU-1)\n")
                .node()
                .at("/facts/gpus"))
        .hasSize(1);
  }

  @Test
  void theEndOfALogShowsNoMachine() throws IOException {
    assertThat(Run.analyze(folder, "== stderr\n" + MISLEADING + END).err())
        .contains("shows no machine");
    assertThat(
            new CheckTranscript(
                    () -> new StringReader(MISLEADING + END),
                    List.of(),
                    new Masks(),
                    TimeLimit.NONE)
                .machine())
        .isEmpty();
  }
}
