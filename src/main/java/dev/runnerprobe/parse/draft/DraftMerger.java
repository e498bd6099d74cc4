package dev.runnerprobe.parse.draft;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Host;
import dev.runnerprobe.facts.Location;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Reading;
import dev.runnerprobe.facts.Software;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.facts.Symptom.Kind;
import dev.runnerprobe.facts.Vendor;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Merges drafts into one machine, or finds that they describe different machines. */
public final class DraftMerger {
  /** A job that installs the driver shows these first, and then a working nvidia-smi. */
  private static final Set<Kind> CURED_BY_INSTALL =
      EnumSet.of(Kind.SMI_NOT_FOUND, Kind.DRIVER_NOT_LOADED);

  private final MachineDraft all = new MachineDraft(null);
  private final MachineDraft rocm = new MachineDraft(null);
  private boolean any;
  private boolean mps;
  private boolean vendorDescribed;
  private boolean cudaDiffers;
  private @Nullable String contradiction;

  public void add(MachineDraft next) {
    if (next.onlyMps) {
      mps = true;
      return;
    }
    any = true;
    if (next.rocmComplaint) {
      next.symptoms.forEach(symptom -> rocm.show(symptom.kind(), symptom.evidence()));
      return;
    }
    if (contradiction != null) {
      return;
    }
    contradiction = difference(next);
    if (contradiction == null) {
      contradiction = GpuLists.merge(all, next);
    }
    boolean described = next.vendor != null && next.describes();
    all.vendor = described ? next.vendor : PrintedValues.either(all.vendor, next.vendor);
    vendorDescribed |= described;
    if (all.driver == null || (next.driver != null && next.driver.length() > all.driver.length())) {
      all.driver = next.driver;
    }
    // A container with cuda-compat shows another CUDA version than its host.
    cudaDiffers |= !PrintedValues.agree(all.driverCuda, next.driverCuda);
    all.driverCuda = cudaDiffers ? null : PrintedValues.either(all.driverCuda, next.driverCuda);
    all.noAccelerator |= next.noAccelerator;
    all.host = merge(all.host, next.host);
    all.software = merge(all.software, next.software);
    all.inspection = PrintedValues.either(next.inspection, all.inspection);
    all.label = PrintedValues.either(all.label, next.label);
    all.hostName = PrintedValues.either(all.hostName, next.hostName);
    all.location = all.location.equals(Location.UNKNOWN) ? next.location : all.location;
    if (Vendor.NVIDIA.equals(next.vendor) && next.extent == MachineDraft.Extent.ALL) {
      all.symptoms.removeIf(symptom -> CURED_BY_INSTALL.contains(symptom.kind()));
    }
    all.symptoms.removeIf(symptom -> next.cures.contains(symptom.kind()));
    next.symptoms.forEach(symptom -> all.show(symptom.kind(), symptom.evidence()));
  }

  /** All that was added, as one draft. */
  public MachineDraft merged() {
    return contradiction == null
        ? all
        : new MachineDraft(null).show(Kind.SEVERAL_MACHINES, contradiction);
  }

  /** Null if nothing was added. */
  public @Nullable Machine machine() {
    if (!any) {
      return null;
    }
    addRocmComplaints();
    String several = PrintedValues.either(contradiction, evidence(Kind.SEVERAL_MACHINES));
    MachineDraft seen =
        several == null ? all : new MachineDraft(null).show(Kind.SEVERAL_MACHINES, several);
    boolean nvidia = Vendor.NVIDIA.equals(seen.vendor);
    if (seen.vendor != null && !nvidia) {
      seen.symptoms.removeIf(symptom -> symptom.kind() == Kind.SMI_NOT_FOUND);
    }
    if (mps) {
      seen.gpus.forEach(gpu -> gpu.put(Reading.MPS, Mps.ON));
    }
    List<Gpu> gpus = seen.gpus.stream().map(GpuDraft::gpu).toList();
    return new Machine(
        seen.vendor,
        seen.driver,
        nvidia ? seen.driverCuda : null,
        gpus.isEmpty() && !seen.noAccelerator ? null : gpus,
        gpus.isEmpty()
            || (seen.extent != MachineDraft.Extent.PART && !all.shows(Kind.TOO_MANY_GPUS)),
        seen.host,
        seen.software,
        List.copyOf(seen.symptoms),
        seen.inspection,
        seen.label,
        null,
        seen.location);
  }

  /** They count on no other vendor's machine, and not where a tool shows that they are untrue. */
  private void addRocmComplaints() {
    boolean opened = all.gpus.stream().anyMatch(gpu -> gpu.readings.containsKey(Reading.OPENED));
    if (opened || all.inspection != null || !PrintedValues.agree(all.vendor, Vendor.AMD)) {
      return;
    }
    for (Symptom symptom : rocm.symptoms) {
      // Under WSL there is no amdgpu, and rocm-smi says so beside a GPU that works.
      boolean untrue =
          symptom.kind() == Kind.DRIVER_NOT_LOADED
              && (all.describes() || all.host.os() == Host.Os.WSL);
      if (!untrue) {
        all.vendor = Vendor.AMD;
        all.show(symptom.kind(), symptom.evidence());
      }
    }
  }

  private @Nullable String evidence(Kind kind) {
    return all.symptoms.stream()
        .filter(symptom -> symptom.kind() == kind)
        .map(Symptom::evidence)
        .findFirst()
        .orElse(null);
  }

  private @Nullable String difference(MachineDraft next) {
    if (vendorDescribed && next.describes() && !PrintedValues.agree(all.vendor, next.vendor)) {
      return "vendors " + all.vendor + " and " + next.vendor;
    }
    if (!sameDriver(all.driver, next.driver)) {
      return "drivers " + all.driver + " and " + next.driver;
    }
    if (!PrintedValues.agree(all.label, next.label)) {
      return "labels " + all.label + " and " + next.label;
    }
    if (!PrintedValues.agree(all.hostName, next.hostName)) {
      return "hosts " + all.hostName + " and " + next.hostName;
    }
    if (!PrintedValues.agree(all.location.machineId(), next.location.machineId())) {
      return "machine ids " + all.location.machineId() + " and " + next.location.machineId();
    }
    if (!PrintedValues.agree(all.host.arch(), next.host.arch())) {
      return "CPU architectures " + all.host.arch() + " and " + next.host.arch();
    }
    boolean none =
        (all.noAccelerator && next.describes()) || (next.noAccelerator && all.describes());
    return none ? "one machine with a GPU and one without" : null;
  }

  /** Some programs print only the start of the version. */
  private static boolean sameDriver(@Nullable String one, @Nullable String other) {
    return PrintedValues.agree(one, other)
        || (one + ".").startsWith(other + ".")
        || (other + ".").startsWith(one + ".");
  }

  public static Host merge(Host earlier, Host later) {
    // WSL is Linux to most tools.
    Host.Os os = earlier.os() == Host.Os.WSL ? earlier.os() : later.os();
    return new Host(
        PrintedValues.either(os, earlier.os()),
        PrintedValues.either(later.arch(), earlier.arch()),
        PrintedValues.either(later.glibc(), earlier.glibc()),
        PrintedValues.either(later.container(), earlier.container()),
        PrintedValues.either(later.memoryMib(), earlier.memoryMib()),
        PrintedValues.either(later.memoryLimitMib(), earlier.memoryLimitMib()),
        PrintedValues.either(later.l4t(), earlier.l4t()));
  }

  public static Software merge(Software earlier, Software later) {
    return new Software(
        PrintedValues.either(later.python(), earlier.python()),
        PrintedValues.either(later.nvcc(), earlier.nvcc()),
        PrintedValues.either(later.sdk(), earlier.sdk()),
        PrintedValues.either(later.kernelModule(), earlier.kernelModule()),
        PrintedValues.either(later.libcuda(), earlier.libcuda()),
        (later.cudaFolders().isEmpty() ? earlier : later).cudaFolders());
  }
}
