package dev.runnerprobe.advice;

import dev.runnerprobe.facts.CanaryRun;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.ProbeDetails;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.finding.Severity;
import dev.runnerprobe.hardware.CudaDriver;
import dev.runnerprobe.hardware.CudaErrors;
import dev.runnerprobe.hardware.GpuModels;
import dev.runnerprobe.hardware.MachineState;
import dev.runnerprobe.text.Version;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks which libcuda a job would load: the driver's own, a stub, or cuda-compat. */
final class LibraryChecks {
  private static final String UNLOAD =
      "Remove the cuda-compat folder from LD_LIBRARY_PATH and /etc/ld.so.conf.d, then run ldconfig.";

  private LibraryChecks() {}

  static void libcuda(CheckContext context) {
    Machine machine = context.machine();
    String path = machine.software().libcuda();
    boolean ran = machine.ranKernel();
    boolean found = context.inspected(ProbeDetails::libcudaFound).orElse(true);
    if (!found && !ran) {
      missing(context);
    } else if (path != null && path.contains("/stubs/") && !ran) {
      context.add(
          FindingKind.LIBCUDA_STUB.found(
              "The loader uses the toolkit's stub of libcuda, which runs nothing.",
              path,
              CudaErrors.fix(34)));
    } else if (!MachineState.isBroken(machine)) {
      compat(machine, ran).ifPresent(context::add);
    }
  }

  private static void missing(CheckContext context) {
    Machine machine = context.machine();
    Map<String, Boolean> nodes = context.inspected(ProbeDetails::deviceNodes).orElse(Map.of());
    CanaryRun canary = machine.canary();
    boolean loaded = canary != null && canary.libraryCuda() != null;
    // nvidia-smi gets its CUDA version from libcuda, which may be where the probe does not look.
    if (machine.gpusSeen().isEmpty()
        || loaded
        || (machine.driverCuda() != null && !nodes.containsKey("/dev/nvidiactl"))) {
      context.need(null);
      return;
    }
    context.add(
        FindingKind.LIBCUDA_MISSING.found(
            "The loader finds no libcuda.so.1, so no CUDA program can start.",
            "not on LD_LIBRARY_PATH or in ldconfig -p",
            "Install the driver's compute libraries. In a container, add compute to NVIDIA_DRIVER_CAPABILITIES."));
  }

  private static Optional<Finding> compat(Machine machine, boolean ran) {
    CudaDriver driver = new CudaDriver(machine);
    Version version = driver.version();
    Version newer = driver.loadedCompat();
    Version displayed = driver.displayed();
    String evidence =
        driver.loadsCompatFile()
            ? machine.software().libcuda()
            : "driver " + version + " shows CUDA " + displayed;
    if (newer != null && driver.anyGpuIs(GpuModels.Kind.CONSUMER) && !ran) {
      return Optional.of(
          FindingKind.CUDA_ERROR_804.found(
              "cuda-compat "
                  + newer
                  + " is loaded on a GeForce GPU, where CUDA refuses it with error 804.",
              evidence,
              UNLOAD));
    }
    if (newer != null && version != null) {
      if (driver.workingCompat() == null) {
        return Optional.of(
            FindingKind.COMPAT_HARMFUL
                .found(
                    "The loaded cuda-compat " + newer + " does not accept driver " + version + ".",
                    evidence,
                    UNLOAD)
                .at(driver.compatOmitsBranch() ? Severity.WARNING : Severity.ERROR));
      }
      return Optional.of(
          FindingKind.COMPAT_LOADED.found(
              "cuda-compat "
                  + (driver.compatIsInferred() ? "seems to lift" : "lifts")
                  + " the driver from CUDA "
                  + driver.ownCuda()
                  + " to "
                  + newer
                  + ".",
              evidence,
              "Nothing. Jobs that do not load it, such as those in other containers, are limited to "
                  + driver.ownCuda()
                  + "."));
    }
    return ran ? Optional.empty() : olderLibrary(driver, evidence);
  }

  private static Optional<Finding> olderLibrary(CudaDriver driver, @Nullable String evidence) {
    Version version = driver.version();
    Version library = driver.library();
    Version displayed = driver.displayed();
    boolean olderFile =
        driver.loadsCompatFile() && version != null && library != null && version.isAbove(library);
    boolean olderShown =
        displayed != null
            && driver.linuxBranch().filter(branch -> branch.cuda().isAbove(displayed)).isPresent();
    // Even an earlier release of the same branch is refused.
    if (!olderFile && !olderShown) {
      return Optional.empty();
    }
    return Optional.of(
        FindingKind.COMPAT_HARMFUL
            .found(
                olderFile
                    ? "The loaded cuda-compat is older than driver "
                        + version
                        + ", so CUDA fails with error 803."
                    : "The loaded libcuda seems older than driver "
                        + version
                        + "; CUDA may fail with error 803.",
                evidence,
                UNLOAD)
            .at(olderFile ? Severity.ERROR : Severity.WARNING));
  }
}
