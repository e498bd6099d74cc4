package dev.runnerprobe.parse;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.testing.Shared;
import dev.runnerprobe.text.Decoding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The output of ROCm's and other vendors' tools, as it is printed and as it is pasted. */
@Tag("slow")
class VendorToolsTest {
  /** Fixture, vendor, driver, SDK, whether the list is whole, then each kind of GPU. */
  private static final String READINGS =
      """
      amd-smi | amd 6.16.6 7.1.0 true | 2× AMD Instinct MI325X 262128 null
      amd-smi-json | amd 6.14.14 null true | 2× AMD Radeon AI PRO R9700 32624 gfx1201
      amd-smi-static | amd 6.12.12 null false | 2× AMD Instinct MI300X 196592 gfx942
      cnmon | cambricon 6.2.12 null true | 2× MLU590-M9 81920 null
      cnmon-old | cambricon 4.15.3 null true | 2× MLU270-S4 16384 null
      efsmi | enflame 1.9.10 null false | 2× Enflame S60 42976 null
      hl-smi | habana 1.19.0-1a2b3c4 null true | 2× HL-225 98304 null
      hy-smi | hygon null null true | 2× null null null
      ixsmi | iluvatar 4.2.1 null true | 2× Iluvatar MR-V100 32768 null
      mthreads-gmi | mthreads 3.1.0-server null true | 2× MTT S4000 49152 null
      mx-smi | metax 3.6.11 3.7.2.0 true | 2× MetaX C550 65536 null
      mx-smi-old | metax 2.8.5 2.25.2.8 true | 2× MXC500 VF 32768 null
      npu-smi-950 | ascend 25.7.0 9.0.0 true | 1× Ascend950DT 98304 null
      npu-smi-chips | ascend 23.0.3 null true | 1× 310P3 43693 null, 1× 310P3 44280 null
      npu-smi-hbm | ascend 25.3.rc1.2 null true | 2× 910B4 32768 null
      ppu-smi | thead 1.5.0-0a1b2c null true | 2× PPU-ZW810E 98304 null
      rocm-smi-csv | amd null null true | 2× Radeon RX 7900 XT 20464 gfx1100
      rocm-smi-fields | amd 6.8.5 null true | 2× AMD Instinct MI250X 65520 gfx90a
      rocm-smi-hardware | amd null null true | 2× null null gfx908
      rocm-smi-json | amd 6.10.5 null true | 2× Navi 21 [Radeon RX 6800/6800 XT / 6900 XT] 16368 gfx1030
      rocm-smi-json-hygon | hygon null null true | 1× Z100L 32752 null
      rocm-smi-names | amd null null true | 2× Instinct MI210 null null
      rocm-smi-nodes | amd null null true | 2× null null gfx950
      rocm-smi-old | amd null null true | 3× null null null
      rocminfo | amd 6.12.12 null true | 2× AMD Radeon PRO W7900 46064 gfx1100
      rocminfo-hygon | hygon null null true | 1× K100_AI 65520 gfx928
      tsm_smi | tsingmicro null null true | 2× TX8110-256-00 65536 null
      xpu-smi-intel | intel null null false | 2× Intel(R) Data Center GPU Max 1100 null null
      xpu-smi-intel-2 | intel null null false | 1× Intel(R) Arc(TM) B570 10172 null
      xpu-smi-kunlunxin | kunlunxin 515.58 null true | 2× P800 PCIe 98304 null
      """;

  static List<String> names() {
    return READINGS.lines().map(line -> line.split(" ", 2)[0]).toList();
  }

  private static String fixture(String name) {
    return Decoding.resource(VendorToolsTest.class, "/vendors/" + name + ".txt");
  }

  private static String summary(String text) {
    Machine machine = MachineReader.read(text);
    if (machine == null || !machine.symptoms().isEmpty()) {
      return machine == null ? "no machine" : machine.symptoms().toString();
    }
    assertThat(machine.driverCuda()).isNull();
    Map<String, Integer> kinds = new TreeMap<>();
    for (Gpu gpu : machine.gpusSeen()) {
      kinds.merge(gpu.name() + " " + gpu.memoryTotalMib() + " " + gpu.gfx(), 1, Integer::sum);
    }
    return "%s %s %s %s | %s"
        .formatted(
            Objects.toString(machine.vendor(), null),
            machine.driver(),
            machine.software().sdk(),
            machine.gpusComplete(),
            kinds.entrySet().stream()
                .map(e -> e.getValue() + "× " + e.getKey())
                .collect(joining(", ")));
  }

  @Test
  void eachFormatIsRead() {
    assertThat(names().stream().map(name -> name + " | " + summary(fixture(name))))
        .containsExactlyElementsOf(READINGS.lines().toList());
  }

  @ParameterizedTest
  @MethodSource("names")
  void aPasteReadsAsTheOutputDoes(String name) {
    String text = fixture(name);
    List<String> pastes =
        List.of(
            "It fails on this machine:\n```text\n" + text + "```\nAny idea why?\n",
            text.replaceAll("(?m)^", "> "),
            text.replaceAll("(?m)^", "2026-03-04T05:06:07.1234567Z "),
            text.replaceAll("(?m)^", "Mar 04 05:06:07 node7 runner[812]: "),
            text.replaceAll("[ \t]+", " "),
            text.replace("\n", "\r\n"),
            text.replace('\n', ' ') + "\n",
            text + "$ again\n" + text);
    assertThat(pastes).allSatisfy(paste -> assertThat(summary(paste)).isEqualTo(summary(text)));
  }

  @ParameterizedTest
  @MethodSource("names")
  void aCutOrWrappedPasteGivesLessButNothingWrong(String name) {
    assertDamageOnlyLoses(fixture(name));
  }

  @Test
  void soDoesARealOneThatIsCutOrWrapped() throws IOException {
    try (Stream<Path> folders = Files.list(Shared.file("machines"))) {
      List<Path> real =
          folders
              .filter(path -> path.getFileName().toString().matches("(rocm|vendor)-.*"))
              .toList();
      assertThat(real).isNotEmpty();
      for (Path folder : real) {
        assertDamageOnlyLoses(Files.readString(folder.resolve("input.txt")));
      }
    }
  }

  private static void assertDamageOnlyLoses(String text) {
    Machine whole = MachineReader.read(text);
    for (int end = 0; end < text.length(); end += 1 + text.length() / 400) {
      // Nothing shows that a CSV was cut between two rows.
      if (!(text.startsWith("device,") && text.substring(0, end).endsWith("\n"))) {
        assertNoMoreThan(whole, text.substring(0, end));
      }
    }
    for (String lines : List.of(text, text.replaceAll("\\s+", " ") + "\n")) {
      for (int width = 30; width <= 120; width += 7) {
        assertNoMoreThan(whole, lines.replaceAll("(.{" + width + "})(?=.)", "$1\n"));
        assertNoMoreThan(
            whole, lines.replaceAll("(?m)\\G(?:(.{0," + width + "})(?: |\n)|(\\S+\\s))", "$1$2\n"));
      }
    }
  }

  private static void assertNoMoreThan(Machine whole, String damaged) {
    Machine part = MachineReader.read(damaged);
    if (part == null) {
      return;
    }
    List<Object> read = facts(part);
    List<Object> truth = facts(whole);
    assertThat(part.symptoms()).as(damaged).isEmpty();
    assertThat(read.size()).as(damaged).isLessThanOrEqualTo(truth.size());
    if (part.gpus() != null && part.gpusComplete()) {
      assertThat(part.gpus()).as(damaged).hasSameSizeAs(whole.gpus());
    }
    for (int i = 0; i < read.size(); i++) {
      assertThat(read.get(i)).as(damaged).isIn(null, truth.get(i));
    }
  }

  private static List<Object> facts(Machine machine) {
    List<Object> facts = new ArrayList<>();
    Collections.addAll(
        facts,
        Objects.toString(machine.vendor(), null),
        machine.driver(),
        machine.software().sdk());
    for (Gpu gpu : machine.gpusSeen()) {
      Collections.addAll(facts, gpu.name(), gpu.memoryTotalMib(), gpu.memoryUsedMib(), gpu.gfx());
    }
    return facts;
  }

  @Test
  void noSpliceOfTwoOutputsThrows() {
    Random random = new Random(3);
    List<String> texts = names().stream().map(VendorToolsTest::fixture).toList();
    for (int i = 0; i < 3000; i++) {
      String one = texts.get(random.nextInt(texts.size()));
      String other = i % 2 == 0 ? one : texts.get(random.nextInt(texts.size()));
      String text =
          one.substring(0, random.nextInt(one.length()))
              + other.substring(random.nextInt(other.length()));
      org.assertj.core.api.Assertions.assertThatCode(() -> MachineReader.read(text))
          .as(text)
          .doesNotThrowAnyException();
    }
  }

  @Test
  void twoMachinesInOneFileAreSaidToBeSo() {
    List<String> merged = new ArrayList<>();
    for (String one : names()) {
      for (String other : names()) {
        if (!one.equals(other)
            && !summary(fixture(one) + "\n" + fixture(other)).contains("SEVERAL_MACHINES")) {
          merged.add(one + " + " + other);
        }
      }
    }
    // A list that may be cut, and a longer one that names nothing, may well be of one machine.
    assertThat(merged)
        .containsOnly("amd-smi-static + rocm-smi-old", "rocm-smi-old + amd-smi-static");
  }

  @Test
  void rocmsToolsAddUpThoughTheyNameAGpuDifferently() {
    String rocminfo =
        fixture("rocminfo")
            .replace("6.12.12", "6.10.5")
            .replace("gfx1100", "gfx1030")
            .replace("47169536", "16760832")
            .replace("PRO W7900", "RX 6800 XT");
    assertThat(summary(rocminfo + fixture("rocm-smi-json")))
        .matches("amd 6.10.5 null true \\| 2× [^×]*6800 XT[^×]* 16368 gfx1030");
  }

  @Test
  void rocminfoIsReadThroughGrep() {
    String names = fixture("rocminfo").replaceAll("(?m)^(?!.*Name:).*\n", "");
    assertThat(summary(names))
        .isEqualTo("amd null null false | 2× AMD Radeon PRO W7900 null gfx1100");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mx-smi", "npu-smi-hbm", "rocm-smi-old", "rocm-smi-fields"})
  void aListWithRowsTakenOutIsNotWhole(String name) {
    String elided = fixture(name).replaceAll("(?m)^(?:\\| [16] |2 |GPU\\[1).*$", "...");
    assertThat(MachineReader.read(elided).gpusComplete()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run npu-smi info, mx-smi or rocm-smi, and paste what it says",
        "bash: mthreads-gmi: not found",
        "GPU[0] : ready",
        "{\"card0\": {\"suit\": \"hearts\"}}",
        "device,Owner\ncard0,ops",
        "GPU: 0\n  LOAD: 3",
        "hipcc --offload-arch=gfx942 a.cpp",
      })
  void talkOfAToolIsNoMachine(String text) {
    assertThat(summary(text + "\n")).isEqualTo("no machine");
  }

  @Test
  void jsonWithSortedKeysMixesNoGpusUp() {
    String cards =
        IntStream.range(0, 12)
            .mapToObj(i -> "\"card" + i + "\": {\"GFX Version\": \"gfx942\"}")
            .sorted()
            .collect(joining(", ", "{", "}\n"));
    assertThat(MachineReader.read(cards).gpuCount()).isEqualTo(12);
    assertThat(
            MachineReader.read(
                """
                [{"asic": {"market_name": "A"}, "gpu": 0, "vram": {"size": "512 MB"}},
                 {"asic": {"market_name": "B"}, "gpu": 1, "vram": {"size": "32624 MB"}}]
                """))
        .isNull();
  }
}
