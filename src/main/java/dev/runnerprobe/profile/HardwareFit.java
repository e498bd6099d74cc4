package dev.runnerprobe.profile;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.facts.CanaryRun;
import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.ProbeDetails;
import dev.runnerprobe.hardware.GpuModels;
import dev.runnerprobe.hardware.MachineState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Whether a machine has the GPUs that a profile asks for: how many, how large and which. */
final class HardwareFit {
  private static final FitResult ONLY_HARDWARE =
      FitResult.of(Fit.NATIVE, "the machine has the GPUs; no build is named, so none was checked");

  private HardwareFit() {}

  /** The verdicts on {@code min-memory} and {@code min-gpus}. */
  static List<FitResult> judge(Machine machine, ProfileDefinition profile) {
    Long memory = profile.minMemoryMib();
    Integer count = profile.minGpus();
    List<FitResult> parts = new ArrayList<>();
    if (memory != null) {
      GpuModels.forCompute(machine.gpusSeen()).forEach(gpu -> parts.add(memory(gpu, memory)));
    }
    if (count != null) {
      parts.add(count(machine, count));
    }
    return parts;
  }

  /** The verdict on {@code archs}, for a profile that asks only for hardware. */
  static FitResult targets(Machine machine, Profile profile) {
    List<String> archs = profile.definition().archs();
    if (archs.isEmpty()) {
      return ONLY_HARDWARE;
    }
    FitResult code =
        machine.isNvidia()
            ? Coverage.judge(machine, profile, null)
            : RocmFit.judge(machine, profile);
    if (code.fit() != Fit.INCOMPATIBLE) {
      return code.fit().runs() ? ONLY_HARDWARE : code;
    }
    String found =
        GpuModels.forCompute(machine.gpusSeen()).stream()
            .map(gpu -> machine.isNvidia() ? GpuModels.capability(gpu) : GpuModels.gfx(gpu))
            .filter(Objects::nonNull)
            .map(String::valueOf)
            .distinct()
            .collect(joining(" and "));
    return FitResult.incompatible(
        "it needs GPUs for " + String.join(" or ", archs) + ", and the machine has " + found);
  }

  private static FitResult memory(Gpu gpu, long wanted) {
    Long found = gpu.memoryTotalMib();
    if (found != null && found >= wanted && !gpu.isInMigMode()) {
      return FitResult.MET;
    }
    String needs = "it needs " + wanted + " MiB on each GPU, and " + gpu.title();
    if (found == null) {
      return FitResult.unknown(
          needs + " shows no size; its vendor's tool, such as nvidia-smi, gives it");
    }
    if (found < wanted) {
      // An H100 that is sold as 80 GB has 79.6 GiB, which reports round to 80.
      boolean roundsUp = wanted % 1024 == 0 && Math.round(found / 1024.0) == wanted / 1024;
      return FitResult.incompatible(needs + " has " + found + " MiB")
          .note(roundsUp ? "min-memory: " + wanted / 1024 + "GB would admit it" : "");
    }
    return FitResult.unknown(
        "it needs %s MiB, and MIG splits %s; nvidia-smi -L gives each part's size"
            .formatted(wanted, gpu.title()));
  }

  private static FitResult count(Machine machine, int wanted) {
    List<Gpu> gpus = GpuModels.forCompute(machine.gpusSeen());
    Integer all = machine.gpuCount();
    int found = all == null || machine.pod() == null ? gpus.size() : all;
    String needs = "it needs " + wanted + (wanted == 1 ? " GPU" : " GPUs") + ", and ";
    if (found < wanted) {
      // A broken driver may hide some.
      return all == null || MachineState.isBroken(machine)
          ? FitResult.unknown(needs + "not all of the machine's are shown; a probe counts them")
          : FitResult.incompatible(needs + "the machine has " + found);
    }
    if (wanted > 1 && found - gpus.stream().filter(Gpu::isInMigMode).count() < wanted) {
      return FitResult.unknownBuild(needs + "MIG splits some; a program may see only one part");
    }
    return jobSees(machine, wanted)
        ? FitResult.MET
        : FitResult.unknownBuild(needs + "CUDA_VISIBLE_DEVICES hides some from the runner's jobs");
  }

  /** A pod sees what it asks for. */
  private static boolean jobSees(Machine machine, int wanted) {
    ProbeDetails details = machine.inspection();
    ProbeDetails.Visibility visible = details == null ? null : details.visibleDevices();
    if (visible == null
        || visible == ProbeDetails.Visibility.ALL
        || !machine.isNvidia()
        || machine.pod() != null) {
      return true;
    }
    CanaryRun canary = machine.canary();
    long proved =
        canary == null ? 0 : canary.trials().stream().filter(CanaryRun.Trial::passed).count();
    return wanted <= Math.max(proved, visible == ProbeDetails.Visibility.SOME ? 1 : 0);
  }
}
