package dev.runnerprobe.advice;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.text.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Whether an NVIDIA profile has code for every GPU of a machine. */
final class Coverage {
  private final Machine machine;
  private final Profile profile;

  private Coverage(Machine machine, Profile profile) {
    this.machine = machine;
    this.profile = profile;
  }

  static Verdict judge(Machine machine, Profile profile) {
    if (machine.gpusSeen().isEmpty()) {
      return Verdict.unknown("no GPU is named; nvidia-smi -L lists them");
    }
    Coverage coverage = new Coverage(machine, profile);
    return Verdict.all(machine.gpusSeen().stream().map(coverage::judge).toList());
  }

  /** The profile's targets whose code this machine would run. */
  static List<Version> targetsUsed(Machine machine, Profile profile) {
    List<Version> targets = new Coverage(machine, profile).targets();
    return machine.gpusSeen().stream()
        .flatMap(gpu -> Stream.ofNullable(GpuModels.capability(gpu)))
        .flatMap(capability -> Targets.best(targets, capability, profile.version()).stream())
        .distinct()
        .toList();
  }

  private Verdict judge(Gpu gpu) {
    Version capability = GpuModels.capability(gpu);
    if (capability == null) {
      return Verdict.unknown(
          "the compute capability of "
              + gpu.title()
              + " is not known; nvidia-smi --query-gpu=compute_cap --format=csv gives it");
    }
    List<Version> targets = targets();
    Optional<Version> best = Targets.best(targets, capability, profile.version());
    if (best.isPresent()) {
      return Verdict.MET.note(howItRuns(best.get(), capability)).note(doubts());
    }
    String uncovered = " has no code for " + gpu.title() + " (" + Targets.sm(capability) + ")";
    if (!targets.isEmpty()) {
      return Verdict.incompatible(subject() + uncovered).note(wayOut()).note(doubts());
    }
    // A wheel cannot hold code that its toolkit cannot write.
    Optional<Toolkit> toolkit = toolkit();
    if (toolkit.isPresent()
        && Targets.best(toolkit.get().targets(), capability, profile.version()).isEmpty()) {
      return Verdict.incompatible("CUDA " + profile.version() + uncovered).note(wayOut());
    }
    return Verdict.unknown(
        profile.pin() != null
            ? "our tables lack the GPUs of "
                + subject()
                + " on "
                + cpuArch()
                + "; put its torch.cuda.get_arch_list() under archs:"
            : "our tables lack the GPUs of "
                + subject()
                + "; put its nvcc --list-gpu-code under archs:");
  }

  /** Empty where they are not known. */
  private List<Version> targets() {
    if (hasOwnTargets()) {
      return profile.definition().archs().stream()
          .flatMap(arch -> Stream.ofNullable(Targets.parse(arch)))
          .toList();
    }
    if (profile.pin() != null) {
      return wheel().map(wheel -> wheel.targets(cpuArch())).orElse(List.of());
    }
    return toolkit().map(Toolkit::targets).orElse(List.of());
  }

  private boolean hasOwnTargets() {
    return !profile.definition().archs().isEmpty();
  }

  private Optional<Toolkit> toolkit() {
    return Optional.ofNullable(profile.version()).flatMap(Toolkit::of);
  }

  private Optional<Wheel> wheel() {
    return Optional.ofNullable(profile.pin()).flatMap(pin -> Wheel.of(pin.cuda(), pin.torch()));
  }

  private String subject() {
    Profile.Pin pin = profile.pin();
    if (hasOwnTargets()) {
      return "its archs: list";
    }
    if (pin == null) {
      return "CUDA " + profile.version();
    }
    return Wheel.title(
        pin.cuda(),
        pin.torch() != null ? pin.torch() : wheel().map(Wheel::newestTorch).orElse(null));
  }

  private String howItRuns(Version target, Version capability) {
    if (target.equals(capability)) {
      return "";
    }
    String runs = "runs on " + Targets.sm(capability);
    return profile.pin() != null || hasOwnTargets()
        ? "its " + Targets.sm(target) + " code " + runs
        : "build for " + Targets.sm(target) + ", which " + runs;
  }

  private String doubts() {
    if (profile.pin() == null || hasOwnTargets()) {
      return "";
    }
    List<String> doubts = new ArrayList<>();
    if (machine.host().arch() == null) {
      doubts.add("no CPU architecture is shown, so " + cpuArch() + " is assumed");
    }
    if (wheel().filter(Wheel::carried).isPresent()) {
      doubts.add("this wheel's GPU list is taken from a neighbouring release");
    }
    return String.join("; ", doubts);
  }

  private String cpuArch() {
    String arch = machine.host().arch();
    if (arch == null) {
      return machine.gpusSeen().stream().anyMatch(GpuModels::impliesArm) ? "aarch64" : "x86_64";
    }
    return switch (arch.toLowerCase(Locale.ROOT)) {
      case "amd64" -> "x86_64";
      case "arm64" -> "aarch64";
      default -> arch;
    };
  }

  /** The nearest wheel or toolkit that covers the whole machine. */
  private String wayOut() {
    Version cuda = profile.version();
    if (hasOwnTargets() || cuda == null) {
      return "add that target to the build and to archs:";
    }
    Optional<String> wheel =
        nearest(Wheel.ALL, Wheel::cuda, candidate -> candidate.targets(cpuArch()), cuda)
            .filter(found -> profile.pin() != null)
            .map(found -> Wheel.title(found.cuda(), found.newestTorch()) + " does");
    Optional<String> toolkit =
        nearest(Toolkit.ALL, Toolkit::cuda, Toolkit::targets, cuda)
            .map(
                found ->
                    (profile.pin() != null ? "a build from source with CUDA " : "CUDA ")
                        + found.cuda()
                        + " does");
    return wheel.or(() -> toolkit).orElse("no one toolkit in our tables covers this machine");
  }

  /** The newest that covers and is not above {@code cuda}, else the oldest above it. */
  private <T> Optional<T> nearest(
      List<T> builds,
      Function<T, Version> version,
      Function<T, List<Version>> targets,
      Version cuda) {
    List<T> covering =
        builds.stream()
            .filter(build -> coversAll(targets.apply(build), version.apply(build)))
            .toList();
    return covering.stream()
        .filter(build -> cuda.atLeast(version.apply(build)))
        .reduce((a, b) -> b)
        .or(() -> covering.stream().findFirst());
  }

  private boolean coversAll(List<Version> targets, Version cuda) {
    return machine.gpusSeen().stream()
        .flatMap(gpu -> Stream.ofNullable(GpuModels.capability(gpu)))
        .allMatch(capability -> Targets.best(targets, capability, cuda).isPresent());
  }
}
