package dev.runnerprobe.probe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.Shared;
import dev.runnerprobe.text.Decoding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real probe on machines made of stand-in tools and SDK folders, through to the answer. */
@Tag("slow")
class VendorProbeTest {
  private static final String MUSA =
      "{\n\"mcc\":\t{\n\"version\":\t\"9.9.9\"\n},\n\"musa_toolkits\":\t{\n\"version\":\t\"%s\"\n}\n}";

  @TempDir Path folder;
  private Path tools;
  private Path root;

  /** A profile, and a machine on which it is the one to use. */
  private record Case(String profile, String tool, String output, String file, String content) {
    boolean namesVersion() {
      return !file.isEmpty();
    }
  }

  private static final List<Case> CASES =
      List.of(
          ascend("ascend-cann850", "8.5.0"),
          ascend("ascend-cann900", "9.0.0"),
          cambricon("cambricon-neuware443", "4.4.3"),
          cambricon("cambricon-neuware472", "4.7.2"),
          new Case("enflame-tops1910", "efsmi", "efsmi", "opt/tops/package", "1.9.10-1"),
          new Case("enflame-tops1106", "efsmi", "efsmi", "opt/tops/package", "1.10.6-1"),
          new Case("hygon", "hy-smi", "hy-smi", "opt/dtk/.info/rocm_version", "26.04"),
          new Case(
              "iluvatar",
              "ixsmi",
              "ixsmi",
              "usr/local/corex/release-corex.txt",
              "Iluvatar CoreX SDK 4.4.0"),
          new Case("kunlunxin", "xpu-smi", "xpu-smi-kunlunxin", "", ""),
          new Case("metax-maca3720", "mx-smi", "mx-smi", "opt/maca/Version.txt", "Version:3.7.2.0"),
          new Case("metax-maca3810", "mx-smi", "mx-smi", "opt/maca/Version.txt", "Version:3.8.1.0"),
          mthreads("mthreads-musa436", "4.3.6"),
          mthreads("mthreads-musa520", "5.2.0"),
          new Case("spacemit", "spacemit-tcm-smi", "", "", ""),
          new Case("sunrise", "pt_smi", "", "", ""),
          new Case(
              "thead",
              "ppu-smi",
              "ppu-smi",
              "usr/local/PPU_SDK/release.yaml",
              "version: 2.0.0-0a1b2c"),
          new Case("tsingmicro", "tsm_smi", "tsm_smi", "", ""));

  private static Case ascend(String profile, String version) {
    return new Case(
        profile,
        "npu-smi",
        "npu-smi-hbm",
        "usr/local/Ascend/cann/aarch64-linux/ascend_toolkit_install.info",
        "package_name=Ascend-cann-toolkit\ninnerversion=1.2\nversion=" + version);
  }

  private static Case cambricon(String profile, String version) {
    return new Case(
        profile, "cnmon", "cnmon", "usr/local/neuware/version.txt", "Neuware Version " + version);
  }

  private static Case mthreads(String profile, String version) {
    return new Case(
        profile,
        "mthreads-gmi",
        "mthreads-gmi",
        "usr/local/musa/version.json",
        MUSA.formatted(version));
  }

  static List<Case> cases() {
    return CASES;
  }

  @BeforeEach
  void aMachineWithNoAccelerator() throws IOException {
    tools = folder.resolve("tools");
    root = Files.createDirectories(folder.toRealPath().resolve("root"));
    Programs.lend(
        tools, "bash cat df getconf grep mkdir readlink rm sleep sort uname uniq".split(" "));
  }

  private void tool(String name, String script) throws IOException {
    FakeMachine.tool(tools, name, "#!/bin/sh\n" + script + "\n");
  }

  private void prints(String tool, String fixture) throws IOException {
    String text =
        fixture.isEmpty()
            ? "device 0: ready, in a form of its own\n"
            : Decoding.resource(VendorProbeTest.class, "/vendors/" + fixture + ".txt");
    tool(tool, "cat <<'END'\n" + text + "END");
  }

  private void file(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text + "\n");
  }

  private void card(String vendor, String deviceClass) throws IOException {
    String device = "sys/bus/pci/devices/0000:" + vendor.substring(2) + ":00.0/";
    file(device + "class", "0x" + deviceClass);
    file(device + "vendor", "0x" + vendor);
    file(device + "device", "0x0001");
  }

  private void install(Case machine) throws IOException {
    card("abcd", "120000");
    prints(machine.tool(), machine.output());
    tool("dpkg-query", "read v <'" + root + "/opt/tops/package' && echo topsruntime $v");
    if (machine.namesVersion()) {
      file(machine.file(), machine.content());
    }
  }

  private Map<String, String> environment() {
    return Map.of(
        "PATH", tools.toString(), "RUNNERPROBE_ROOT", root.toString(), "RUNNERPROBE_DEADLINE", "5");
  }

  private Run probe(String... flags) {
    String[] arguments =
        Stream.concat(Stream.of("dispatch", "--local", "--format", "json"), Stream.of(flags))
            .toArray(String[]::new);
    return Run.in(folder, environment(), "", false, arguments);
  }

  private Run probeWithSample() {
    return probe(
        "--profiles-from", Shared.file("samples/backends.yaml").toAbsolutePath().toString());
  }

  private String transcript() throws Exception {
    return new Subprocess(List.of(tools.resolve("bash").toString(), "-s"), folder, environment())
        .run(ProbeScript.text(true), Duration.ofMinutes(2))
        .out();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void ofTheSamplesProfilesOnlyTheMachinesOwnFits(Case machine) throws IOException {
    install(machine);
    Run run = probeWithSample();
    assertThat(run.recommended()).isEqualTo(machine.profile());
    assertThat(run.fit(machine.profile())).isEqualTo("native");
    assertThat(run.reason(machine.profile()))
        .contains(machine.namesVersion() ? "is installed" : "no version was checked");
    assertThat(run.node().get("profiles").findValuesAsText("fit"))
        .hasSize(19)
        .filteredOn("incompatible"::equals)
        .hasSize(18);
    assertThat(run.node().at("/facts/gpus_complete").asBoolean(true)).isTrue();
    assertThat(run.exitCode()).as(run.out()).isZero();
  }

  static Stream<Case> versioned() {
    return CASES.stream().filter(Case::namesVersion);
  }

  @ParameterizedTest
  @MethodSource("versioned")
  void aVersionThatCannotBeReadIsUnknown(Case machine) throws IOException {
    install(machine);
    file(machine.file(), "unreadable");
    Run run = probeWithSample();
    assertThat(run.fit(machine.profile())).isEqualTo("unknown");
    assertThat(run.exitCode()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({"570.86.15, 12.8, nvidia-cuda128", "580.95.05, 13.0, nvidia-cuda133"})
  void noOtherVendorsProfileFitsNvidia(String driver, String cuda, String best) throws IOException {
    FakeMachine.nvidia("NVIDIA H20", "9.0", driver, cuda).install(tools);
    Run run = probeWithSample();
    assertThat(run.recommended()).isEqualTo(best);
    assertThat(run.fit("kunlunxin")).isEqualTo("incompatible");
  }

  @ParameterizedTest
  @CsvSource({
    "8.5.0, native",
    "8.5.2, minor-compat",
    "8.5.RC1, minor-compat",
    "8.5.T6, minor-compat",
    "8.5.0.alpha002, minor-compat",
    "8.3.RC2, incompatible"
  })
  void theInstalledSdkDecidesTheFit(String installed, String fit) throws IOException {
    install(ascend("", installed));
    assertThat(probe("--profile", "ascend-cann850").fit("ascend-cann850")).isEqualTo(fit);
  }

  @Test
  void ofSeveralSdksOnlyTheLinkedOneCounts() throws IOException {
    prints("hy-smi", "hy-smi");
    file("opt/dtk-26.04/env.sh", "");
    assertThat(probe("--profile", "hygon-dtk2604").fit("hygon-dtk2604")).isEqualTo("native");
    file("opt/dtk-25.04.2/env.sh", "");
    assertThat(probe("--profile", "hygon-dtk2604").fit("hygon-dtk2604")).isEqualTo("unknown");
    Files.createSymbolicLink(root.resolve("opt/dtk"), Path.of("dtk-25.04.2"));
    assertThat(probe("--profile", "hygon-dtk2604").fit("hygon-dtk2604")).isEqualTo("incompatible");
  }

  @Test
  void aRocmMachineIsJudgedByWhatItsRuntimeSees() throws IOException {
    card("1002", "030000");
    prints("rocminfo", "rocminfo");
    prints("rocm-smi", "rocm-smi-fields");
    tool("amd-smi", "echo ImportError; exit 1");
    file("opt/rocm/core/.info/version", "10.0.0");
    Run run = probe("--profile", "amd-rocm64", "--profile", "amd-rocm72", "--profile", "cpu");
    assertThat(run.recommended()).isEqualTo("amd-rocm72");
    assertThat(run.reason("amd-rocm72")).contains("gfx1100");
    assertThat(run.node().at("/facts/gpus").findValuesAsText("memory_total_mib"))
        .containsExactly("46064", "46064");
    assertThat(run.node().at("/facts").toString())
        .contains("10.0.0", "6.12.12")
        .doesNotContain("gpus_complete\":false");
    assertThat(run.exitCode()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"amd-smi, amd-smi-static, gfx942", "rocm-smi, rocm-smi-fields, gfx90a"})
  void anyOfRocmsToolsIsEnough(String tool, String output, String target) throws IOException {
    prints(tool, output);
    Run run = probe();
    assertThat(run.reason(run.recommended())).contains(target).doesNotContain("may not be whole");
  }

  @Test
  void aRuntimeThatCannotOpenTheGpuIsAnError() throws IOException {
    card("1002", "120000");
    prints("amd-smi", "amd-smi-static");
    tool(
        "rocminfo",
        "echo 'ROCk module is loaded'; echo 'Unable to open /dev/kfd read-write: Permission denied'; exit 1");
    Run run = probe();
    assertThat(run.finding("vendor-tool-failed").get("evidence").asText()).contains("/dev/kfd");
    assertThat(run.recommended()).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo 'dcmi init failed'; exit 187",
        "echo 'No devices found'",
        "true",
        "sleep 60"
      })
  void aDriversToolThatFailsOrHangsIsAnError(String script) throws IOException {
    install(CASES.get(0));
    tool("npu-smi", script);
    Run run = probe("--profile", "ascend-cann850", "--profile", "cpu");
    assertThat(run.findings()).contains("error vendor-tool-failed");
    assertThat(run.node().at("/facts/vendor").asText()).isEqualTo("ascend");
    assertThat(run.recommended()).isNull();
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void toolsThatAreMerelyInstalledChangeNoAnswer() throws IOException {
    tool("rocm-smi", "echo 'ERROR:root:Driver not initialized'");
    tool("rocminfo", "echo 'ROCk module is NOT loaded, possibly no GPU devices'; exit 1");
    tool("amd-smi", "exit 255");
    tool(
        "xpu-smi",
        "[ $# = 0 ] && echo 'Intel XPU System Management Interface' || echo 'No device discovered'");
    file("opt/rocm/.info/version", "6.4.1-83");
    Run cpu = probe();
    assertThat(cpu.recommended()).isEqualTo("cpu");
    assertThat(cpu.exitCode()).isZero();

    FakeMachine.h100().install(tools);
    card("10de", "030200");
    prints("rocminfo", "rocminfo");
    Run nvidia = probe();
    assertThat(nvidia.recommended()).isEqualTo("nvidia-cuda130");
    assertThat(nvidia.findings()).doesNotContain("error vendor-tool-failed");
  }

  @Test
  void aStrangersHangDoesNotCostNvidiaItsCanary() throws Exception {
    FakeMachine.h100().install(tools);
    tool("rocm-smi", "sleep 60");
    String transcript = transcript();
    assertThat(transcript).contains("tool rocm-smi\n== status timeout").doesNotContain("skipped");
    assertThat(Run.analyze(folder, transcript).recommended()).isEqualTo("nvidia-cuda130");
  }

  @Test
  void aStackThatShipsAnNvidiaSmiIsNotNvidia() throws IOException {
    FakeMachine.nvidia("PPU-ZW810E", "8.0", "580.95.05", "13.0").install(tools);
    prints("ppu-smi", "ppu-smi");
    Run run = probe("--profile", "cuda130", "--profile", "thead");
    assertThat(run.fit("cuda130")).isEqualTo("incompatible");
    assertThat(run.recommended()).isEqualTo("thead");
  }

  @Test
  void intelsToolIsNotKunlunxins() throws IOException {
    prints("discovery", "xpu-smi-intel");
    tool("xpu-smi", "[ $# = 0 ] && echo 'Intel XPU System Management Interface' || \"$1\"");
    Run run = probe("--profile", "kunlunxin", "--profile", "intel-xpu");
    assertThat(run.fit("kunlunxin")).isEqualTo("incompatible");
    assertThat(run.recommended()).isEqualTo("intel-xpu");
  }

  @Test
  void noSerialNumberOrProcessIsPrinted() throws Exception {
    for (Case machine : CASES) {
      prints(machine.tool(), machine.output());
    }
    prints("amd-smi", "amd-smi-static");
    assertThat(transcript())
        .contains("42976MiB", "gfx942")
        .doesNotContain("Z99X", "AAAA", "train.py");
  }
}
