package dev.runnerprobe.advice;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.ProbeDetails;
import dev.runnerprobe.facts.ProbeDetails.PciDevice;
import dev.runnerprobe.facts.Reading;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.finding.Severity;
import dev.runnerprobe.hardware.AmdgpuRelease;
import dev.runnerprobe.profile.FittedProfile;
import dev.runnerprobe.text.Version;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Checks that AMD's kernel driver suits ROCm, and gives the job every GPU. */
final class AmdDriverChecks {
  static final String JOIN_GROUPS =
      "Add the runner's user to the render and video groups, and restart the runner.";
  static final String PASS_DEVICES = "A container needs --device /dev/kfd --device /dev/dri.";
  private static final String KFD = "/dev/kfd";

  private AmdDriverChecks() {}

  static void versionsAgree(CheckContext context, Selection selection) {
    Machine machine = context.machine();
    AmdgpuRelease driver =
        context.need(AmdgpuRelease.of(machine.driver()).orElse(null)).orElse(null);
    if (driver == null) {
      return;
    }
    String sdk = machine.software().sdk();
    Version installed =
        Version.parse(sdk == null ? null : sdk.replaceFirst("^(\\d+\\.\\d+).*", "$1"));
    FittedProfile used = selection.used();
    Version needed =
        used != null && Vendor.AMD.equals(used.profile().vendor())
            ? used.profile().version()
            : null;
    if (installed != null && Boolean.FALSE.equals(driver.supports(installed))) {
      context.add(unsupported(driver, "the installed ROCm " + installed));
    } else if (used != null && needed != null && Boolean.FALSE.equals(driver.supports(needed))) {
      context.add(
          unsupported(driver, "the ROCm " + needed.majorMinor() + " of " + used.profile().name())
              .infoIf(selection.expected() == null));
    }
    context.need(installed == null ? null : driver.supports(installed));
  }

  private static Finding unsupported(AmdgpuRelease driver, String rocm) {
    return FindingKind.ROCM_DRIVER_UNSUPPORTED.found(
        "AMD does not support " + rocm + " on this kernel driver, though it may run.",
        "amdgpu %s (release %s) is for ROCm %s to %s"
            .formatted(driver.module(), driver.release(), driver.oldestRocm(), driver.newestRocm()),
        "Install the amdgpu-dkms of that ROCm on the host and reboot, or use a ROCm in that range.");
  }

  static void deviceNodes(CheckContext context) {
    Machine machine = context.machine();
    if (machine.gpusSeen().stream().anyMatch(gpu -> gpu.readings().containsKey(Reading.OPENED))) {
      context.need(machine);
      return;
    }
    ProbeDetails probe = machine.inspection();
    Map<String, Boolean> nodes = machine.deviceNodes();
    if (probe == null || nodes == null) {
      return;
    }
    context.need(nodes.get(KFD));
    context.need(probe.renderNodes().isEmpty() ? null : machine);
    boolean inContainer = Boolean.TRUE.equals(machine.host().container());
    // A render node shows that the driver is loaded.
    if (!nodes.containsKey(KFD) && !probe.renderNodes().isEmpty() && isMeantForRocm(machine)) {
      context.add(
          FindingKind.KFD_MISSING.found(
              KFD + " is missing. rocm-smi works without it, but no ROCm program does.",
              "no " + KFD,
              inContainer
                  ? PASS_DEVICES
                  : "Read the kernel log for kfd lines, and install amdgpu-dkms."));
    } else if (nodes.containsKey(KFD) && (!probe.opens(KFD) || probe.closesRenderNodes())) {
      String denied =
          nodes.keySet().stream()
              .filter(
                  node ->
                      !probe.opens(node)
                          && (node.equals(KFD) || probe.renderNodes().contains(node)))
              .collect(joining(", "));
      context.add(
          DriverChecks.nodesDenied(
              denied,
              inContainer
                  ? PASS_DEVICES + " Its user needs the host's render and video groups."
                  : JOIN_GROUPS));
    }
  }

  private static boolean isMeantForRocm(Machine machine) {
    return !machine.gpusSeen().isEmpty() || machine.shows(Symptom.Kind.VENDOR_TOOL_FAILED);
  }

  /** Looks on the bus for more cards of the models that the job sees. */
  static void gpuCount(CheckContext context) {
    Machine machine = context.machine();
    List<PciDevice> bus = context.inspected(ProbeDetails::pci).orElse(List.of());
    Set<String> places =
        machine.gpusSeen().stream()
            .flatMap(gpu -> context.need(gpu.busId()).stream())
            .map(AmdDriverChecks::card)
            .collect(toSet());
    Predicate<PciDevice> seen = device -> places.contains(card(device.address()));
    Set<String> models = bus.stream().filter(seen).map(AmdDriverChecks::model).collect(toSet());
    List<PciDevice> unseen =
        bus.stream()
            .filter(seen.negate())
            .filter(device -> models.contains(model(device)))
            .toList();
    context.need(models.isEmpty() ? null : models);
    ProbeDetails probe = machine.inspection();
    boolean givenAll =
        DriverChecks.isGivenEveryGpu(machine)
            && probe != null
            && probe.visibleDevices() == ProbeDetails.Visibility.ALL
            && probe.renderNodes().stream().allMatch(probe::opens)
            && machine.gpusSeen().stream().allMatch(gpu -> gpu.busId() != null);
    // A card that another driver has, such as vfio-pci, is kept for a virtual machine.
    Optional<String> lost =
        unseen.stream()
            .filter(
                device ->
                    "none".equals(device.driver())
                        || (givenAll && "amdgpu".equals(device.driver())))
            .map(
                device ->
                    device.address()
                        + ("none".equals(device.driver()) ? " has no driver" : " is not listed"))
            .reduce((a, b) -> a + ", " + b);
    if (lost.isPresent()) {
      context.add(
          FindingKind.GPU_MISSING
              .found(
                  "The PCI bus has more of these AMD GPUs than ROCm can use.",
                  lost.get(),
                  "If they are left out on purpose, set count: under runners:. "
                      + DriverChecks.findLostGpu(machine))
              .at(Severity.WARNING));
    } else if (!unseen.isEmpty()) {
      context.need(null);
    }
  }

  /** Without the function, in which a partition has its number. */
  private static String card(String address) {
    return address.toLowerCase(Locale.ROOT).replaceFirst("\\.\\w$", "");
  }

  private static String model(PciDevice device) {
    return device.vendor() + ":" + device.device();
  }
}
