package dev.runnerprobe.advice;

import static dev.runnerprobe.facts.Vendor.AMD;
import static dev.runnerprobe.facts.Vendor.NVIDIA;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.hardware.MachineState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the health checks. What cannot be read is unknown, never a pass. */
public final class Health {
  /** How a check came out. */
  public enum Status {
    PASSED,
    FLAGGED,
    UNKNOWN
  }

  /**
   * @param vendor whose GPUs it is for; null for a check of any machine
   */
  private record Check(String id, @Nullable Vendor vendor, Consumer<CheckContext> rule) {}

  /** These can pass without a health value from any GPU. */
  private static final Set<String> OF_SOFTWARE =
      Set.of("driver-versions", "libcuda", "container-runtime", "xid");

  private final Map<String, Status> statuses = new LinkedHashMap<>();
  private final List<Finding> findings = new ArrayList<>();

  private Health() {}

  static Health of(Machine machine, Expectation expected, Selection selection) {
    Health health = new Health();
    Vendor vendor =
        machine.vendor() == null && !MachineState.hasNoAccelerator(machine)
            ? NVIDIA
            : machine.vendor();
    boolean hasChecks = false;
    boolean answered = machine.ranKernel();
    for (Check check : checks(expected, selection)) {
      if (check.vendor == null || check.vendor.equals(vendor)) {
        CheckContext context = new CheckContext(machine);
        check.rule.accept(context);
        health.findings.addAll(context.findings());
        context.status().ifPresent(status -> health.statuses.put(check.id, status));
        boolean ofGpu = check.vendor != null && !OF_SOFTWARE.contains(check.id);
        hasChecks |= ofGpu;
        answered |= ofGpu && context.hasRead();
      }
    }
    if (!answered && (selection.best() != null || !machine.gpusSeen().isEmpty())) {
      unchecked(machine, hasChecks).ifPresent(health.findings::add);
    }
    return health;
  }

  /** Says that nothing is known of the GPUs' health, unless another finding tells why. */
  private static Optional<Finding> unchecked(Machine machine, boolean hasChecks) {
    // A machine from a saved report has lost its health values, and its device nodes with them.
    boolean pasted = machine.deviceNodes() == null;
    if (machine.vendor() == null
        || MachineState.isBroken(machine)
        || machine.shows(Symptom.Kind.TRANSCRIPT_CUT)
        || (machine.isNvidia() && pasted)) {
      return Optional.empty();
    }
    String silence = "To accept that, put health-not-checked: info under rules: in the settings.";
    if (!hasChecks) {
      return Optional.of(
          FindingKind.HEALTH_NOT_CHECKED.found(
              "runnerprobe has no health checks for "
                  + machine.vendor()
                  + ", so a faulty device would go unseen.",
              null,
              "Check it with the vendor's own tool. " + silence));
    }
    return Optional.of(
        FindingKind.HEALTH_NOT_CHECKED
            .found(
                "The output has no health value that runnerprobe can read, so a faulty device would go unseen.",
                null,
                pasted
                    ? SelectionRules.RUN_PROBE
                    : "If the workflow is of an earlier release, run runnerprobe init. " + silence)
            // Much of what ROCm's tools print is not about health.
            .infoIf(pasted && machine.isAmd()));
  }

  private static List<Check> checks(Expectation expected, Selection selection) {
    return List.of(
        new Check("tool-answers", null, DriverChecks::toolAnswers),
        new Check("driver-versions", NVIDIA, DriverChecks::versionsAgree),
        new Check(
            "driver-versions", AMD, context -> AmdDriverChecks.versionsAgree(context, selection)),
        new Check("gpu-count", null, context -> DriverChecks.gpuCount(context, expected)),
        new Check("profile-fits", null, context -> SelectionRules.profileFits(context, selection)),
        new Check("device-nodes", null, DriverChecks::deviceNodes),
        new Check("libcuda", NVIDIA, LibraryChecks::libcuda),
        new Check("uncorrected-ecc", NVIDIA, MemoryChecks::uncorrected),
        new Check("ecc-mode", NVIDIA, MemoryChecks::eccMode),
        new Check("sram", NVIDIA, MemoryChecks::sram),
        new Check("row-remapping", NVIDIA, MemoryChecks::rowRemapping),
        new Check("retired-pages", NVIDIA, MemoryChecks::retiredPages),
        new Check("recovery-action", NVIDIA, StateChecks::recovery),
        new Check("xid", NVIDIA, StateChecks::xids),
        new Check("throttling", NVIDIA, ThermalChecks::throttling),
        new Check("temperature", NVIDIA, ThermalChecks::temperature),
        new Check("power-limit", NVIDIA, ThermalChecks::powerLimit),
        new Check("pcie", NVIDIA, LinkChecks::pcie),
        new Check("fabric", NVIDIA, LinkChecks::fabric),
        new Check("nvlink", NVIDIA, LinkChecks::nvlink),
        new Check("persistence", NVIDIA, StateChecks::persistence),
        new Check("modes", NVIDIA, StateChecks::modes),
        new Check("leftovers", NVIDIA, StateChecks::leftovers),
        new Check("uncorrected-ecc", AMD, AmdChecks::uncorrected),
        new Check("retired-pages", AMD, AmdChecks::badPages),
        new Check("temperature", AMD, AmdChecks::temperature),
        new Check("xgmi", AMD, AmdChecks::xgmi),
        new Check("leftovers", AMD, AmdChecks::leftovers),
        new Check("device-health", Vendor.ASCEND, StateChecks::ascendHealth),
        new Check("memory-limits", null, HostChecks::memoryLimits),
        new Check("disk", null, HostChecks::disks),
        new Check(
            "container-runtime",
            NVIDIA,
            context -> HostChecks.containerRuntime(context, selection.usesImage())));
  }

  /** The ids of the checks that came out so. A check that does not apply is in no list. */
  public List<String> checks(Status status) {
    return statuses.keySet().stream().filter(id -> statuses.get(id) == status).toList();
  }

  List<Finding> findings() {
    return findings;
  }

  /** Whether something already works on the GPU; null where the input does not show it. */
  public static @Nullable Boolean inUse(Gpu gpu, Machine machine) {
    if (machine.isAmd()) {
      return AmdChecks.inUse(gpu);
    }
    // An idle Ascend holds several GiB for itself.
    if (Vendor.ASCEND.equals(machine.vendor())) {
      return null;
    }
    boolean used = StateChecks.isInUse(gpu);
    return (used || gpu.memoryUsedMib() != null) ? Boolean.valueOf(used) : null;
  }
}
