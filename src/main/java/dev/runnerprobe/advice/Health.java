package dev.runnerprobe.advice;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.hardware.MachineState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

  private record Check(String id, boolean nvidiaOnly, Consumer<CheckContext> rule) {}

  private final Map<String, Status> statuses = new LinkedHashMap<>();
  private final List<Finding> findings = new ArrayList<>();

  private Health() {}

  static Health of(Machine machine, Expectation expected, Selection selection) {
    Health health = new Health();
    boolean nvidia =
        machine.isNvidia() || (machine.vendor() == null && !MachineState.hasNoAccelerator(machine));
    for (Check check : checks(expected, selection)) {
      if (nvidia || !check.nvidiaOnly) {
        CheckContext context = new CheckContext(machine);
        check.rule.accept(context);
        health.findings.addAll(context.findings());
        context.status().ifPresent(status -> health.statuses.put(check.id, status));
      }
    }
    return health;
  }

  private static List<Check> checks(Expectation expected, Selection selection) {
    return List.of(
        new Check("tool-answers", false, DriverChecks::toolAnswers),
        new Check("driver-versions", true, DriverChecks::versionsAgree),
        new Check("gpu-count", false, context -> DriverChecks.gpuCount(context, expected)),
        new Check("profile-fits", false, context -> SelectionRules.profileFits(context, selection)),
        new Check("device-nodes", false, DriverChecks::deviceNodes),
        new Check("libcuda", true, LibraryChecks::libcuda),
        new Check("uncorrected-ecc", true, MemoryChecks::uncorrected),
        new Check("ecc-mode", true, MemoryChecks::eccMode),
        new Check("sram", true, MemoryChecks::sram),
        new Check("row-remapping", true, MemoryChecks::rowRemapping),
        new Check("retired-pages", true, MemoryChecks::retiredPages),
        new Check("recovery-action", true, StateChecks::recovery),
        new Check("xid", true, StateChecks::xids),
        new Check("throttling", true, ThermalChecks::throttling),
        new Check("temperature", true, ThermalChecks::temperature),
        new Check("power-limit", true, ThermalChecks::powerLimit),
        new Check("pcie", true, LinkChecks::pcie),
        new Check("fabric", true, LinkChecks::fabric),
        new Check("nvlink", true, LinkChecks::nvlink),
        new Check("persistence", true, StateChecks::persistence),
        new Check("modes", true, StateChecks::modes),
        new Check("leftovers", true, StateChecks::leftovers),
        new Check("memory-limits", false, HostChecks::memoryLimits),
        new Check("disk", false, HostChecks::disks),
        new Check(
            "container-runtime",
            true,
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
  public static @Nullable Boolean inUse(Gpu gpu) {
    boolean used = StateChecks.isInUse(gpu);
    return (used || gpu.memoryUsedMib() != null) ? Boolean.valueOf(used) : null;
  }
}
