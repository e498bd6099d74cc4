package dev.runnerprobe.facts;

import dev.runnerprobe.text.Version;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that an input shows of one machine. Null means that it does not show it.
 *
 * @param driver as printed
 * @param driverCuda the CUDA version that the tool displays; only ever set for NVIDIA
 * @param gpus empty only where our probe looked and saw no accelerator
 * @param gpusComplete false if the list is cut short
 * @param inspection what only our own probe shows
 * @param label the runner label that the probe says it was sent to
 * @param pod only where the probe ran in a Kubernetes pod of ours
 */
public record Machine(
    @Nullable Vendor vendor,
    @Nullable String driver,
    @Nullable Version driverCuda,
    @Nullable List<Gpu> gpus,
    boolean gpusComplete,
    Host host,
    Software software,
    List<Symptom> symptoms,
    @Nullable ProbeDetails inspection,
    @Nullable String label,
    @Nullable PodShare pod,
    Location location) {

  /** A machine of which nothing is known. */
  public static final Machine UNKNOWN =
      new Machine(
          null,
          null,
          null,
          null,
          true,
          Host.UNKNOWN,
          Software.UNKNOWN,
          List.of(),
          null,
          null,
          null,
          Location.UNKNOWN);

  public @Nullable String machineId() {
    return location.machineId();
  }

  public @Nullable String scheduler() {
    return location.scheduler();
  }

  public @Nullable String node() {
    return location.node();
  }

  public boolean isNvidia() {
    return Vendor.NVIDIA.equals(vendor);
  }

  public boolean isAmd() {
    return Vendor.AMD.equals(vendor);
  }

  /** The GPUs seen; empty also where the list is unknown. */
  public List<Gpu> gpusSeen() {
    return gpus == null ? List.of() : gpus;
  }

  /** How many GPUs it has in all; null where that is not known. */
  public @Nullable Integer gpuCount() {
    if (pod != null) {
      return pod.nodeGpus();
    }
    return gpusComplete && gpus != null ? Integer.valueOf(gpus.size()) : null;
  }

  public boolean shows(Symptom.Kind kind) {
    return symptoms.stream().anyMatch(symptom -> symptom.kind() == kind);
  }

  public @Nullable Map<String, Boolean> deviceNodes() {
    return inspection == null ? null : inspection.deviceNodes();
  }

  public @Nullable CanaryRun canary() {
    return inspection == null ? null : inspection.canary();
  }

  /** Whether the canary proved that CUDA works. */
  public boolean ranKernel() {
    CanaryRun canary = canary();
    return canary != null && canary.passed();
  }
}
