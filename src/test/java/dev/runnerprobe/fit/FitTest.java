package dev.runnerprobe.fit;

import static dev.runnerprobe.testing.SavedFleet.h100;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.runnerprobe.binary.Binaries;
import dev.runnerprobe.testing.Golden;
import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.SavedFleet;
import dev.runnerprobe.testing.Shared;
import dev.runnerprobe.text.Decoding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FitTest {
  private static final ProbeLog OLD_H100 = h100("535.183.06", "12.2");
  private static final ProbeLog V100 =
      ProbeLog.nvidia("Tesla V100-SXM2-32GB", "7.0", "535.183.06", "12.2")
          .field("memory.total", "32768 MiB");
  private static final ProbeLog K80 = ProbeLog.nvidia("Tesla K80", "3.7", "470.256.02", "11.4");
  private static final String PTX_133 = "--profile=ptx: {cuda: 13.3, archs: 8.0+PTX}";

  @TempDir Path folder;
  private SavedFleet fleet;

  @BeforeEach
  void start() {
    fleet = new SavedFleet(folder);
  }

  private static List<String> lines(JsonNode list, String... keys) {
    return list.valueStream()
        .map(each -> Stream.of(keys).map(key -> each.get(key).asText()).collect(joining(" ")))
        .toList();
  }

  private static List<String> blocked(Run run) {
    return lines(run.json().at("/plan/blocked"), "runner_name", "profile", "remedy");
  }

  private static String driver(Run run) {
    return run.json().at("/plan/driver").textValue();
  }

  private static List<String> behind(Run run) {
    return lines(run.json().at("/plan/stay_behind"), "runner_name", "reason");
  }

  private static String shared(String machine) {
    return Decoding.read(Shared.file("machines/" + machine + "/input.txt"), machine, 8);
  }

  @Test
  void theDriverDropsNoGpuAndWhatNoSupportedOneHasStaysBehind() throws IOException {
    fleet.add("h100", "a", OLD_H100);
    fleet.add("k80", "b", K80);
    fleet.add("v100", "c", V100);
    Run run = fleet.fit("--profile=nvidia-cuda130", "--profile=nvidia-cuda133");
    assertThat(driver(run)).isEqualTo("580");
    assertThat(run.json().at("/plan/unblocks").asInt()).isEqualTo(2);
    assertThat(behind(run)).containsExactly("b R470 is the last branch for Tesla K80");
    assertThat(lines(run.json().at("/plan/blocked"), "runner_name", "remedy", "how"))
        .containsOnly(
            "a driver Install driver 580.",
            "b rebuild Build it with CUDA 11.8 for sm_37.",
            "c rebuild Build it with CUDA 12.9 for sm_70.");
    assertThat(run.exitCode()).isOne();
  }

  @ParameterizedTest
  @CsvSource({
    "440.33.01, 10.2, ', and install driver 580'",
    "535.183.06, 12.2, ''",
    "580.95.05, 13.0, ''"
  })
  void aRebuildIsForThePlansDriver(String driver, String cuda, String more) throws IOException {
    fleet.add("old", "a", ProbeLog.nvidia("GeForce GTX 1080 Ti", "6.1", driver, cuda));
    Run run = fleet.fit("--profile=nvidia-cuda130");
    assertThat(driver(run)).isEqualTo("580");
    assertThat(lines(run.json().at("/plan/blocked"), "how"))
        .containsExactly("Build it with CUDA 12.9 for sm_61" + more + ".");
  }

  @Test
  void aFileThatFitsOnlyInPartIsSaidTo() throws IOException {
    fleet.add("h100", "a", h100("580.95.05", "13.0"));
    Path wheel = folder.resolve("k.whl");
    Binaries.write(wheel, Binaries.zip("k/_C.so", Binaries.cuda("sm_90", "sm_80")));
    assertThat(lines(fleet.fit("--profile=" + wheel).json().at("/nodes/0/findings"), "id"))
        .contains("partial-coverage");
    assertThat(fleet.fit("--profile=" + wheel, "--format", "text").out())
        .contains("Fits only in part", "1 of 2 modules");
  }

  @Test
  void theDriverUnblocksTheMost() throws IOException {
    fleet.add("h100", "a", h100("580.95.05", "13.0"));
    Run run = fleet.fit(PTX_133);
    assertThat(driver(run)).isEqualTo("620");
    assertThat(blocked(run)).containsExactly("a ptx driver");
  }

  @Test
  void whereAnOldGpuHoldsTheDriverBackCompatComesBeforeASecondDriver() throws IOException {
    fleet.add(
        "geforce", "a", ProbeLog.nvidia("NVIDIA GeForce RTX 4090", "8.9", "580.95.05", "13.0"));
    fleet.add("h100", "b", h100("580.95.05", "13.0"));
    fleet.add("v100", "c", V100);
    Run run = fleet.fit("--profile=ptx: {cuda: 13.3, archs: 7.5+PTX}");
    assertThat(driver(run)).isEqualTo("580");
    assertThat(blocked(run)).containsExactly("a ptx driver", "b ptx cuda-compat", "c ptx rebuild");
    assertThat(run.json().at("/plan/blocked/0/how").asText()).contains("620");
    assertThat(run.json().at("/plan/blocked/1/how").asText()).contains("cuda-compat-13-3");
  }

  @Test
  void aStepBackToAnOlderDriverIsSaidToBeOne() throws IOException {
    fleet.add("new", "a", h100("595.80", "13.2"));
    fleet.add("same", "b", h100("581.15", "13.0"));
    fleet.add("v100", "c", V100);
    assertThat(fleet.fit("--profile=nvidia-cuda128", "--format", "text").out())
        .contains("Install driver 580 on 2 machines.", "For a (new) that is a step back");
    assertThat(fleet.fit(PTX_133, "--assume-driver=580", "--format", "text").out())
        .doesNotContain("step back");
    assertThat(fleet.fit("--profile=ptx: {cuda: 13.2, archs: 8.0+PTX}", "--format", "text").out())
        .contains("Must stay behind")
        .doesNotContain("step back");
  }

  @Test
  void aMachineKeepsANewerDriverThatItsBuildsNeed() throws IOException {
    fleet.add("h100", "a", h100("620.70.06", "13.5"));
    fleet.add("v100", "b", V100);
    assertThat(behind(fleet.fit(PTX_133)))
        .containsExactly("a ptx runs on it now, and would not run on R580");
  }

  @ParameterizedTest
  @CsvSource({"580.95.05, 13.0, 580, 0", "595.45.04, 13.2, 595, 0", "610.43.02, 13.3, 620, 1"})
  void aFleetThatGainsNothingMovesOnlyOffABranchThatHasEnded(
      String installed, String cuda, String advised, int changes) throws IOException {
    fleet.add("h100", "a", h100(installed, cuda));
    Run run = fleet.fit("--profile=nvidia-cuda130");
    assertThat(driver(run)).isEqualTo(advised);
    assertThat(run.json().at("/plan/machines_to_change").asInt()).isEqualTo(changes);
    assertThat(run.exitCode()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"2028-06-30, 580, 0", "2028-07-01, 620, 1", "2029-10-01, , 1"})
  void supportIsThatOfToday(String day, String advised, int staying) throws IOException {
    fleet.add("h100", "a", OLD_H100);
    fleet.add("v100", "b", V100);
    fleet.save(folder.resolve("f.json"));
    Clock clock = Clock.fixed(Instant.parse(day + "T12:00:00Z"), ZoneOffset.UTC);
    Run run = Run.at(clock, folder, Map.of(), "fit", "--inventory=f.json", "--format=json");
    assertThat(driver(run)).isEqualTo(advised);
    assertThat(behind(run)).hasSize(advised == null ? 0 : staying);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cuda: 13.0                 | driver   | Install driver 620.
          cuda: 13.0, min-gpus: 2    | hardware | it needs 2 GPUs, and the machine has 1
          cuda: 12.2, min-memory: 1T | hardware | MiB on each GPU
          vendor: amd, sdk: 7.2      | hardware | it is for amd
          archs: 10.0, min-gpus: 1   | hardware | it needs GPUs for 10.0, and the machine has 9.0
          cuda: 12.2, archs: 8.0     | rebuild  | with CUDA 12.2 for sm_90.
          cuda: 12.2, glibc: 2.99    | rebuild  | for glibc
          cuda: 13.0, glibc: 2.99    | rebuild  | and install driver 620.
          cuda: 11.4                 | rebuild  | with CUDA 11.8 for sm_90.
          torch: 2.99.0+cu130        | driver   | Its fit is then unknown.
          """)
  void aRemedyIsOneThatSufficesAlone(String keys, String remedy, String how) throws IOException {
    fleet.add("h100", "a", OLD_H100);
    Run run = fleet.fit("--profile", "p: {" + keys + "}");
    assertThat(blocked(run)).containsExactly("a p " + remedy);
    assertThat(run.json().at("/plan/blocked/0/how").asText()).contains(how);
  }

  @Test
  void nothingThatWasMeasuredOutlivesAnAssumedDriver() throws IOException {
    ObjectNode stored = fleet.add("h100", "a", ProbeLog.real("h100-wrong-compat"));
    assertThat(stored.get("status").asText()).isEqualTo("error");
    Run run = fleet.fit("--assume-driver=620", "--profile=nvidia-cuda133");
    JsonNode facts = run.node().get("facts");
    assertThat(facts.get("driver").asText()).isEqualTo("620");
    assertThat(facts.get("driver_cuda").asText()).isEqualTo("13.5");
    assertThat(Stream.of("canary", "libcuda", "kernel_driver"))
        .allMatch(key -> facts.get(key).isNull());
    assertThat(facts.get("gpus")).isEqualTo(stored.at("/facts/gpus"));
    assertThat(run.fit("nvidia-cuda133")).isEqualTo("native");
    assertThat(run.profile("nvidia-cuda133").get("measured").asBoolean()).isFalse();
    assertThat(run.problems()).isEmpty();
    assertThat(run.finding("driver-assumed").get("fix").asText()).contains("Remove cuda-compat");
    assertThat(run.health("unknown")).contains("libcuda", "driver-versions");
    assertThat(run.exitCode()).isZero();
  }

  @Test
  void aHardwareFaultOutlivesIt() throws IOException {
    fleet.add("h100", "a", OLD_H100.field("ecc.errors.uncorrected.volatile.total", "2"));
    Run run = fleet.fit("--assume-driver=R580");
    assertThat(run.problems()).contains("error ecc-uncorrected");
    assertThat(run.findings()).doesNotContain("info driver-end-of-life");
    assertThat(run.exitCode()).isOne();
  }

  @ParameterizedTest
  @CsvSource({
    "Tesla V100-SXM2-32GB, 7.0, 595, R580 is the last branch, Install driver 580.",
    "NVIDIA B200, 10.0, 535.216.03, older than NVIDIA B200, Install driver"
  })
  void aGpuThatTheAssumedDriverLacksRunsNothing(
      String gpu, String capability, String assumed, String why, String how) throws IOException {
    fleet.add("gpu", "a", ProbeLog.nvidia(gpu, capability, "570.86.15", "12.8"));
    Run run = fleet.fit("--assume-driver", assumed, "--profile=nvidia-cuda128");
    assertThat(run.fit("nvidia-cuda128")).isEqualTo("incompatible");
    assertThat(run.finding("driver-lacks-gpu").get("evidence").asText()).contains(why);
    assertThat(run.json().at("/plan/blocked/0/how").asText()).startsWith(how);
    assertThat(fleet.fit("--assume-driver", assumed, "--format", "text").out()).contains(why);
  }

  @Test
  void aJetsonAndOtherVendorsKeepTheirDriversAndWslGetsTheBranch() throws IOException {
    JsonNode amd = fleet.add("amd", "a", shared("rocm-smi-mi300x-x8")).get("facts");
    JsonNode jetson = fleet.add("jetson", "b", shared("table-540-jetson-orin")).get("facts");
    fleet.add("wsl", "c", shared("table-555-wsl-4070"));
    Run run = fleet.fit("--assume-driver=580.95.05", "--profile=nvidia-cuda130");
    assertThat(run.json().at("/nodes/0/facts")).isEqualTo(amd);
    assertThat(run.json().at("/nodes/1/facts")).isEqualTo(jetson);
    assertThat(run.json().at("/nodes/2/facts/driver").asText()).isEqualTo("580");
    assertThat(blocked(run))
        .containsExactly("a nvidia-cuda130 hardware", "b nvidia-cuda130 rebuild");
    assertThat(behind(run)).containsExactly("b a Jetson's driver comes with its JetPack");
  }

  @Test
  void aMachineUnderTwoLabelsCountsOnce() throws IOException {
    fleet.add("gpu", "a", OLD_H100);
    fleet.add("h100", "a", OLD_H100);
    fleet.add("h100", "b", OLD_H100).withObject("/facts").put("machine_id", "m");
    fleet.add("large", "c", OLD_H100).withObject("/facts").put("machine_id", "m");
    assertThat(blocked(fleet.fit("--profile=nvidia-cuda130"))).hasSize(4);
    assertThat(fleet.fit("--profile=nvidia-cuda130", "--format", "text").out())
        .contains(
            "2 machines against 1 build: 0 fit, 2 blocked",
            "on 2 machines",
            "unblocks 2 cells",
            "a (gpu, h100)");
  }

  @Test
  void aLabelIsRecommendedWhatFitsAllItsMachines() throws IOException {
    fleet.add("h100", "a", h100("580.95.05", "13.0"));
    fleet.add("h100", "b", h100("570.86.15", "12.8"));
    assertThat(lines(fleet.fit().json().get("nodes"), "recommended"))
        .containsOnly("nvidia-cuda128");
    assertThat(lines(fleet.fit("--assume-driver=580").json().get("nodes"), "recommended"))
        .containsOnly("nvidia-cuda130");
  }

  @Test
  void aMachineThatOnlyTheStateRemembersIsJudgedToo() throws IOException {
    ObjectNode busy = fleet.add("h100", "a", OLD_H100).put("status", "busy").putNull("runner_name");
    busy.remove(List.of("facts", "profiles", "findings", "recommended", "health"));
    busy.putObject("last_known")
        .put("driver", "535.183.06")
        .put("gpu_model", "NVIDIA H100 80GB HBM3")
        .put("gpu_count", "8")
        .put("seen_at", "2026-12-24T10:00:00Z");
    Run run =
        fleet.fit(
            "--profile=nvidia-cuda130",
            "--profile=eight: {min-gpus: 8}",
            "--profile=nine: {min-gpus: 9}");
    assertThat(lines(run.node().get("profiles"), "fit"))
        .containsExactly("incompatible", "native", "incompatible");
  }

  @Test
  void aMachineThatWasNeverSeenIsNoAnswerUnlessAnotherAnswersAndNothingMayFail()
      throws IOException {
    fleet.add("a100", "a", OLD_H100).put("status", "unreachable").remove("facts");
    assertThat(fleet.fit("--fail-on=never", "--format", "text").exitCode()).isEqualTo(3);
    fleet.add("h100", "b", OLD_H100);
    assertThat(fleet.fit("--format", "text").exitCode()).isEqualTo(3);
    Run run = fleet.fit("--fail-on=never", "--format", "text");
    assertThat(run.exitCode()).isZero();
    assertThat(run.out()).contains("not seen (unreachable)");
  }

  @Test
  void theFirstReleasesReportIsAnInventory() {
    Path report = Path.of("src/test/resources/releases/0.1.0/reports/fleet.json").toAbsolutePath();
    Run run =
        Run.in(
            folder,
            "fit",
            "--inventory",
            report.toString(),
            "--profile=nvidia-cuda133",
            "--format=json");
    assertThat(lines(run.json().at("/plan/blocked"), "target", "remedy"))
        .containsExactly("b200 driver", "v100 rebuild");
    assertThat(driver(run)).isEqualTo("580");
  }

  @ParameterizedTest
  @CsvSource({"text, txt", "markdown, md", "junit, xml"})
  void eachFormatShowsThePlan(String format, String extension) throws IOException {
    fleet.add("h100", "gpu-01", h100("580.95.05", "13.0"));
    fleet.add("h100", "gpu-02", h100("570.86.15", "12.8"));
    fleet.add("v100", "gpu-03", V100);
    Run run = fleet.fit("--profile=nvidia-cuda130", "--profile=nvidia-cuda128", "--format", format);
    Golden.check(Path.of("src/test/resources/reports/fit." + extension), run.out());
  }

  @Test
  void equalMachinesAndEqualBuildsShareARowAndAColumn() throws IOException {
    List<String> flags = new ArrayList<>(List.of("--format", "text"));
    for (int i = 0; i < 40; i++) {
      fleet.add("pool-" + i % 2, "gpu-" + i, i % 2 == 0 ? OLD_H100 : V100);
      flags.add("--profile=b" + i + ": {cuda: " + (i % 2 == 0 ? "12.2}" : "13.0}"));
    }
    assertThat(fleet.fit(flags.toArray(String[]::new)).out().lines())
        .hasSizeLessThan(40)
        .anyMatch(line -> line.startsWith("  ✓  D  20 machines of pool-0 · 1× NVIDIA H100"))
        .anyMatch(line -> line.startsWith("  ✓  R  20 machines of pool-1 · 1× Tesla V100"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "markdown", "junit"})
  void namesStayText(String format) throws IOException {
    fleet.add("::error::x", "a\u001b[2J|<b>@all\n::stop-commands::y", OLD_H100);
    String out = fleet.fit("--profile=p\u001b<b>: {cuda: 13.0}", "--format", format).out();
    assertThat(out).doesNotContain("\u001b").doesNotContainPattern("(?m)^\\s*::");
    assertThat(out.contains("<b>")).isEqualTo(format.equals("text"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --assume-driver=12.8          | is not an NVIDIA driver's branch or version
          --assume-driver=600           | 595, 610
          --assume-driver=5800          | such as 580
          --assume-driver=latest        | such as 580
          --profile=p: {min-gpu: 4}     | unknown key "min-gpu"
          --profile=p: {min-gpus: 0}    | --profile:1:15: min-gpus: "0" is not a number of GPUs
          --profile=p: {min-gpus: 4     | --profile:1
          """)
  void aBadFlagIsNamed(String flag, String why) throws IOException {
    fleet.add("h100", "a", OLD_H100);
    Run run = fleet.fit(flag);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(why);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"nodes": []}                                                           | has no machines
          ''                                                                      | it has no list of nodes
          {"nodes": [{"target": "a"}]}                                            | has no "status"
          {"nodes": [{"target": "a", "status": "ok", "facts": {"gpus": 4}}]}      | nodes[0].facts.gpus
          {"nodes": [{"target": "a", "status": "ok", "runners": [{}]}]}           | has no "name"
          {"nodes": [{"target": "a", "status": "ok", "runners": [null]}]}         | null is not an object
          {"nodes": []} {"nodes": []}                                             | line 1
          """)
  void aBadInventoryIsNamed(String json, String why) throws IOException {
    Files.writeString(folder.resolve("f.json"), json);
    Run run = Run.in(folder, "fit", "--inventory=f.json");
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("f.json", why);
  }
}
