package dev.runnerprobe.profile;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.hardware.CudaModule;
import dev.runnerprobe.hardware.CudaModule.Load;
import dev.runnerprobe.hardware.CudaTarget;
import dev.runnerprobe.hardware.GpuModels;
import dev.runnerprobe.hardware.NgcRelease;
import dev.runnerprobe.hardware.PackageRelease;
import dev.runnerprobe.hardware.Platform;
import dev.runnerprobe.hardware.TargetList;
import dev.runnerprobe.hardware.Toolkit;
import dev.runnerprobe.hardware.Wheel;
import dev.runnerprobe.profile.CudaCode.Origin;
import dev.runnerprobe.text.Version;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether an NVIDIA profile has code for every GPU of a machine. */
final class Coverage {
  private final List<Gpu> gpus;
  private final List<Version> capabilities;
  private final Profile profile;
  private final Platform platform;
  private final @Nullable Version highestPtx;
  private final CudaCode code;
  private final CudaModule known;

  private Coverage(
      Machine machine, Profile profile, Platform platform, @Nullable Version highestPtx) {
    this.gpus = GpuModels.computeModels(machine);
    this.capabilities =
        gpus.stream()
            .flatMap(gpu -> Stream.ofNullable(GpuModels.capability(gpu)))
            .distinct()
            .toList();
    this.profile = profile;
    // On Windows an image runs in a Linux machine.
    this.platform =
        platform == Platform.WINDOWS && profile.image() != null ? Platform.X86_64 : platform;
    this.highestPtx = highestPtx;
    this.code = CudaCode.of(profile, this.platform);
    this.known = new CudaModule(code.targets().known(), profile.version());
  }

  /**
   * Judges the GPUs alone, except for PTX, which the driver has to compile.
   *
   * @param highestPtx the newest PTX version that the driver compiles, where that may be older than
   *     the profile's
   */
  static FitResult judge(Machine machine, Profile profile, @Nullable Version highestPtx) {
    if (machine.gpusSeen().isEmpty()) {
      return FitResult.unknown("no GPU is named; nvidia-smi -L lists them");
    }
    Coverage coverage = new Coverage(machine, profile, Platform.of(machine), highestPtx);
    FitResult verdict = coverage.judge();
    Origin origin = coverage.code.origin();
    if ((origin != Origin.WHEEL && origin != Origin.PACKAGE) || !Platform.isAssumed(machine)) {
      return verdict;
    }
    Coverage arm = new Coverage(machine, profile, Platform.AARCH64, highestPtx);
    Fit onArm = arm.judge().fit();
    if (onArm == verdict.fit() || onArm == Fit.UNKNOWN) {
      return verdict;
    }
    if (arm.code.origin() == Origin.NO_WHEEL) {
      return verdict.fit().runs() ? verdict.note("the wheel exists for x86_64 only") : verdict;
    }
    // The other packages' Arm builds are for the GPUs that imply Arm.
    return origin == Origin.WHEEL && coverage.gpus.stream().allMatch(GpuModels::isSoldWithArm)
        ? FitResult.unknown(
            coverage.code.subject()
                + " has code for this GPU on only one of x86_64 and aarch64, and no CPU"
                + " architecture is shown; uname -m gives it")
        : verdict.note(FitResult.X86_ASSUMED);
  }

  /** The profile's binaries that this machine would run. */
  static List<CudaTarget> binariesUsed(Machine machine, Profile profile) {
    return new Coverage(machine, profile, Platform.of(machine), null)
        .targetsUsed()
        .filter(target -> target.kind() == CudaTarget.Kind.BINARY)
        .distinct()
        .toList();
  }

  /** Whether some GPU would have to compile the profile's PTX. */
  static boolean needsPtx(Machine machine, Profile profile) {
    return new Coverage(machine, profile, Platform.of(machine), null)
        .targetsUsed()
        .anyMatch(target -> target.kind() == CudaTarget.Kind.PTX);
  }

  private Stream<CudaTarget> targetsUsed() {
    return capabilities.stream()
        .map(capability -> known.load(capability, null))
        .flatMap(
            load -> load instanceof Load.Loaded one ? Stream.of(one.target()) : Stream.empty());
  }

  private FitResult judge() {
    if (code.origin() == Origin.NO_WHEEL) {
      Profile.Pin pin = profile.pin();
      boolean tagged = pin == null || pin.source() == Profile.Pin.Source.STATED;
      return FitResult.incompatible(
              code.subject()
                  + (tagged ? " has no wheel for " : " has no CUDA build for ")
                  + platform)
          .note(alternative());
    }
    return FitResult.all(gpus.stream().map(this::judge).toList());
  }

  private FitResult judge(Gpu gpu) {
    Version capability = GpuModels.capability(gpu);
    if (capability == null) {
      return FitResult.unknown(
          "the compute capability of "
              + gpu.title()
              + " is not known; nvidia-smi --query-gpu=compute_cap --format=csv gives it");
    }
    Load load = known.load(capability, highestPtx);
    // NGC's images check for the very capability, and their libraries may lack a newer one.
    if (load instanceof Load.Loaded loaded
        && (code.origin() != Origin.NGC || loaded.target().capability().equals(capability))) {
      return FitResult.MET.note(howItRuns(loaded.target(), capability));
    }
    if (new CudaModule(code.targets().possible(), profile.version()).covers(capability)) {
      return FitResult.unknownBuild(code.doubt());
    }
    String title = gpu.title() + " (" + CudaTarget.binary(capability) + ")";
    if (load instanceof Load.PtxTooNew ptx) {
      return FitResult.incompatible(
              "%s has only %s PTX for %s, and the driver does not compile CUDA %s's PTX (error 222)"
                  .formatted(code.subject(), ptx.target(), title, profile.version()))
          .note("build a binary for that GPU");
    }
    String lacks =
        switch (code.origin()) {
          case NGC -> " does not support ";
          case PACKAGE -> " does not run on ";
          default -> " has no code for ";
        };
    return FitResult.incompatible(code.subject() + lacks + title).note(alternative());
  }

  private String howItRuns(CudaTarget target, Version capability) {
    CudaTarget own = CudaTarget.binary(capability);
    if (target.kind() == CudaTarget.Kind.PTX) {
      return "the first start compiles its " + target + " PTX for " + own;
    }
    if (code.origin() == Origin.THIRD_PARTY) {
      return "such images usually have " + target + " code";
    }
    if (target.capability().equals(capability)) {
      return "";
    }
    return code.origin() == Origin.TOOLKIT
        ? "build for " + target + ", which runs on " + own
        : "its " + target + " code runs on " + own;
  }

  /** The nearest wheel or toolkit that covers the whole machine. */
  private String alternative() {
    Version cuda = profile.version();
    if (code.origin() == Origin.ARCHS || cuda == null) {
      return "add that target to the build and to archs:";
    }
    if (code.origin() == Origin.NGC) {
      return NgcRelease.lastFor(capabilities)
          .map(month -> "the image of " + month + " does")
          .orElse("");
    }
    Profile.Pin pin = profile.pin();
    if (pin != null && pin.row() != null) {
      return otherRelease(pin.row()).orElse("build it from source for this machine");
    }
    Optional<String> wheel = pin != null && pin.isTorch() ? otherWheel(pin) : Optional.empty();
    Optional<String> toolkit =
        nearest(Toolkit.ALL, Toolkit::cuda, Toolkit::targets, cuda)
            .map(
                found ->
                    (pin != null && code.origin() != Origin.TOOLKIT
                            ? "a build from source with CUDA "
                            : "CUDA ")
                        + found.cuda()
                        + " does");
    return wheel.or(() -> toolkit).orElse("no single toolkit in our tables covers this machine");
  }

  /** A step to a newer CUDA is no reason for an older torch. */
  private Optional<String> otherWheel(Profile.Pin pin) {
    Version torch = pin.torch();
    List<Wheel> wheels =
        Wheel.ALL.stream()
            .filter(
                one ->
                    torch == null
                        || pin.sdk().atLeast(one.cuda())
                        || one.newestTorch().atLeast(torch))
            .toList();
    return nearest(wheels, Wheel::cuda, one -> one.targets(platform).known(), pin.sdk())
        .map(
            found ->
                Wheel.title(
                        found.cuda(),
                        torch != null && found.torch().contains(torch)
                            ? torch
                            : found.newestTorch())
                    + " does");
  }

  private Optional<String> otherRelease(PackageRelease row) {
    return nearest(
            row.siblings(),
            PackageRelease::cuda,
            one -> one.targets(platform).map(TargetList::known).orElse(List.of()),
            row.cuda())
        .map(found -> "its release " + found.span() + " does");
  }

  /** The newest that covers and is not above {@code cuda}, else the oldest above it. */
  private <T> Optional<T> nearest(
      List<T> builds,
      Function<T, Version> version,
      Function<T, List<CudaTarget>> targets,
      Version cuda) {
    List<T> covering =
        builds.stream()
            .filter(build -> coversAll(new CudaModule(targets.apply(build), version.apply(build))))
            .toList();
    return covering.stream()
        .filter(build -> cuda.atLeast(version.apply(build)))
        .reduce((a, b) -> b)
        .or(() -> covering.stream().findFirst());
  }

  private boolean coversAll(CudaModule module) {
    return !module.targets().isEmpty() && capabilities.stream().allMatch(module::covers);
  }
}
