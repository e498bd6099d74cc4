package dev.runnerprobe.diagnosis;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.advice.StateChecks;
import dev.runnerprobe.advice.SymptomRules;
import dev.runnerprobe.diagnosis.FailurePattern.Scope;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.hardware.CudaErrors;
import dev.runnerprobe.log.KeywordFilter;
import dev.runnerprobe.parse.ErrorLines;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The messages that tell why a job failed. */
final class FailurePatterns {
  static final FailurePattern RUNNER_LOST =
      machine(
          "runner-lost",
          Scope.HOST,
          "The runner stopped or lost its connection during the job.",
          "Check whether the machine rebooted, was reclaimed or ran out of memory, then run the job again.");
  static final FailurePattern DISK_FULL =
      machine(
          "disk-full",
          Scope.HOST,
          "The disk is full.",
          "Clear old workspaces, caches and container images on the runner.");
  static final FailurePattern OWN =
      new FailurePattern(
          "own-failure",
          Cause.OTHER,
          Scope.ANY,
          "A test, compiler or linter reports an error in the project.",
          "Fix the errors in these lines.");

  static final FailurePattern QUOTED =
      doubt(
          "quoted-error",
          "A failed comparison quotes an error, which the test may have expected.",
          "Read the test's output.");

  static final Pattern LOST =
      Pattern.compile(
          "^(?:##\\[error]|Error: )?The (?:(?:self-hosted |hosted )?runner\\b.{0,200}lost communication"
              + " with the server|runner has received a shutdown signal)");

  private static final String DENIED = "(?:[Pp]ermission denied|EACCES|[Rr]ead-only file system)";
  private static final String IN_HOME =
      "(?<![\\w./-])(?:(?:/github/home|/root|/home/[\\w.-]+|/nonexistent|~|/?)/\\.[a-zA-Z](?![^\\s'\"]*(?:/bin/|\\.sh\\b|shrc\\b|rofile\\b))"
          + "|(?:/github/home|/nonexistent|/home/[\\w.-]+)/?(?:['\"’:]|$))";

  /** The form is tried only on a line that, in lower case, holds one of the keywords. */
  private record Rule(List<String> keywords, Pattern form, FailurePattern sign) {}

  private static final List<Rule> RULES =
      List.of(
          new Rule(List.of("runner"), LOST, RUNNER_LOST),
          rule(
              "no space,quota,enough",
              DISK_FULL,
              "(?i)no space left on device|disk quota exceeded|not enough space on the disk|don't have enough free space in"),
          rule(
              "xid",
              machine(
                  "xid-fatal",
                  Scope.DRIVER,
                  "The driver logged an Xid that means a fault of the GPU.",
                  "Reset the GPU or reboot; replace it if this comes back."),
              "\\bXid\\b(?: \\([^)]*\\))?:? (?:"
                  + StateChecks.FATAL_XIDS.stream().map(String::valueOf).collect(joining("|"))
                  + ")\\b"),
          rule(
              "ecc ,eccunc,_ecc_",
              cuda(214, "ecc-uncorrectable"),
              "uncorrectable ECC error encountered|cudaErrorECCUncorrectable|CUDA_ERROR_ECC_UNCORRECTABLE"),
          rule(
              "not yet init,notready,not_ready",
              cuda(802, "fabric-not-ready"),
              "[Ee]rror:? (?:802: )?system not yet initialized|cudaErrorSystemNotReady|CUDA_ERROR_SYSTEM_NOT_READY"),
          rule(
              "device,no cuda,no hip,no nvidia",
              machine(
                  "no-devices",
                  Scope.NO_GPU,
                  "The job found no GPU.",
                  "Probe the label with runnerprobe dispatch. If it is healthy, check CUDA_VISIBLE_DEVICES and the container's --gpus."),
              "no CUDA-capable device is detected|No (?:CUDA|HIP) GPUs are available|no ROCm-capable device"
                  + "|(?:cuda|hip)ErrorNoDevice|CUDA_ERROR_NO_DEVICE|Found no NVIDIA driver on your system"
                  + "|could not select device driver .{0,20} with capabilities: \\[\\[.{0,40}gpu"),
          rule(
              "kill",
              machine(
                  "host-memory",
                  Scope.HOST,
                  "A process was killed, as the kernel does when the host runs out of memory.",
                  "Run fewer processes at once, or give the runner more memory. The kernel log confirms it."),
              "Killed signal terminated program|internal compiler error: Killed|OOMKilled(?!\"?[:=] ?false)"
                  + "|[Oo]ut of memory: Kill(?:ed)? process|\\boom[-_]kill(?::| event)|invoked oom-killer"
                  + "|^Killed$|: line \\d+: +\\d+ Killed(?!.*\\btimeout\\b)|\\*\\*\\* \\[.*] Killed$"),
          rule(
              "denied,eacces,read-only,writable",
              machine(
                  "home-unwritable",
                  Scope.HOST,
                  "The job's user cannot write to its home folder.",
                  "Give that user a HOME that it owns, or set HOME to a folder under RUNNER_TEMP."),
              DENIED
                  + ".*"
                  + IN_HOME
                  + "|"
                  + IN_HOME
                  + ".*"
                  + DENIED
                  + "|\\bHOME\\b.{0,80} is not writable"),
          rule(
              "fatal: ,rpc failed,ssh: ",
              machine(
                  "checkout-network",
                  Scope.CHECKOUT,
                  "The network failed while the code was fetched.",
                  "Run the job again. If it lasts, check the runner's DNS, proxy and firewall."),
              "fatal: unable to access .*(?:Could(?: not|n't) resolve|Failed to connect|timed out|Recv failure"
                  + "|Connection re|[Gg]nu[Tt][Ll][Ss]|SSL_(?:connect|read|ERROR_SYSCALL)|Empty reply|Operation too slow)"
                  + "|RPC failed; curl (?:18|28|35|52|55|56|92)\\b|fatal: early EOF"
                  + "|ssh: (?:Could not resolve hostname|connect to host)"),
          rule(
              "unsatisfied",
              profile(
                  "image-needs-newer-driver",
                  "The container image needs a newer CUDA than the driver offers.",
                  "Use an image for an older CUDA, or upgrade the driver."),
              "unsatisfied condition: cuda ?>="),
          rule(
              "glibc,cxxabi",
              profile(
                  "glibc-too-old",
                  "A program was built for a newer C or C++ library than the system has.",
                  "Use a build for an older glibc, or a newer container image."),
              "version .?(?:GLIBC|GLIBCXX|CXXABI)_[\\d.]+.? not found"),
          rule(
              "nobinary,compatible",
              profile(
                  "no-kernel-image",
                  "The program holds no code for this GPU.",
                  CudaErrors.fix(209)),
              "hipErrorNoBinaryForGpu|is not compatible with the current PyTorch installation"),
          rule(
              "memory",
              doubt(
                  "gpu-memory",
                  "The GPU ran out of memory, because of this job or another one.",
                  "Probe the label to see what else uses its GPUs."),
              "(?:CUDA|HIP)(?: error:)? out of memory|CUDA_ERROR_OUT_OF_MEMORY|cudaErrorMemoryAllocation"),
          rule(
              "137,code -9,code: -9,status -9,status: -9,kill,memory,bad_alloc",
              doubt(
                  "killed",
                  "A process was killed or had no memory, and the log does not say why.",
                  "Look for the OOM killer in the runner's kernel log."),
              "exit (?:code|status):? (?:137|-9)\\b|SIGKILL|\\bKilled\\b|Cannot allocate memory|\\bMemoryError|bad_alloc"),
          rule(
              "available,device_count,found,enabled,no cuda,no gpu,require,need,expected,compiled with,libcuda,invalid device",
              new FailurePattern(
                  "gpu-unavailable",
                  Cause.UNKNOWN,
                  Scope.NO_GPU,
                  "The program could not use a GPU, and the log does not say why.",
                  "Probe the label with runnerprobe dispatch."),
              "(?i)(?:assert|error|false).*(?:cuda\\.is_available|is_available at|device_count)"
                  + "|\\b(?:cuda|gpus?)\\b.{0,30}(?:not |un)(?:available|found|enabled)|\\bno (?:cuda|gpus?)\\b"
                  + "|(?:requires?|needs?|expected) (?:a |an )?(?:cuda|gpu)|not compiled with cuda"
                  + "|\\bwhere .*device_count|libcuda\\.so.{0,30}found|invalid device (?:id|ordinal)"),
          rule(
              "error,failure,_status_,xid,initialization",
              doubt(
                  "gpu-error",
                  "A GPU call failed in a way that either the code or the machine can cause.",
                  "Probe the label with runnerprobe dispatch; if it is healthy, suspect the code."),
              "(?:CUDA|HIP|NCCL|cuDNN) (?:error|failure|unknown error)|CUDA_ERROR_|cudaError[A-Z]|nccl\\w+Error"
                  + "|CU(?:BLAS|DNN)_STATUS_(?!SUCCESS)|NVRM: Xid|CUDA (?:driver )?initialization"),
          rule(
              "unsupported gpu",
              doubt(
                  "unsupported-architecture",
                  "The CUDA toolkit cannot build for a GPU architecture that the build asks for.",
                  "Use a profile whose toolkit has that architecture, or remove it from the build's list."),
              "(?i)unsupported gpu architecture"),
          rule(
              "shared object,no such file",
              doubt(
                  "missing-file",
                  "A library or header is missing, from the machine or from the project.",
                  "Install it on the runner, or fix the build's paths."),
              "(?i)cannot open shared object|fatal error: .*no such file"),
          rule(
              "resol,connection,unreachable,timed out,error,denied",
              doubt(
                  "environment",
                  "The step had a network, disk, permission or time-out error.",
                  "Run the job again, on another runner if you can."),
              "(?i)could not resolve host|name resolution|connection (?:refused|reset|timed out)|network is unreachable"
                  + "|timed out|(?:timeout|connection)error|permission denied|input/output error|bus error"),
          rule(
              "error,assert,raise,.java:,.py:,reformat,expect",
              OWN,
              "\\bAssertion(?:Failed)?Error\\b|^E +assert |^FAILED .* - assert |Failed: DID NOT RAISE"
                  + "|(?:^|^E +| - )(?:Syntax|Indentation|Name|UnboundLocal|Type|Key|Index|ZeroDivision)Error: "
                  + "|\\.(?:c|cc|cpp|cxx|cu|cuh|h|hpp|java|py|pyi)(?::\\d+(?::\\d+)?|\\(\\d+\\)): error\\b"
                  + "|\\.java:\\[\\d+,\\d+] |error\\[E\\d{4}]|error TS\\d+:|\\.py:\\d+:\\d+: [A-Z]{1,4}\\d{3,4} "
                  + "|^[Ww]ould reformat|^Expected equality of these values|^assertion .{0,30}failed"
                  + "|^Error: expect\\(|^expect\\(received\\)"));

  private static final KeywordFilter KEYWORDS =
      new KeywordFilter(RULES.stream().map(Rule::keywords).toList());

  private FailurePatterns() {}

  /** What the line says, by the first rule that it matches; null for nothing. */
  static @Nullable FailurePattern in(String line) {
    for (Symptom symptom : ErrorLines.in(line)) {
      FailurePattern sign = of(symptom);
      if (sign != null) {
        return sign;
      }
    }
    long matched = KEYWORDS.in(line.toLowerCase(Locale.ROOT));
    for (int i = 0; i < RULES.size(); i++) {
      if ((matched >> i & 1) == 1 && RULES.get(i).form.matcher(line).find()) {
        return RULES.get(i).sign;
      }
    }
    return null;
  }

  static FailurePattern of(CausePattern pattern) {
    return new FailurePattern(
        "settings",
        pattern.cause(),
        Scope.CUSTOM,
        "A line matches \"" + pattern.form().pattern() + "\", from causes in the settings.",
        "Fix the problem that these lines show.");
  }

  private static @Nullable FailurePattern of(Symptom symptom) {
    Finding said = SymptomRules.finding(Machine.UNKNOWN, symptom);
    return switch (symptom.kind()) {
      case CUDA_ERROR_35, CUDA_ERROR_222, NO_KERNEL_IMAGE ->
          profile(said.id(), said.message(), said.fix());
      case CUDA_ERROR_803,
          CUDA_ERROR_804,
          DRIVER_LIBRARY_MISMATCH,
          DRIVER_NOT_LOADED,
          GPU_LOST,
          NO_PERMISSION,
          NVML_UNKNOWN_ERROR,
          NO_DEVICES ->
          machine(said.id(), Scope.DRIVER, said.message(), said.fix());
      case SMI_NOT_FOUND, SMI_FAILED -> doubt(said.id(), said.message(), said.fix());
      default -> null;
    };
  }

  private static Rule rule(String keywords, FailurePattern sign, String form) {
    return new Rule(List.of(keywords.split(",")), Pattern.compile(form), sign);
  }

  private static FailurePattern cuda(int code, String rule) {
    return machine(
        rule,
        Scope.DRIVER,
        "A program met " + CudaErrors.explain(code) + ".",
        CudaErrors.fix(code));
  }

  private static FailurePattern machine(String rule, Scope scope, String message, String fix) {
    return new FailurePattern(rule, Cause.MACHINE, scope, message, fix);
  }

  private static FailurePattern profile(String rule, String message, String fix) {
    return new FailurePattern(rule, Cause.PROFILE, Scope.BUILD, message, fix);
  }

  private static FailurePattern doubt(String rule, String message, String fix) {
    return new FailurePattern(rule, Cause.UNKNOWN, Scope.ANY, message, fix);
  }
}
