package dev.runnerprobe.advice;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.hardware.CudaDriver;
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

  static List<Finding> findings(Machine machine, @Nullable FittedProfile best, YearMonth today) {
    if (!machine.isNvidia()) {
      return List.of();
    }
    List<Finding> findings = new ArrayList<>();
    CudaDriver driver = new CudaDriver(machine);
    Version nvcc = machine.software().nvcc();
    if (nvcc != null) {
      newerThanDriver(nvcc, driver).ifPresent(findings::add);
      Optional.ofNullable(best)
          .flatMap(choice -> otherMajor(nvcc, choice.profile()))
          .ifPresent(findings::add);
    }
    driver
        .linuxBranch()
        .filter(branch -> branch.endOfLife() != null && today.isAfter(branch.endOfLife()))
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
                        "Move to a supported branch, if one has this GPU, to get security fixes.")));
    return findings;
  }

  private static Optional<Finding> newerThanDriver(Version nvcc, CudaDriver driver) {
    Version supported = driver.effectiveCuda();
    if (supported == null || supported.atLeast(nvcc.majorMinor()) || driver.ownCudaIsLowerBound()) {
      return Optional.empty();
    }
    boolean sameMajor = nvcc.major() == supported.major();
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
            "%s a CUDA %s toolkit, or upgrade the driver."
                .formatted(
                    sameMajor ? "Build binaries for this GPU (-arch=native), use" : "Use",
                    supported)));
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
