package dev.runnerprobe.advice;

import static dev.runnerprobe.advice.Values.number;

import dev.runnerprobe.facts.Inspection;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Reading;
import java.util.Map;

/** Checks of PCIe, NVLink and the NVSwitch fabric. */
final class LinkChecks {
  private static final String START_FABRIC =
      "Start nvidia-fabricmanager; its version must be the driver's.";

  private LinkChecks() {}

  static void pcie(Examination exam) {
    exam.gpus(
            gpu ->
                exam.need(gpu, Reading.PCIE_WIDTH)
                    .flatMap(
                        width ->
                            exam.need(gpu, Reading.PCIE_WIDTH_MAX)
                                .filter(most -> number(width) < number(most))
                                .map(most -> "x" + width + " of x" + most)))
        // Beside an Arm processor on one board, the GPU's traffic does not use PCIe.
        .only(gpu -> !GpuModels.impliesArm(gpu))
        .infoIf(gpu -> GpuModels.kind(gpu) != GpuModels.Kind.DATACENTRE)
        .report(
            FindingKind.PCIE_NARROW,
            "The PCIe link of %s is narrower than it can be.",
            "Look again under load. If it stays narrow, reseat the card or use a wider slot.");
    exam.gpusShowing(Reading.PCIE_GENERATION_MAX, any -> true)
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

  static void fabric(Examination exam) {
    Machine machine = exam.machine();
    Inspection inspection = machine.inspection();
    boolean stated =
        machine.gpusSeen().stream()
            .anyMatch(gpu -> gpu.readings().containsKey(Reading.FABRIC_STATE));
    if (stated) {
      exam.gpus(
              gpu ->
                  exam.need(gpu, Reading.FABRIC_STATE)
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
      fabricManager(exam, inspection.fabricManager());
    } else if (inspection != null && inspection.deviceNodes() != null && !hasSwitch(machine)) {
      exam.doesNotApply();
    }
  }

  /** A container or a Kubernetes operator can run the service out of systemd's sight. */
  private static void fabricManager(Examination exam, String state) {

    if (state.equals("active") || exam.machine().ranKernel()) {
      exam.need(state);
    } else if (state.matches("inactive|failed")
        && !Boolean.TRUE.equals(exam.machine().host().container())) {
      exam.add(
          FindingKind.FABRIC_NOT_READY.found(
              "The fabric manager is not running, so CUDA cannot start (error 802).",
              "nvidia-fabricmanager is " + state,
              START_FABRIC));
    }
  }

  static void nvlink(Examination exam) {
    Machine machine = exam.machine();
    boolean linked =
        machine.gpusSeen().stream().anyMatch(gpu -> number(gpu, Reading.NVLINKS_ACTIVE) > 0);
    if (!linked && machine.inspection() != null && machine.gpusSeen().size() == 1) {
      exam.doesNotApply();
    }
    // Cards without a bridge have every link inactive.
    if (!linked && !hasSwitch(machine)) {
      return;
    }
    exam.gpusWhere(Reading.NVLINKS_INACTIVE, Values.above(0))
        .only(gpu -> hasSwitch(machine) || number(gpu, Reading.NVLINKS_ACTIVE) > 0)
        .report(
            FindingKind.NVLINK_DOWN,
            "Some NVLinks of %s are inactive.",
            "Unless this machine has only part of the board, reset its GPUs and check the bridges.");
    exam.gpusShowing(Reading.NVLINK_ERRORS, Values.above(0))
        .report(
            FindingKind.NVLINK_ERRORS,
            "The NVLinks of %s have counted errors.",
            "Watch nvidia-smi nvlink -e. If the counts grow, have the board or bridge checked.");
  }

  private static boolean hasSwitch(Machine machine) {
    Inspection inspection = machine.inspection();
    Map<String, Boolean> nodes = inspection == null ? null : inspection.deviceNodes();
    return nodes != null && nodes.keySet().stream().anyMatch(node -> node.contains("nvswitch"));
  }
}
