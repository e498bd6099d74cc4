package dev.runnerprobe.parse;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.facts.Host;
import dev.runnerprobe.facts.ProbeDetails;
import dev.runnerprobe.facts.ProbeDetails.PciDevice;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.parse.draft.MachineDraft;
import dev.runnerprobe.parse.draft.PrintedValues;
import dev.runnerprobe.parse.draft.Transcript;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells from PCI ids and device nodes whether a machine has an accelerator, and whose. */
final class Accelerators {

  /** Makers of management controllers and of hypervisors' screens. */
  private static final Set<String> SCREEN_MAKERS =
      Set.of(
          "1013", // Cirrus Logic
          "102b", // Matrox
          "1234", // QEMU
          "126f", // Silicon Motion
          "1414", // Microsoft
          "15ad", // VMware
          "18ca", // XGI
          "19e5", // Huawei's iBMC; Ascend cards are of another class
          "1a03", // ASPEED
          "1ab8", // Parallels
          "1ae0", // Google
          "1af4", // virtio
          "1b36", // Red Hat's QXL
          "1d0f", // Amazon
          "5853", // Xen
          "80ee"); // VirtualBox

  private Accelerators() {}

  static boolean hasNvidia(ProbeDetails inspection) {
    return pci(inspection).anyMatch(device -> isBy(Vendor.NVIDIA, device));
  }

  /** Whether a device may be of this vendor, AMD or Intel; for null, of any but NVIDIA. */
  static boolean mayHave(ProbeDetails inspection, @Nullable Vendor vendor) {
    return nodes(inspection).stream()
            .anyMatch(node -> node.matches(Vendor.AMD.equals(vendor) ? "/dev/kfd" : "/dev/xpu.*"))
        || pci(inspection)
            .anyMatch(
                device -> vendor == null ? !isBy(Vendor.NVIDIA, device) : isBy(vendor, device));
  }

  /** For a machine of which no tool listed a GPU: says what is there, or that nothing is. */
  static void undescribed(Transcript transcript, ProbeDetails inspection, MachineDraft seen) {
    List<PciDevice> devices = pci(inspection).toList();
    Set<String> nodes = nodes(inspection);
    String evidence =
        Stream.concat(devices.stream().map(Accelerators::describe), nodes.stream())
            .limit(4)
            .collect(joining(", "));
    if (seen.host.l4t() != null || hasNvidia(inspection)) {
      seen.vendor = Vendor.NVIDIA;
    }
    if (!evidence.isEmpty()) {
      seen.vendor = PrintedValues.either(vendor(devices, nodes), seen.vendor);
      // In a cut or damaged transcript the tool that describes it may be what is missing.
      if (transcript.whole()
          && transcript.sections().stream().noneMatch(Transcript.Section::damaged)) {
        seen.show(Symptom.Kind.UNRECOGNISED_ACCELERATOR, evidence);
      }
      return;
    }
    seen.noAccelerator =
        areAbsent(transcript, inspection, seen)
            && seen.vendor == null
            && transcript.section("nvidia-smi").status().equals("missing");
  }

  /** Whether the probe looked and found no device. Only Linux lists them where it looks. */
  static boolean areAbsent(Transcript transcript, ProbeDetails inspection, MachineDraft seen) {
    return transcript.whole()
        && inspection.pci() != null
        && pci(inspection).findAny().isEmpty()
        && inspection.deviceNodes() != null
        && inspection.deviceNodes().isEmpty()
        && seen.host.l4t() == null
        && (seen.host.os() == Host.Os.LINUX || seen.host.os() == Host.Os.WSL);
  }

  /** Whether the job may open the node of no GPU. */
  static boolean areClosed(ProbeDetails inspection) {
    return inspection.deviceNodes() != null
        && inspection.deviceNodes().entrySet().stream()
            .noneMatch(node -> node.getValue() && node.getKey().matches("/dev/nvidia\\d+"));
  }

  /** Null unless the devices show exactly one vendor. */
  private static @Nullable Vendor vendor(List<PciDevice> devices, Set<String> nodes) {
    List<Vendor> vendors =
        Vendor.all().stream()
            .filter(
                vendor ->
                    devices.stream().anyMatch(device -> isBy(vendor, device))
                        || hasNode(vendor, nodes))
            .toList();
    return vendors.size() == 1 ? vendors.get(0) : null;
  }

  private static boolean hasNode(Vendor vendor, Set<String> nodes) {
    String prefix = vendor.equals(Vendor.NVIDIA) ? "/dev/nv" : vendor.nodePrefix();
    return prefix != null && nodes.stream().anyMatch(node -> node.startsWith(prefix));
  }

  private static boolean isBy(Vendor vendor, PciDevice device) {
    return device.vendor().equals(vendor.pciId());
  }

  private static Set<String> nodes(ProbeDetails inspection) {
    return requireNonNullElse(inspection.deviceNodes(), Map.<String, Boolean>of()).keySet();
  }

  private static Stream<PciDevice> pci(ProbeDetails inspection) {
    return requireNonNullElse(inspection.pci(), List.<PciDevice>of()).stream()
        .filter(Accelerators::isAccelerator);
  }

  private static boolean isAccelerator(PciDevice device) {
    boolean intel = isBy(Vendor.INTEL, device);
    if (!device.deviceClass().startsWith("03")) {
      // Intel's co-processors are the cryptography and queue engines of its server CPUs.
      return !(intel && device.deviceClass().startsWith("0b40"));
    }
    boolean cpuGraphics = intel && device.address().endsWith(":00:02.0");
    boolean oldServerScreen = isBy(Vendor.AMD, device) && device.device().equals("515e");
    return !cpuGraphics && !oldServerScreen && !SCREEN_MAKERS.contains(device.vendor());
  }

  private static String describe(PciDevice device) {
    return "PCI device " + device.vendor() + ":" + device.device() + " at " + device.address();
  }
}
