package dev.runnerprobe.profile;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Reading;
import dev.runnerprobe.facts.Symptom.Kind;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.hardware.CudaDriver;
import dev.runnerprobe.hardware.GpuModels;
import dev.runnerprobe.hardware.MachineState;
import dev.runnerprobe.text.Version;
import java.util.ArrayList;
import java.util.List;

/** Judges one profile on one machine: the vendor first, then its stack, glibc and memory. */
public final class ProfileFitter {
  private ProfileFitter() {}

  public static FitResult judge(Machine machine, Profile profile) {
    FitResult vendor = profile.isCpu() ? cpu(machine) : vendor(machine, profile);
    if (vendor.fit() == Fit.INCOMPATIBLE) {
      return vendor;
    }
    List<FitResult> parts = new ArrayList<>();
    if (profile.isCpu() || vendor.fit() != Fit.NATIVE) {
      parts.add(vendor);
    } else {
      parts.addAll(stack(machine, profile));
      GpuModels.forCompute(machine.gpusSeen())
          .forEach(gpu -> parts.add(memory(gpu, profile.definition())));
    }

    parts.add(glibc(machine, profile.definition()));
    FitResult verdict = FitResult.all(parts);
    String otherwise = profile.definition().otherwise();
    if (verdict.fit() == Fit.INCOMPATIBLE && otherwise != null) {
      verdict = verdict.note("otherwise " + otherwise);
    }
    if (verdict.fit().runs() && !machine.gpusComplete() && !profile.isCpu()) {
      verdict =
          verdict.note(
              machine.pod() == null
                  ? "the GPU list may be incomplete, so only those shown were checked"
                  : "only the pod's GPU was checked");
    }
    return verdict.note(profile.note());
  }

  private static FitResult cpu(Machine machine) {
    if (MachineState.hasNoAccelerator(machine)) {
      return FitResult.of(Fit.NATIVE, "the probe saw no accelerator");
    }
    return machine.gpusSeen().isEmpty()
        ? FitResult.unknown(
            "there may be an accelerator; only a probe that sees none recommends it")
        : FitResult.of(
            Fit.NATIVE, "it runs, but leaves the accelerator idle, so it is not recommended");
  }

  private static FitResult vendor(Machine machine, Profile profile) {
    if (profile.vendor() == null) {
      return FitResult.unknownBuild(
          "the profile names no vendor that we know; give it a vendor: key in the settings");
    }
    if (MachineState.hasNoAccelerator(machine)) {
      return FitResult.incompatible(
          "it needs " + profile.vendor() + " hardware, and the probe saw no accelerator");
    }
    if (machine.vendor() == null) {
      return FitResult.unknown(
          "no accelerator is identified; its vendor's tool, such as nvidia-smi, shows it");
    }
    return profile.vendor().equals(machine.vendor())
        ? FitResult.MET
        : FitResult.incompatible(
            "it is for " + profile.vendor() + ", and this machine is " + machine.vendor());
  }

  /** The first verdict is the one that gives the fit. */
  private static List<FitResult> stack(Machine machine, Profile profile) {
    List<FitResult> parts = new ArrayList<>();
    if (machine.isNvidia()) {
      parts.addAll(nvidia(machine, profile));
    } else {
      parts.add(
          Vendor.AMD.equals(machine.vendor())
              ? RocmFit.judge(machine, profile)
              : SdkFit.judge(machine, profile));
    }
    boolean undescribed =
        machine.shows(Kind.UNRECOGNISED_ACCELERATOR) && machine.gpusSeen().isEmpty();
    if (MachineState.isBroken(machine) || undescribed) {
      parts.removeIf(part -> part.fit() != Fit.INCOMPATIBLE);
      parts.add(FitResult.unknown("the driver does not answer; fix that, then probe again"));
    }
    return parts;
  }

  private static List<FitResult> nvidia(Machine machine, Profile profile) {
    Version cuda = profile.version();
    FitResult driver =
        cuda != null
            ? DriverFit.judge(machine, profile, cuda)
            : FitResult.unknownBuild(
                "neither its name, pins nor image show a CUDA version; give it a cuda: key in the settings");
    if (cuda == null && profile.definition().archs().isEmpty()) {
      return List.of(driver);
    }
    Version highestPtx =
        driver.fit() == Fit.MINOR_COMPAT ? new CudaDriver(machine).highestPtx() : null;
    FitResult coverage = Coverage.judge(machine, profile, highestPtx);
    // No driver helps a GPU that is not covered, and a newer one may drop it.
    return coverage.fit() == Fit.INCOMPATIBLE ? List.of(coverage) : List.of(driver, coverage);
  }

  private static FitResult glibc(Machine machine, ProfileDefinition profile) {
    Version wanted = profile.glibc();
    Version found = machine.host().glibc();
    if (wanted == null || (found != null && found.atLeast(wanted))) {
      return FitResult.MET;
    }
    return found == null
        ? FitResult.unknown(
            "it needs glibc " + wanted + ", and the machine's is not shown; ldd --version gives it")
        : FitResult.incompatible("it needs glibc " + wanted + ", and the machine has " + found)
            .note("run the job in a newer container or system");
  }

  private static FitResult memory(Gpu gpu, ProfileDefinition profile) {
    Long wanted = profile.minMemoryMib();
    if (wanted == null) {
      return FitResult.MET;
    }
    Long found = gpu.memoryTotalMib();
    String needs = "it needs " + wanted + " MiB on each GPU, and " + gpu.title();
    if (found == null) {
      return FitResult.unknown(
          needs + " shows no size; its vendor's tool, such as nvidia-smi, gives it");
    }
    if (found < wanted) {
      return FitResult.incompatible(needs + " has " + found + " MiB");
    }
    return "Enabled".equals(gpu.readings().get(Reading.MIG_MODE))
        ? FitResult.unknown(
            "it needs %s MiB, and MIG splits %s; nvidia-smi -L gives each part's size"
                .formatted(wanted, gpu.title()))
        : FitResult.MET;
  }
}
