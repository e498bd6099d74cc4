package dev.runnerprobe.advice;

import static dev.runnerprobe.advice.ReadingPredicates.number;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.ProbeDetails;
import dev.runnerprobe.facts.Reading;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.hardware.GpuModels;
import java.util.Map;

/** Checks of PCIe, NVLink and the NVSwitch fabric. */
final class LinkChecks {
  private static final String START_FABRIC =
      "Start nvidia-fabricmanager; its version must be the driver's.";

  private LinkChecks() {}

  static void pcie(CheckContext context) {
    context
        .gpus(
            gpu ->
                context
                    .need(gpu, Reading.PCIE_WIDTH)
                    .flatMap(
                        width ->
                            context
                                .need(gpu, Reading.PCIE_WIDTH_MAX)
                                .filter(most -> number(width) < number(most))
                                .map(most -> "x" + width + " of x" + most)))
        // Beside an Arm processor on one board, the GPU's traffic does not use PCIe.
        .only(gpu -> !GpuModels.impliesArm(gpu))
        .infoIf(gpu -> GpuModels.kind(gpu) != GpuModels.Kind.DATACENTRE)
        .report(
            FindingKind.PCIE_NARROW,
            "The PCIe link of %s is narrower than it can be.",
            "Look again under load. If it stays narrow, reseat the card or use a wider slot.");
    context
        .gpusShowing(Reading.PCIE_GENERATION_MAX, any -> true)
        .only(gpu -> !GpuModels.impliesArm(gpu))
        .only(
            gpu ->
                number(gpu, Reading.PCIE_GENERATION_MAX)
                    < number(gpu, Reading.PCIE_GENERATION_GPU_MAX))
        .report(
            FindingKind.PCIE_GENERATION,
            "The slot of %s is of an older PCIe generation than the card.",
            "Nothing, unless copies to the GPU are too slow.");
  }

  static void fabric(CheckContext context) {
    Machine machine = context.machine();
    ProbeDetails inspection = machine.inspection();
    boolean stated =
        machine.gpusSeen().stream()
            .anyMatch(gpu -> gpu.readings().containsKey(Reading.FABRIC_STATE));
    if (stated) {
      context
          .gpus(
              gpu ->
                  context
                      .need(gpu, Reading.FABRIC_STATE)
                      .map(
                          state ->
                              state
                                  + ", "
                                  + gpu.readings().getOrDefault(Reading.FABRIC_STATUS, "no status"))
                      .filter(
                          both ->
                              !both.matches("(?i)Completed, (Success|no status)|Not Supported.*"))
                      .map(both -> "fabric " + both))
          .report(
              FindingKind.FABRIC_NOT_READY,
              "The fabric is not ready on %s, so CUDA cannot start (error 802).",
              START_FABRIC);
    } else if (inspection != null && inspection.fabricManager() != null) {
      fabricManager(context, inspection.fabricManager());
    } else if (machine.deviceNodes() != null && !hasSwitch(machine)) {
      context.doesNotApply();
    }
  }

  /** A container or a Kubernetes operator can run the service out of systemd's sight. */
  private static void fabricManager(CheckContext context, String state) {

    if (state.equals("active") || context.machine().ranKernel()) {
      context.need(state);
    } else if (state.matches("inactive|failed")
        && !Boolean.TRUE.equals(context.machine().host().container())) {
      context.add(
          FindingKind.FABRIC_NOT_READY.found(
              "The fabric manager is not running, so CUDA cannot start (error 802).",
              "nvidia-fabricmanager is " + state,
              START_FABRIC));
    }
  }

  static void nvlink(CheckContext context) {
    Machine machine = context.machine();
    boolean linked =
        machine.gpusSeen().stream().anyMatch(gpu -> number(gpu, Reading.NVLINKS_ACTIVE) > 0);
    if (!linked && machine.inspection() != null && machine.gpusSeen().size() == 1) {
      context.doesNotApply();
    }
    // Cards without a bridge have every link inactive.
    if (!linked && !hasSwitch(machine)) {
      return;
    }
    context
        .gpusWhere(Reading.NVLINKS_INACTIVE, ReadingPredicates.above(0))
        .only(gpu -> hasSwitch(machine) || number(gpu, Reading.NVLINKS_ACTIVE) > 0)
        .report(
            FindingKind.NVLINK_DOWN,
            "Some NVLinks of %s are inactive.",
            "Unless this machine has only part of the board, reset its GPUs and check the bridges.");
    context
        .gpusShowing(Reading.NVLINK_ERRORS, ReadingPredicates.above(0))
        .report(
            FindingKind.NVLINK_ERRORS,
            "The NVLinks of %s have counted errors.",
            "Watch nvidia-smi nvlink -e. If the counts grow, have the board or bridge checked.");
  }

  private static boolean hasSwitch(Machine machine) {
    Map<String, Boolean> nodes = machine.deviceNodes();
    return nodes != null && nodes.keySet().stream().anyMatch(node -> node.contains("nvswitch"));
  }
}
