package dev.runnerprobe.parse;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.facts.Host;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.ProbeDetails;
import dev.runnerprobe.facts.ProbeDetails.PciDevice;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.parse.draft.MachineDraft;
import dev.runnerprobe.parse.draft.PrintedValues;
import dev.runnerprobe.parse.draft.Transcript;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells from PCI ids and device nodes whether a machine has an accelerator, and whose. */
final class Accelerators {
  private static final Map<String, String> PCI_VENDORS =
      Map.ofEntries(
          Map.entry("10de", Machine.NVIDIA),
          Map.entry("1002", Machine.AMD),
          Map.entry("8086", "intel"),
          Map.entry("19e5", "ascend"),
          Map.entry("cabc", "cambricon"),
          Map.entry("1d94", "hygon"),
          Map.entry("1e3e", "iluvatar"),
          Map.entry("9999", "metax"),
          Map.entry("1ed5", "mthreads"),
          Map.entry("1da3", "habana"),
          Map.entry("2057", "kunlunxin"),
          Map.entry("1e36", "enflame"));

  private static final Map<String, String> NODE_VENDORS =
      Map.of(
          "/dev/nv", Machine.NVIDIA,
          "/dev/davinci", "ascend",
          "/dev/cambricon", "cambricon",
          "/dev/mxcd", "metax",
          "/dev/mtgpu", "mthreads",
          "/dev/iluvatar", "iluvatar",
          "/dev/alixpu", "thead",
          "/dev/gcu", "enflame");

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
    return pci(inspection).anyMatch(device -> device.vendor().equals("10de"));
  }

  /** Whether a device may be of this vendor, AMD or Intel; for null, of any but NVIDIA. */
  static boolean mayHave(ProbeDetails inspection, @Nullable String vendor) {
    Set<String> nodes =
        requireNonNullElse(inspection.deviceNodes(), Map.<String, Boolean>of()).keySet();
    return nodes.stream()
            .anyMatch(node -> node.matches(Machine.AMD.equals(vendor) ? "/dev/kfd" : "/dev/xpu.*"))
        || pci(inspection)
            .map(device -> PCI_VENDORS.getOrDefault(device.vendor(), ""))
            .anyMatch(
                maker -> vendor == null ? !maker.equals(Machine.NVIDIA) : maker.equals(vendor));
  }

  /** For a machine of which no tool listed a GPU: says what is there, or that nothing is. */
  static void undescribed(Transcript transcript, ProbeDetails inspection, MachineDraft seen) {
    List<PciDevice> devices = pci(inspection).toList();
    Set<String> nodes =
        requireNonNullElse(inspection.deviceNodes(), Map.<String, Boolean>of()).keySet();
    String evidence =
        Stream.concat(devices.stream().map(Accelerators::describe), nodes.stream())
            .limit(4)
            .collect(joining(", "));
    if (seen.host.l4t() != null || hasNvidia(inspection)) {
      seen.vendor = Machine.NVIDIA;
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
    // Only Linux lists its devices where the probe looks.
    boolean looked =
        transcript.whole()
            && inspection.pci() != null
            && inspection.deviceNodes() != null
            && (seen.host.os() == Host.Os.LINUX || seen.host.os() == Host.Os.WSL);
    seen.noAccelerator =
        looked
            && seen.vendor == null
            && transcript.section("nvidia-smi").status().equals("missing");
  }

  private static @Nullable String vendor(List<PciDevice> devices, Set<String> nodes) {
    Set<String> vendors = new TreeSet<>();
    devices.forEach(device -> vendors.add(PCI_VENDORS.getOrDefault(device.vendor(), "")));
    NODE_VENDORS.forEach(
        (prefix, vendor) -> {
          if (nodes.stream().anyMatch(node -> node.startsWith(prefix))) {
            vendors.add(vendor);
          }
        });
    vendors.remove("");
    return vendors.size() == 1 ? vendors.iterator().next() : null;
  }

  private static Stream<PciDevice> pci(ProbeDetails inspection) {
    return requireNonNullElse(inspection.pci(), List.<PciDevice>of()).stream()
        .filter(Accelerators::isAccelerator);
  }

  private static boolean isAccelerator(PciDevice device) {
    boolean intel = device.vendor().equals("8086");
    if (!device.deviceClass().startsWith("03")) {
      // Intel's co-processors are the cryptography and queue engines of its server CPUs.
      return !(intel && device.deviceClass().startsWith("0b40"));
    }
    boolean cpuGraphics = intel && device.address().endsWith(":00:02.0");
    boolean oldServerScreen = device.vendor().equals("1002") && device.device().equals("515e");
    return !cpuGraphics && !oldServerScreen && !SCREEN_MAKERS.contains(device.vendor());
  }

  private static String describe(PciDevice device) {
    return "PCI device " + device.vendor() + ":" + device.device() + " at " + device.address();
  }
}
