package dev.runnerprobe.advice;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.ProbeDetails;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.facts.Symptom.Kind;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.finding.Severity;
import dev.runnerprobe.hardware.CudaDriver;
import dev.runnerprobe.hardware.MachineState;
import dev.runnerprobe.text.Version;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks that the driver answers, and that the job can reach every GPU through it. */
final class DriverChecks {
  private static final String UVM = "/dev/nvidia-uvm";
  private static final Set<Kind> TOOL_SYMPTOMS =
      EnumSet.of(
          Kind.SMI_HUNG,
          Kind.SMI_FAILED,
          Kind.DRIVER_NOT_LOADED,
          Kind.NO_PERMISSION,
          Kind.NVML_UNKNOWN_ERROR,
          Kind.NO_DEVICES,
          Kind.GPU_LOST,
          Kind.GPU_ERROR_STATE,
          Kind.INFOROM_CORRUPT,
          Kind.VENDOR_TOOL_FAILED);
  private static final Pattern GPU_NODE =
      Pattern.compile(
          Vendor.all().stream()
              .flatMap(vendor -> Stream.ofNullable(vendor.nodePrefix()))
              .collect(
                  Collectors.joining(
                      "|", "(?:/dev/(?:nvidia|xpu|neuron|accel/?[a-z]*)|", ")\\.?\\d+")));

  private DriverChecks() {}

  /** The symptoms whose findings a health check gives. */
  static boolean reports(Kind kind) {
    return TOOL_SYMPTOMS.contains(kind) || kind == Kind.DRIVER_LIBRARY_MISMATCH;
  }

  static void toolAnswers(CheckContext context) {
    Machine machine = context.machine();
    if (MachineState.hasNoAccelerator(machine)) {
      context.doesNotApply();
    }
    SymptomRules.findings(machine, TOOL_SYMPTOMS::contains).forEach(context::add);
    // Other programs name GPUs too; only a probe, or a health reading, shows that the tool ran.
    boolean ran =
        machine.inspection() != null
            || machine.gpusSeen().stream().anyMatch(gpu -> !gpu.readings().isEmpty());
    context.need(ran && !machine.gpusSeen().isEmpty() ? machine : null);
  }

  static void versionsAgree(CheckContext context) {
    Machine machine = context.machine();
    SymptomRules.findings(machine, kind -> kind == Kind.DRIVER_LIBRARY_MISMATCH)
        .forEach(context::add);
    CudaDriver driver = new CudaDriver(machine);
    if (machine.ranKernel()) {
      context.need(machine);
      return;
    }
    Version module = context.need(machine.software().kernelModule()).orElse(null);
    Version library = context.need(driver.loadsCompatFile() ? null : driver.library()).orElse(null);
    if (driver.isMismatched() && context.findings().isEmpty()) {
      context.add(
          SymptomRules.finding(
              machine,
              new Symptom(
                  Kind.DRIVER_LIBRARY_MISMATCH,
                  "kernel module " + module + ", libcuda " + library)));
    }
  }

  static void gpuCount(CheckContext context, Expectation expected) {
    Machine machine = context.machine();
    Integer wanted = expected.count();
    if (MachineState.hasNoAccelerator(machine)) {
      context.doesNotApply();
    }
    Integer seen = machine.gpuCount();
    if (machine.gpusSeen().isEmpty() || seen == null) {
      return;
    }
    String fix = findLostGpu(machine);
    if (wanted != null) {
      context.need(wanted);
      if (seen < wanted) {
        context.add(
            FindingKind.GPU_MISSING.found(
                "The settings expect "
                    + wanted
                    + " GPUs, but "
                    + (machine.pod() == null ? "the machine shows " : "the node offers ")
                    + seen
                    + ".",
                "count: " + wanted,
                fix));
      }
    } else if (machine.isAmd()) {
      AmdDriverChecks.gpuCount(context);
    } else if (machine.isNvidia()) {
      long onBus =
          context.inspected(ProbeDetails::pci).orElse(List.of()).stream()
              .filter(ProbeDetails.PciDevice::isNvidiaGpu)
              .count();
      if (onBus > seen && isGivenEveryGpu(machine)) {
        context.add(
            FindingKind.GPU_MISSING
                .found(
                    "The PCI bus has " + onBus + " NVIDIA GPUs, but the driver shows " + seen + ".",
                    onBus + " display devices of vendor 10de",
                    "If the others are hidden from this job on purpose, set count: under runners:. "
                        + fix)
                .at(Severity.WARNING));
      } else if (onBus != seen) {
        context.need(null);
      }
    }
  }

  /** A container or a Slurm job sees the whole bus, but is often given only some of its GPUs. */
  static boolean isGivenEveryGpu(Machine machine) {
    return Boolean.FALSE.equals(machine.host().container()) && machine.scheduler() == null;
  }

  static String findLostGpu(Machine machine) {
    String sign =
        machine.isNvidia() ? "Xid 79" : machine.isAmd() ? "amdgpu's errors" : "the driver's errors";
    return "Look for " + sign + " in the kernel log, then power-cycle the machine.";
  }

  static void deviceNodes(CheckContext context) {
    Machine machine = context.machine();
    if (machine.isAmd()) {
      AmdDriverChecks.deviceNodes(context);
      return;
    }
    if (MachineState.hasNoAccelerator(machine)) {
      context.doesNotApply();
      return;
    }
    Map<String, Boolean> nodes =
        context
            .inspected(
                all ->
                    all.deviceNodes() == null || all.deviceNodes().isEmpty()
                        ? null
                        : all.deviceNodes())
            .orElse(Map.of());
    if (machine.ranKernel()) {
      return;
    }
    if (machine.isNvidia()
        && !nodes.containsKey("/dev/dxg")
        && !new CudaDriver(machine).isJetson()) {
      // nvidia-smi cannot answer without these, so the probe is not seeing the /dev that it uses.
      context.need(nodes.get("/dev/nvidiactl"));
      context.need(
          nodes.keySet().stream().filter(GPU_NODE.asMatchPredicate()).findFirst().orElse(null));
    }
    denied(nodes, machine)
        .ifPresent(
            list ->
                context.add(
                    nodesDenied(
                        list,
                        "Add the runner's user to the nodes' group, often video or render, and restart the runner.")));
    if (lacksUvm(machine)) {
      boolean inContainer = Boolean.TRUE.equals(machine.host().container());
      context.add(
          FindingKind.UVM_MISSING
              .found(
                  UVM + " is missing. nvidia-smi works without it, but CUDA does not.",
                  "no " + UVM,
                  "Run nvidia-modprobe -u -c=0 on the host"
                      + (inContainer ? ", then restart the container." : "."))
              .at(inContainer ? Severity.ERROR : Severity.WARNING));
    }
    if (machine.inspection() != null
        && machine.inspection().visibleDevices() == ProbeDetails.Visibility.NONE
        && machine.isNvidia()) {
      context.add(
          FindingKind.GPUS_HIDDEN.found(
              "CUDA_VISIBLE_DEVICES hides every GPU from the job.",
              "it is empty or -1",
              "Unset it in the runner's environment."));
    }
  }

  static Finding nodesDenied(String nodes, String fix) {
    return FindingKind.DEVICE_NODE_DENIED.found(
        "The job's user may not open the GPU's device nodes.", nodes, fix);
  }

  /** A scheduler closes the GPUs of other jobs, and its drivers keep nodes for root alone. */
  private static Optional<String> denied(Map<String, Boolean> nodes, Machine machine) {
    boolean someGpuOpens =
        nodes.entrySet().stream()
            .anyMatch(node -> node.getValue() && GPU_NODE.matcher(node.getKey()).matches());
    return nodes.entrySet().stream()
        .filter(node -> !node.getValue())
        .map(Map.Entry::getKey)
        .filter(
            node ->
                machine.vendor() != null && machine.isNvidia() == node.startsWith("/dev/nvidia"))
        .filter(
            node ->
                GPU_NODE.matcher(node).matches()
                    ? !someGpuOpens && !node.contains("accel")
                    : node.matches("/dev/(nvidiactl|nvidia-uvm|kfd|mxcd)"))
        .sorted()
        .reduce((a, b) -> a + ", " + b);
  }

  static boolean lacksUvm(Machine machine) {
    Map<String, Boolean> nodes = machine.deviceNodes();
    return nodes != null
        && nodes.containsKey("/dev/nvidiactl")
        && !nodes.containsKey(UVM)
        && !new CudaDriver(machine).isJetson();
  }
}
