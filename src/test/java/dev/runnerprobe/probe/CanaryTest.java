package dev.runnerprobe.probe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Both canaries, through the whole probe, against a stand-in driver that runs no PTX. */
@ParameterizedClass
@ValueSource(strings = {"python3", "nvcc"})
@Tag("slow")
class CanaryTest {
  @TempDir static Path driver;
  @TempDir Path folder;
  @Parameter String tool;
  private Sandbox machine;
  private final FakeMachine gpus = FakeMachine.h100();

  private static String output(String... command) throws Exception {
    Subprocess.Result result =
        new Subprocess(List.of(command), Path.of("."), System.getenv())
            .run("", Duration.ofMinutes(2));
    assertThat(result.succeeded()).as(result.err()).isTrue();
    return result.out().strip();
  }

  @BeforeAll
  static void buildDriver() throws Exception {
    output(
        Programs.require("cc").toString(),
        "-shared",
        "-fPIC",
        "-o",
        driver.resolve("libcuda.so.1").toString(),
        "src/test/resources/stand-ins/libcuda.c");
  }

  @BeforeEach
  void makeMachine() throws Exception {
    machine = new Sandbox(folder, "bash");
    // A version manager's python3 needs the PATH that it was found on.
    String start = "PATH='" + System.getenv("PATH") + "' exec '";
    machine.tool(
        tool,
        tool.equals("nvcc")
            ? "[ \"$1\" = -cudart ] || exit 0\nshift 2\n"
                + start
                + Programs.require("cc")
                + "' -Wall -Werror \"$@\""
            : start + Programs.require("python3") + "' \"$@\"");
    machine.environment.put("LD_LIBRARY_PATH", driver.toString());
    machine.environment.put("CALLS", Files.createFile(folder.resolve("calls")).toString());
  }

  private Sandbox.Transcript probe(String... settings) throws Exception {
    Stream.of(settings)
        .map(pair -> pair.split("="))
        .forEach(pair -> machine.environment.put(pair[0], pair[1]));
    gpus.install(machine.tools);
    return machine.probe(true);
  }

  private List<String> canary(String... settings) throws Exception {
    return probe(settings).lines("canary");
  }

  private List<String> calls() throws IOException {
    return Files.readAllLines(folder.resolve("calls"));
  }

  @Test
  void everyGpuPassesAndTheCeilingIsSoughtOnce() throws Exception {
    assertThat(canary("GPUS=2"))
        .containsExactly(
            "driver version=13000",
            "device index=0 bus=0000:0a:00.0 capability=9.0 name=Stand-in GPU",
            "ptx highest=9.0 refused=9.1 code=222",
            "passed index=0",
            "device index=1 bus=0000:0b:00.0 capability=9.0 name=Stand-in GPU",
            "passed index=1",
            "done");
  }

  @ParameterizedTest
  @CsvSource({
    "30, 60, highest=6.0 refused=6.1 code=222", "37, 74, highest=7.4 refused=7.5 code=222",
    "75, 88, highest=8.8 refused=9.0 code=222", "120, 999, highest=9.9"
  })
  void theCeilingIsExactOnOldAndNewGpus(int capability, int highest, String line) throws Exception {
    assertThat(canary("CAPABILITY=" + capability, "PTX=" + highest))
        .contains("ptx " + line, "passed index=0");
  }

  @Test
  void oneWrongBitFails() throws Exception {
    assertThat(canary("WRONG=1")).endsWith("failed index=0 call=compare", "done");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cuDeviceGet",
        "cuDeviceGetAttribute",
        "cuDevicePrimaryCtxRetain",
        "cuCtxSetCurrent",
        "cuModuleLoadData",
        "cuModuleGetFunction",
        "cuMemAlloc_v2",
        "cuMemcpyHtoD_v2",
        "cuLaunchKernel",
        "cuCtxSynchronize",
        "cuMemcpyDtoH_v2",
        "cuMemFree_v2",
        "cuDevicePrimaryCtxRelease"
      })
  void aFailingCallIsNamedAndTheNextGpuIsStillTried(String call) throws Exception {
    assertThat(canary("GPUS=2", "FAIL=" + call, "TIMES=1"))
        .contains("failed index=0 call=" + call + " code=999", "passed index=1")
        .doesNotContain("passed index=0");
  }

  @ParameterizedTest
  @CsvSource({"cuDriverGetVersion, 34", "cuInit, 100", "cuDeviceGetCount, 3"})
  void aDriverThatDoesNotStartIsNamed(String call, int code) throws Exception {
    assertThat(canary("FAIL=" + call, "CODE=" + code))
        .endsWith("failed call=" + call + " code=" + code, "done");
  }

  @Test
  void oneFailedStartIsForgiven() throws Exception {
    assertThat(canary("FAIL=cuInit", "TIMES=1")).contains("passed index=0");
  }

  @ParameterizedTest
  @CsvSource({
    "used, 501, 0, in-use",
    "mode, Exclusive_Process, 0, exclusive",
    "used, 0, 3, exclusive",
    "name, ERR!, 0, unhealthy",
    "trouble, '[[ $1 != --query-gpu=index,name* ]] || exit 9', 0, use-unknown"
  })
  void aGpuThatMayBeAtWorkGetsNoContext(String key, String value, int mode, String reason)
      throws Exception {
    gpus.with(key, value);
    assertThat(canary("MODE=" + mode)).endsWith("skipped index=0 reason=" + reason, "done");
    assertThat(calls()).doesNotContain("cuDevicePrimaryCtxRetain");
  }

  @Test
  void onlyTheBusyGpuIsSkipped() throws Exception {
    gpus.with("count", "2")
        .with("trouble", "[[ $1 != --query-compute-apps* ]] || echo '00000000:0A:00.0, 4 MiB'");
    assertThat(canary("GPUS=2")).contains("skipped index=0 reason=in-use", "passed index=1");
  }

  @Test
  void aBrokenDriverIsLeftAlone() throws Exception {
    gpus.with("trouble", "echo 'Failed to initialize NVML: Unknown Error'; exit 255");
    assertThat(canary()).containsExactly("not-run reason=driver-unhealthy");
    assertThat(calls()).isEmpty();
  }

  @Test
  void aHangKeepsWhatWasLearned() throws Exception {
    Sandbox.Transcript said = probe("HANG=cuCtxSynchronize", "RUNNERPROBE_DEADLINE=2");
    assertThat(said.status("canary")).isEqualTo("timeout");
    assertThat(said.lines("canary")).last().asString().startsWith("device index=0");
  }

  @Test
  void itDoesNotBecomeAClientOfMps() throws Exception {
    machine.file("pipes/control", "");
    assertThat(canary("CUDA_MPS_PIPE_DIRECTORY=" + folder.resolve("root/pipes")))
        .contains("passed index=0");
    assertThat(calls()).contains("cuInit").doesNotContain("join MPS");
  }
}
