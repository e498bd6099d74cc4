package dev.runnerprobe.diagnosis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.diagnosis.FailedJob.Step;
import dev.runnerprobe.text.Position;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnoserTest {
  private static final String EXIT = "##[error]Process completed with exit code 1.";
  private static final String NO_IMAGE =
      "RuntimeError: CUDA error: no kernel image is available for execution on the device";
  private static final String MISMATCH =
      "Failed to initialize NVML: Driver/library version mismatch";
  private static final String ASSERTION = "FAILED tests/test_sum.py::test_total - assert 3 == 4";

  /** A step as GitHub logs it, in one second of the job. A line break is written as {@code ¶}. */
  private static String step(int second, String script, String output) {
    String text =
        "##[group]Run %s¶\u001b[36;1m%1$s\u001b[0m¶shell: /usr/bin/bash -e {0}¶##[endgroup]¶%s"
            .formatted(script, output);
    return Stream.of(text.split("¶"))
        .map(line -> "2026-12-25T10:00:%02d.5000000Z %s\n".formatted(second, line))
        .collect(joining());
  }

  private static Step listed(String name, String conclusion, int second) {
    Instant time = Instant.parse("2026-12-25T10:00:00Z").plusSeconds(second);
    return new Step(
        name, conclusion.isEmpty() ? "in_progress" : "completed", conclusion, time, time);
  }

  private static Diagnosis of(String log, Step... steps) {
    return of(new FailedJob(false, List.of(steps), List.of()), log, List.of());
  }

  private static Diagnosis of(FailedJob job, String log, List<CausePattern> patterns) {
    return Diagnoser.of(
        job, log == null ? null : new ScannedLog(job, patterns, line -> line).read(log));
  }

  private static Diagnosis ofOutput(String output) {
    return of(step(1, "./ci.sh", output + "¶" + EXIT), listed("Checkout and test", "failure", 1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '§',
      quoteCharacter = '¤',
      textBlock =
          """
      machine § driver-library-mismatch § Failed to initialize NVML: Driver/library version mismatch¶NVML library version: 580.95
      machine § cuda-error-803 § RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 803: system has unsupported display driver / cuda driver combination
      machine § cuda-error-804 § cuda/__init__.py:182: UserWarning: CUDA initialization: Error 804: forward compatibility was attempted on non supported HW¶  return count() > 0¶E   assert False¶E    +  where False = <function is_available at 0x7f>()¶FAILED t.py::test_gpu - assert False
      machine § cuda-error-804 § cuda/__init__.py:182: UserWarning: CUDA initialization: Error 804: forward compatibility was attempted on non supported HW¶  return count() > 0
      profile § unsupported-architecture § nvcc fatal   : Unsupported gpu architecture 'compute_70'
      unknown § missing-file § ImportError: libz.so.1: cannot open shared object file: No such file or directory
      machine § gpu-lost § Unable to determine the device handle for GPU0000:3B:00.0: Unknown Error
      machine § xid-fatal § [812.4] NVRM: Xid (PCI:0000:3b:00): 48, pid=77, An uncorrectable double bit error
      machine § no-devices § No devices were found
      machine § no-devices § t.py::test_a FAILED [ 50%]¶=== FAILURES ===¶___ test_a ___¶E   RuntimeError: No CUDA GPUs are available
      machine § no-devices § docker: Error response from daemon: could not select device driver "" with capabilities: [[gpu]]
      machine § driver-not-loaded § NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver.¶CUDA driver version is insufficient for CUDA runtime version
      machine § runner-lost § ##[error]The runner has received a shutdown signal. This can happen when the runner service is stopped.
      machine § disk-full § gemm.cu:90:1: fatal error: error writing to /tmp/cc1.s: No space left on device¶ninja: build stopped: subcommand failed.
      machine § host-memory § c++: fatal error: Killed signal terminated program cc1plus
      machine § host-memory § /work/_temp/a.sh: line 2:  4411 Killed                  python train.py
      machine § home-unwritable § PermissionError: [Errno 13] Permission denied: '/github/home/.cache'
      machine § home-unwritable § mkdir: cannot create directory ‘/.triton’: Read-only file system
      machine § home-unwritable § error: could not lock config file //.gitconfig: Permission denied
      machine § checkout-network § fatal: unable to access 'https://example.com/a/b/': Could not resolve host: example.com¶Waiting 12 seconds before trying again¶##[error]fatal: unable to access 'https://example.com/a/b/': Could not resolve host: example.com
      machine § checkout-network § error: RPC failed; curl 56 Recv failure¶Retrying in 5s¶Giving up
      profile § cuda-error-35 § cudaGetDeviceCount returned 35¶-> CUDA driver version is insufficient for CUDA runtime version
      profile § cuda-error-35 § a.py:1: UserWarning: CUDA initialization: The NVIDIA driver on your system is too old (found version 11040)¶loading¶loading more¶RuntimeError: No CUDA GPUs are available
      profile § cuda-error-222 § [ RUN      ] Gemm.Small¶the provided PTX was compiled with an unsupported toolchain.¶Expected equality of these values:¶[  FAILED  ] Gemm.Small (3 ms)¶[ RUN      ] Io.Read¶[       OK ] Io.Read (0 ms)
      profile § no-kernel-image § FAILED t.py::test_a - RuntimeError: CUDA error: no kernel image is available for execution on the device¶FAILED t.py::test_b - assert 1 == 2
      profile § image-needs-newer-driver § nvidia-container-cli: requirement error: unsatisfied condition: cuda>=13.0, please update your driver
      profile § glibc-too-old § ImportError: /lib/x86_64-linux-gnu/libc.so.6: version `GLIBC_2.38' not found (required by libkernels.so)
      other § own-failure § FAILED tests/test_sum.py::test_total - assert 3 == 4
      other § own-failure § src/gemm.cu(41): error: identifier "tile" is undefined
      other § own-failure § Traceback (most recent call last):¶NameError: name 'tile' is not defined
      other § own-failure § t.py::test_msg[No space left on device] PASSED [ 50%]¶FAILED t.py::test_b - assert 1 == 2
      other § own-failure § FAILED t.py::test_msg[No space left on device] - assert 1 == 2
      other § own-failure § t.py::test_fallback CUDA error: no kernel image is available¶PASSED¶t.py::test_b FAILED¶E   AssertionError: 1 != 2
      other § own-failure § [ RUN      ] Disk.Full¶write: No space left on device¶[       OK ] Disk.Full (0 ms)¶Expected equality of these values:
      other § own-failure § === FAILURES ===¶___ test_a ___¶    text = "No space left on device"¶E   assert 1 == 2
      other § own-failure § E   AssertionError: assert 'No space left on device' in 'fine'
      other § own-failure § fatal: early EOF¶Retrying in 5s¶Cloning into 'dep'...¶a.c:3:1: error: expected ';'
      other § own-failure § + grep -q 'No space left on device' out.txt¶AssertionError: 3 != 4
      machine § disk-full § E   AssertionError: assert 'saved' in 'write: No space left on device'
      other § own-failure § FAILED t.py::test_a - AssertionError: assert 'no kernel image is available' in 'fine'
      unknown § quoted-error § E   AssertionError: assert 'fine' == 'No space left on device'¶E     - No space left on device
      unknown § killed § ##[error]Process completed with exit code 137.
      machine § ecc-uncorrectable § RuntimeError: CUDA error: uncorrectable ECC error encountered
      machine § fabric-not-ready § Error 802: system not yet initialized
      profile § no-kernel-image § hipErrorNoBinaryForGpu: Unable to find code object
      other § own-failure § test_full (io.Tests) ... No space left on device¶ok¶AssertionError: 1 != 2
      unknown § no-sign § make: *** [Makefile:4: all] Error 2
      unknown § no-sign § fatal: early EOF¶Retrying in 5s¶Cloning into 'dep'...
      unknown § no-sign § ModuleNotFoundError: No module named 'triton'
      unknown § no-sign § cache: No space left on device, continuing without it
      unknown § weak-sign § Failed to initialize NVML: Driver/library version mismatch¶a.c:3:1: error: expected ';'
      unknown § weak-sign § WARNING: cannot write cache: No space left on device¶done
      unknown § mixed-signs § tar: No space left on device¶./a: version `GLIBC_2.38' not found
      unknown § gpu-memory § FAILED t.py::test_a - torch.OutOfMemoryError: CUDA out of memory.¶FAILED t.py::test_b - assert 1 == 2
      unknown § gpu-unavailable § AssertionError: CUDA is not available
      unknown § gpu-error § NVRM: Xid (PCI:0000:3b:00): 31, pid=77, MMU Fault
      unknown § killed § a.sh: line 2:  4411 Killed   timeout -s KILL 60 python train.py
      other § own-failure § src/check.cu(41): error: identifier "er" is undefined¶log(er == cudaErrorNoDevice);
      other § own-failure § would reformat a.py¶+MSG = "No space left on device"
      unknown § weak-sign § failed call to cuInit: CUDA_ERROR_NO_DEVICE¶Epoch 1/1¶AttributeError: no attribute 'x'
      unknown § weak-sign § a.sh: line 9: 4242 Killed python -m http.server¶ValueError: shapes differ
      unknown § weak-sign § #9 0.2 Failed to initialize NVML: Driver/library version mismatch¶#9 DONE 0.3s¶#10 COPY a /¶#10 ERROR: "/a": not found
      unknown § gpu-unavailable § E   assert 0 >= 1¶E    +  where 0 = <function device_count at 0x7f>()
      unknown § gpu-unavailable § AssertionError: Invalid device id
      profile § no-kernel-image § 1/2 Test #1: gemm ...***Failed  0.1 sec¶no kernel image is available for execution on the device¶Start 2: util¶2/2 Test #2: util ... Passed  0.1 sec
      unknown § environment § bash: /home/ci/.local/share/app/run.sh: Permission denied
      unknown § environment § bash: /home/ci/work/run.sh: Permission denied
      unknown § environment § bash: /home/ci/.local/bin/tool: Permission denied
      unknown § bare-assertion § E   assert 1 == 0
      unknown § weak-sign § E cuda_driver.cc:282] failed call to cuInit: CUDA_ERROR_NO_DEVICE¶=== test session starts ===¶=== FAILURES ===¶E   TypeError: a is no number
      unknown § gpu-memory § === FAILURES ===¶___ test_a ___¶E   KeyError: 'loss'¶--- Captured stderr call ---¶RuntimeError: CUDA error: out of memory
      machine § driver-library-mismatch § === FAILURES ===¶___ test_a ___¶E   IndexError: list index out of range¶--- Captured stderr call ---¶Failed to initialize NVML: Driver/library version mismatch
      unknown § weak-sign § ERROR:root:save failed: [Errno 28] No space left on device¶.F¶FAIL: test_c (t.T.test_c)¶AssertionError: 3 != 4
      other § own-failure § Start 3: skip¶3: no CUDA-capable device is detected¶1/2 Test #3: skip ....***Skipped¶Start 4: sum¶4: a: a.c:2: main: Assertion `sum == 4' failed.¶2/2 Test #4: sum ....***Failed
      other § own-failure § Start 7: flaky¶7: CUDA-capable devices are busy or unavailable¶Test #7: flaky ....***Failed¶Start 7: flaky¶Test #7: flaky ....  Passed 0.1 sec¶AssertionError: 3 != 4
      other § own-failure § Waiting for cache lock: Could not get lock /var/lib/dpkg/lock-frontend¶AssertionError: 3 != 4
      other § own-failure § 503  Service Unavailable¶W: Some index files failed to download.¶Setting up jq¶AssertionError: 3 != 4
      other § own-failure § docker: command not found¶make: [Makefile:2: all] Error 1 (ignored)¶testing¶AssertionError: 3 != 4
      unknown § no-sign § + curl -f http://localhost:8000/v1¶curl: (22) The requested URL returned error: 500
      machine § no-devices § RuntimeError: No CUDA GPUs are available¶Exception ignored in: <function A.__del__ at 0x7f>¶AttributeError: 'A' object has no attribute 'close'
      unknown § bare-assertion § E   AssertionError: assert 'accuracy' in ''
      unknown § gpu-unavailable § File "t.py", line 3, in test_a¶self.assertEqual(torch.cuda.device_count(), 8)¶AssertionError: 7 != 8
      unknown § no-sign § xpu-runtime: the fabric link failed¶AssertionError: 'PASS' not found in ''
      unknown § no-sign § ERROR: the stage is not valid¶a.sh: line 9: 4242 Killed  docker run viewer
      unknown § no-sign § terminate called after throwing an instance of 'Odd'¶what():  the card is gone¶AssertionError: 3 != 4
      other § own-failure § terminate called after throwing an instance of 'Odd'¶what():  tile.cu(9): 5 < 4 is false.
      other § own-failure § collecting ... collected 205 items / 1 error¶=== ERRORS ===¶___ ERROR collecting t.py ___¶E   TypeError: 'type' object is not subscriptable
      other § own-failure § #9 4.21 E   assert 3 == 4
      other § own-failure § [rank1]: KeyError: 'tile'
      other § own-failure § === FAILURES ===¶___ [doctest] a.rst ___¶Got:¶a.rst:48: DocTestFailure
      unknown § gpu-unavailable § gpu = list_gpus()[0]¶~~~~~~~~~~~^^^¶IndexError: list index out of range
      other § own-failure § first = rows[0]¶~~~~^^^¶IndexError: list index out of range
      unknown § gpu-unavailable § a.cpp:9:11: error: CHECK: expected string not found in input¶// CHECK: done¶No device of requested type available.
      unknown § toolchain-or-code § /usr/include/c++/11/bits/a.h:4:1: error: expected ';'¶a.cu(3): error: expected a type
      unknown § no-sign § W tensorflow/dso_loader.cc:64] Could not load dynamic library; libfoo.so¶mv: cannot stat 'a'
      unknown § no-sign § -- Not building the kernels, which are only supported with compute capability 9.0¶make: *** [Makefile:4: all] Error 2
      unknown § no-sign § RuntimeError: 503 Service Unavailable from http://localhost:8000/v1
      service § service-error § 500 Server Error for http+docker://localhost/v1.41/auth: login to https://registry.example/v2/ failed with status: 502 Bad Gateway
      other § gpu-memory § CUDA out of memory. Tried to allocate 2.00 GiB. GPU 0 has a total capacity of 15.00 GiB of which 1.00 GiB is free. Of the allocated memory 13.00 GiB is allocated by PyTorch
      other § gpu-memory § CUDA out of memory. Tried to allocate 900.00 MiB (GPU 0; 15.00 GiB total capacity; 14.00 GiB already allocated; 3.00 MiB free
      other § gpu-memory § CUDA out of memory. Tried to allocate 160.00 GiB. GPU 0 has a total capacty of 15.00 GiB of which 1.00 GiB is free. Of the allocated memory 0 bytes is allocated by PyTorch
      unknown § gpu-memory § CUDA out of memory. Tried to allocate 2.00 GiB. GPU 0 has a total capacity of 15.00 GiB of which 1.00 GiB is free. Of the allocated memory 13.00 MiB is allocated by PyTorch
      """)
  void aStepsOutputGivesItsCause(String cause, String rule, String output) {
    Diagnosis found = ofOutput(output);
    assertThat(found.cause().id() + " " + found.rule()).isEqualTo(cause + " " + rule);
    assertThat(found.lines()).hasSizeBetween(1, 5);
  }

  @Test
  void theEchoedScriptIsNoCause() {
    assertThat(of(step(1, "./check 'No space left on device'", EXIT)).rule()).isEqualTo("no-sign");
  }

  @Test
  void onlyTheStepThatFailedTheJobCounts() {
    String log =
        step(1, "nvidia-smi || true", MISMATCH)
            + step(2, "./optional", MISMATCH + "¶" + EXIT)
            + step(3, "pytest", ASSERTION + "¶" + EXIT)
            + step(4, "./upload", "No space left on device¶" + EXIT);
    Step test = listed("Test", "failure", 3);
    Diagnosis byOrder =
        of(
            log.replaceAll(":0\\d\\.5", ":00.5"),
            listed("Set up job", "success", 0),
            listed("Look", "success", 1),
            listed("Optional", "success", 2),
            test,
            listed("Upload", "failure", 4));
    assertThat(byOrder.step()).isEqualTo("Test");
    assertThat(byOrder.lines()).containsExactly(ASSERTION, "Process completed with exit code 1.");
    assertThat(of(log, test).cause()).as("by time").isEqualTo(Cause.OTHER);
    assertThat(of(log).rule()).as("with no list of steps").isEqualTo("step-unclear");
  }

  @Test
  void aGroupOfOutputDoesNotEndItsStep() {
    assertThat(ofOutput(NO_IMAGE + "¶##[group]Run summary¶1 failed¶##[endgroup]").cause())
        .isEqualTo(Cause.PROFILE);
  }

  @Test
  void anErrorLongBeforeTheEndIsTheCauseOnlyIfNoOtherFollows() {
    String log = MISMATCH + "¶compiled one more".repeat(400);
    assertThat(ofOutput(log + "¶make: *** [Makefile:4: all] Error 2").cause())
        .isEqualTo(Cause.MACHINE);
    assertThat(ofOutput(log + "¶RuntimeError: the tile is odd").cause()).isEqualTo(Cause.UNKNOWN);
    assertThat(ofOutput(log + "¶a.c:3:1: error: expected ';'").cause()).isEqualTo(Cause.OTHER);
  }

  @Test
  void aCompilersErrorOutlastsTheRestOfAParallelBuild() {
    String rest = "¶compiled one more".repeat(400) + "¶RuntimeError: the tile is odd";
    assertThat(ofOutput("FAILED: a.o¶a.c:3:1: error: expected ';'" + rest).cause())
        .isEqualTo(Cause.OTHER);
    assertThat(
            ofOutput(
                    "nvcc fatal : Unsupported gpu architecture 'compute_70'¶make: *** [Makefile:4: a.o] Error 1"
                        + rest)
                .cause())
        .isEqualTo(Cause.PROFILE);
    assertThat(ofOutput("a.c:3:1: error: expected ';'" + rest).cause()).isEqualTo(Cause.UNKNOWN);
  }

  @Test
  void ofTwoFailedStepsALongOneCountsWhereTheShortOneShowsNothing() {
    String brief = step(1, "mv a b", "mv: cannot stat 'a'¶" + EXIT);
    String test = step(2, "pytest", "collected 9 items");
    String end =
        "2026-12-25T10:%s.5000000Z " + ASSERTION + "\n2026-12-25T10:%<s.5000000Z " + EXIT + "\n";
    assertThat(of(brief + test + end.formatted("09:00")).cause()).isEqualTo(Cause.OTHER);
    assertThat(of(brief + test + end.formatted("00:09")).rule()).isEqualTo("step-unclear");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '§',
      textBlock =
          """
      FAILED t.py::test_a[x y] - assert 3 == 4 § t.py::test_a[x y]
      [gw1] [ 50%] FAILED t.py::A::test_a § t.py::A::test_a
      [  FAILED  ] Gemm.Small (3 ms)¶[  FAILED  ] 1 test, listed below: § Gemm.Small
      FAIL: test_a (t.Tests.test_a) § test_a
      1/2 Test #1: gemm ...***Failed  0.1 sec § gemm
      --- FAIL: TestSum (0.00s) § TestSum
      test sums::small ... FAILED § sums::small
      FAIL  src/a.test.ts > sums > small § src/a.test.ts > sums > small
      """)
  void theTestThatFailedIsNamed(String output, String test) {
    assertThat(ofOutput(output).tests()).containsExactly(test);
  }

  @Test
  void gitsNetworkErrorsCountOnlyInACheckout() {
    String log =
        step(
            1,
            "pip install .",
            "fatal: unable to access 'https://typo.invalid/': Could not resolve host¶" + EXIT);
    assertThat(of(log, listed("Install", "failure", 1)).cause()).isEqualTo(Cause.UNKNOWN);
  }

  @Test
  void aHostedRunnerIsNotBlamedForHavingNoGpu() {
    String log = step(1, "pytest", "RuntimeError: No CUDA GPUs are available¶" + EXIT);
    assertThat(of(new FailedJob(true, List.of(), List.of()), log, List.of()).cause())
        .isEqualTo(Cause.UNKNOWN);
  }

  @Test
  void actsMarksNameTheStepWhereGiteaCallsEveryStepFailed() {
    String log =
        String.join(
            "\n",
            "⭐ Run Main Look",
            MISMATCH,
            "⭐ Run Main Test",
            NO_IMAGE,
            "  ❌  Failure - Main Test",
            "exitcode '1': failure");
    Diagnosis found = of(log, listed("Look", "failure", 0), listed("Test", "failure", 0));
    assertThat(found.cause() + " " + found.step()).isEqualTo("PROFILE Test");
  }

  @ParameterizedTest
  @CsvSource({"1", "12"})
  void theAmountsOfPyTorchsMemoryErrorAreShownWithoutItsAdvice(int processes) {
    String gpu =
        "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 4.00 GiB. GPU 0 has a total"
            + " capacity of 79.18 GiB of which 2.49 GiB is free. ";
    String others = "Process 1200 has 6.17 GiB memory in use. ".repeat(processes);
    String own =
        "Including non-PyTorch memory, this process has 518.00 MiB memory in use. Of the allocated"
            + " memory 0 bytes is allocated by PyTorch, and 0 bytes is reserved by PyTorch but"
            + " unallocated.";
    String advice =
        " If reserved but unallocated memory is large try setting"
            + " PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True to avoid fragmentation.";
    assertThat(ofOutput(gpu + others + own + advice).lines().get(0))
        .startsWith(gpu + "Process 1200 has 6.17 GiB")
        .endsWith(own)
        .hasSizeLessThan(410);
  }

  @Test
  void aLostRunnerShowsInAnAnnotationOrAsAStepThatNeverEnded() {
    List<String> notes =
        List.of("The self-hosted runner: gpu-01 lost communication with the server. Verify it.");
    assertThat(Diagnoser.of(new FailedJob(false, List.of(), notes), null).rule())
        .isEqualTo("runner-lost");
    assertThat(of(null, listed("Test", "", 1)).rule()).isEqualTo("runner-lost");
    assertThat(of(null, listed("Test", "failure", 1)).rule()).isEqualTo("no-log");
  }

  @Test
  void aPatternThatWouldBacktrackForEverIsAnswered() {
    CausePattern pattern =
        CausePattern.of(Cause.MACHINE, "(.*a){20}b", new Position("s.yml", 1, 1));
    FailedJob job = new FailedJob(false, List.of(), List.of());
    assertThat(of(job, "a".repeat(1500), List.of(pattern)).cause()).isEqualTo(Cause.UNKNOWN);
  }
}
