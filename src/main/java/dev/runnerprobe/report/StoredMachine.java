package dev.runnerprobe.report;

import dev.runnerprobe.facts.CanaryRun;
import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Host;
import dev.runnerprobe.facts.Inspection;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Software;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.text.Version;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rebuilds a machine from a saved report, as far as judging a profile needs it. */
public final class StoredMachine {
  private StoredMachine() {}

  public static Machine of(Node node) {
    Facts facts = node.facts();
    List<Facts.Device> devices = facts.gpus();
    return new Machine(
        facts.vendor(),
        facts.driver(),
        Version.parse(facts.driverCuda()),
        devices == null
            ? null
            : IntStream.range(0, devices.size())
                .mapToObj(index -> gpu(index, devices.get(index)))
                .toList(),
        !Boolean.FALSE.equals(facts.gpusComplete()),
        new Host(
            os(facts.os()),
            facts.cpuArch(),
            Version.parse(facts.glibc()),
            facts.container(),
            null,
            null,
            Version.parse(facts.l4t())),
        new Software(
            null,
            Version.parse(facts.nvcc()),
            facts.sdk(),
            Version.parse(facts.kernelDriver()),
            facts.libcuda(),
            List.of()),
        symptoms(node),
        inspection(facts.canary()),
        node.target(),
        facts.pod());
  }

  private static Host.@Nullable Os os(@Nullable String name) {
    return Stream.of(Host.Os.values())
        .filter(os -> os.name().equalsIgnoreCase(name))
        .findFirst()
        .orElse(null);
  }

  /** A kernel that ran outranks the tables on whether the loaded libcuda works. */
  private static @Nullable Inspection inspection(Facts.@Nullable Canary canary) {
    if (canary == null || !"passed".equals(canary.status())) {
      return null;
    }
    CanaryRun run =
        new CanaryRun(
            null,
            null,
            null,
            List.of(new CanaryRun.Trial(0, null, null, null)),
            Version.parse(canary.highestPtx()),
            null);
    return new Inspection(null, null, null, null, null, List.of(), null, null, null, run);
  }

  private static Gpu gpu(int index, Facts.Device device) {
    return new Gpu(
        index,
        device.name(),
        null,
        device.memoryTotalMib(),
        null,
        null,
        Version.parse(device.computeCapability()),
        device.gfx(),
        Map.of());
  }

  /** A symptom's finding has the symptom's name. */
  private static List<Symptom> symptoms(Node node) {
    return Stream.of(Symptom.Kind.values())
        .filter(kind -> node.has(kind.name().toLowerCase(Locale.ROOT).replace('_', '-')))
        .map(kind -> new Symptom(kind, ""))
        .toList();
  }
}
