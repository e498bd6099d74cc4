package dev.runnerprobe.advice;

import static java.util.Objects.requireNonNull;

import dev.runnerprobe.facts.CanaryRun;
import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.ProbeDetails;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.finding.Severity;
import dev.runnerprobe.hardware.CudaErrors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Turns the canary's run into findings. */
final class CanaryRules {
  private CanaryRules() {}

  static List<Finding> findings(Machine machine) {
    CanaryRun run = machine.canary();
    // Without an NVIDIA GPU, a libcuda that some package left behind proves nothing.
    if (run == null || !machine.isNvidia()) {
      return List.of();
    }
    List<Finding> findings = new ArrayList<>();
    if (run.notRun() != null) {
      notRun(run.notRun()).ifPresent(findings::add);
    }
    if (run.failure() != null) {
      findings.add(failed("The canary could not start CUDA", run.failure()));
    }
    unseenGpus(machine, run).ifPresent(findings::add);
    Map<CanaryRun.Failure, List<Integer>> failures = new LinkedHashMap<>();
    Map<String, List<Integer>> skips = new LinkedHashMap<>();
    Map<String, Integer> indexes = indexesByBus(machine);
    for (CanaryRun.Trial trial : run.trials()) {
      int index =
          trial.busId() == null
              ? trial.index()
              : indexes.getOrDefault(bus(trial.busId()), trial.index());
      if (trial.failure() != null) {
        failures.computeIfAbsent(trial.failure(), any -> new ArrayList<>()).add(index);
      } else if (trial.skipped() != null) {
        skips.computeIfAbsent(trial.skipped(), any -> new ArrayList<>()).add(index);
      }
    }
    failures.forEach(
        (failure, gpus) ->
            findings.add(failed("The canary failed on " + AffectedGpus.named(gpus), failure)));
    skips.forEach(
        (reason, gpus) -> findings.add(skipped(machine, AffectedGpus.named(gpus), reason)));
    return findings;
  }

  /** CUDA lists one instance alone where MIG is on, and only what the job's environment shows. */
  private static Optional<Finding> unseenGpus(Machine machine, CanaryRun run) {
    int seen = run.trials().size();
    int all = machine.gpusSeen().size();
    boolean expected =
        requireNonNull(machine.inspection()).visibleDevices() == ProbeDetails.Visibility.ALL
            && machine.gpusSeen().stream().noneMatch(Gpu::isInMigMode);
    boolean ended =
        run.notRun() == null
            && !run.failed()
            && run.libraryCuda() != null
            && !machine.shows(Symptom.Kind.TRANSCRIPT_CUT);
    if (!ended || !expected || seen >= all) {
      return Optional.empty();
    }
    return Optional.of(
        FindingKind.GPU_MISSING
            .found(
                "CUDA sees " + seen + " of the " + all + " GPUs that nvidia-smi shows.",
                "cuDeviceGetCount gave " + seen,
                CudaErrors.fix(100))
            .at(seen == 0 ? Severity.ERROR : Severity.WARNING));
  }

  /** The numbers that nvidia-smi gives the GPUs, which CUDA's need not match. */
  private static Map<String, Integer> indexesByBus(Machine machine) {
    Map<String, Integer> indexes = new HashMap<>();
    for (Gpu gpu : machine.gpusSeen()) {
      if (gpu.busId() != null) {
        indexes.putIfAbsent(bus(gpu.busId()), gpu.index());
      }
    }
    return indexes;
  }

  /** Tools pad the domain differently. */
  private static String bus(String id) {
    return id.toLowerCase(Locale.ROOT).replaceFirst("^0+", "");
  }

  private static Finding failed(String lead, CanaryRun.Failure failure) {
    Integer code = failure.code();
    if (code != null) {
      return FindingKind.CANARY_FAILED.found(
          lead + " (" + CudaErrors.explain(code) + ").",
          failure.call() + " returned " + code,
          CudaErrors.fix(code));
    }
    String what =
        switch (failure.call()) {
          case "compare" -> "the kernel gave wrong values";
          case "timeout" -> "the driver hung";
          default -> "it crashed";
        };
    return FindingKind.CANARY_FAILED.found(
        lead + ": " + what + ".",
        failure.call(),
        "Reset the GPU or reboot, then run dcgmi diag -r 2.");
  }

  private static Finding skipped(Machine machine, String gpus, String reason) {
    boolean mps = machine.gpusSeen().stream().anyMatch(gpu -> StateChecks.hasMps(machine, gpu));
    String why =
        switch (reason) {
          case "in-use" -> "in use";
          case "exclusive" -> "in exclusive or prohibited mode";
          case "unhealthy" -> "in an error state";
          default -> "not known to be idle";
        };
    return FindingKind.CANARY_SKIPPED.found(
        "The canary skipped " + gpus + ": " + why + ".",
        reason,
        mps && !reason.equals("unhealthy")
            ? "Nothing. MPS shares the GPU, and the canary does not join it."
            : "Probe again when it is idle and open to any process.");
  }

  /** Other reasons were asked for, or have a finding of their own. */
  private static Optional<Finding> notRun(String reason) {
    return switch (reason) {
      case "no-python-or-nvcc" ->
          notRun("there is neither python3 with ctypes nor nvcc", reason, "Install python3.");
      case "build-failed" ->
          notRun("nvcc could not build it", reason, "Install python3, or a C compiler for nvcc.");
      case "no-libcuda" ->
          notRun(
              "it could not load libcuda.so.1",
              reason,
              "Put the driver's libraries on the loader's path.");
      default -> Optional.empty();
    };
  }

  private static Optional<Finding> notRun(String why, String reason, String fix) {
    return Optional.of(
        FindingKind.CANARY_NOT_RUN.found("The canary was not run: " + why + ".", reason, fix));
  }
}
