package dev.runnerprobe.advice;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.hardware.CudaDriver;
import dev.runnerprobe.hardware.DriverBranch;
import dev.runnerprobe.hardware.DriverRange;
import dev.runnerprobe.profile.FittedProfile;
import dev.runnerprobe.profile.Profile;
import dev.runnerprobe.text.Version;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Findings about the age of an NVIDIA machine's nvcc and driver. */
final class ToolkitRules {
  private ToolkitRules() {}

  static List<Finding> findings(Machine machine, @Nullable FittedProfile used, YearMonth today) {
    if (!machine.isNvidia()) {
      return List.of();
    }
    List<Finding> findings = new ArrayList<>();
    CudaDriver driver = new CudaDriver(machine);
    Version nvcc = machine.software().nvcc();
    if (nvcc != null) {
      newerThanDriver(nvcc, machine).ifPresent(findings::add);
      Optional.ofNullable(used)
          .flatMap(choice -> otherMajor(nvcc, choice.profile()))
          .ifPresent(findings::add);
    }
    driver
        .linuxBranch()
        .filter(branch -> branch.hasEnded(today))
        .ifPresent(
            branch ->
                findings.add(
                    FindingKind.DRIVER_END_OF_LIFE.found(
                        "Driver branch R"
                            + branch.number()
                            + " reached its end of life in "
                            + branch.endOfLife()
                            + ".",
                        "driver " + driver.version(),
                        supportedBranch(machine, branch, today))));
    return findings;
  }

  /** The branch that it names has at least the CUDA of the one that has ended, where one does. */
  private static String supportedBranch(Machine machine, DriverBranch ended, YearMonth today) {
    DriverRange range = new DriverRange(machine);
    DriverBranch next =
        range
            .forCuda(ended.cuda(), today)
            .or(() -> range.advisable(today).stream().findFirst())
            .orElse(null);
    if (next == null || !range.isKnown()) {
      return "Move to a supported branch, if one has this GPU, to get security fixes.";
    }
    return next.hasEnded(today)
        ? "Replace the GPU to get security fixes: no supported branch has it."
        : "Move to a supported branch, such as R" + next.number() + ", to get security fixes.";
  }

  private static Optional<Finding> newerThanDriver(Version nvcc, Machine machine) {
    CudaDriver driver = new CudaDriver(machine);
    Version supported = driver.effectiveCuda();
    if (supported == null || supported.atLeast(nvcc.majorMinor()) || driver.ownCudaIsLowerBound()) {
      return Optional.empty();
    }
    boolean sameMajor = nvcc.major() == supported.major();
    boolean canUpgrade = new DriverRange(machine).obstacleToCuda(nvcc.majorMinor()).isEmpty();
    return Optional.of(
        FindingKind.NVCC_NEWER_THAN_DRIVER.found(
            "nvcc %s is newer than the driver's CUDA %s, so %s."
                .formatted(
                    nvcc,
                    supported,
                    sameMajor
                        ? "the PTX that it writes fails with error 222"
                        : "what it builds fails with error 35"),
            "nvcc release " + nvcc,
            "%s a CUDA %s toolkit%s."
                .formatted(
                    sameMajor ? "Build binaries for this GPU (-arch=native), use" : "Use",
                    supported,
                    canUpgrade ? ", or upgrade the driver" : "")));
  }

  private static Optional<Finding> otherMajor(Version nvcc, Profile profile) {
    return Optional.ofNullable(profile.version())
        .filter(wanted -> wanted.major() != nvcc.major())
        .map(
            wanted ->
                FindingKind.NVCC_MAJOR_DIFFERS.found(
                    "nvcc is %s, but %s is CUDA %s; extensions built with it will not match."
                        .formatted(nvcc, profile.name(), wanted),
                    "nvcc release " + nvcc,
                    "If jobs compile CUDA code, put a CUDA "
                        + wanted.major()
                        + " toolkit first on their PATH."));
  }
}
