package dev.runnerprobe.report;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.facts.CanaryRun;
import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Host;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.ProbeDetails;
import dev.runnerprobe.facts.Reading;
import dev.runnerprobe.facts.Software;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.hardware.GpuModels;
import dev.runnerprobe.text.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rebuilds a machine from a saved report, as far as judging a profile needs it. */
public final class StoredMachine {
  private StoredMachine() {}

  public static Machine of(MachineEntry node) {
    Facts facts = node.facts();
    List<Facts.Device> devices = facts.gpus();
    return new Machine(
        facts.vendor() == null ? null : Vendor.of(facts.vendor()),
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
        details(facts.canary()),
        node.target(),
        facts.pod());
  }

  /** A machine for each kind that the snapshot lists, with its driver and GPU models alone. */
  public static List<Machine> of(Snapshot known) {
    List<String> drivers = Snapshot.parts(known.driver());
    List<String> models = Snapshot.parts(known.gpuModel());
    List<Machine> machines = new ArrayList<>();
    for (String names : models) {
      // With several of both, which driver goes with which model is not known.
      if (drivers.isEmpty() || (drivers.size() > 1 && models.size() > 1)) {
        machines.add(of(null, names));
      } else {
        drivers.forEach(driver -> machines.add(of(driver, names)));
      }
    }
    return machines;
  }

  private static Machine of(@Nullable String driver, String names) {
    List<Gpu> gpus =
        Stream.of(names.split(" \\+ "))
            .filter(name -> !name.equals(Snapshot.NONE))
            .map(name -> new Gpu(0, name, null, null, null, null, null, null, Map.of()))
            .toList();
    Vendor vendor =
        gpus.stream().anyMatch(gpu -> GpuModels.capability(gpu) != null)
            ? Vendor.NVIDIA
            : gpus.stream().anyMatch(gpu -> GpuModels.gfx(gpu) != null) ? Vendor.AMD : null;
    return new Machine(
        vendor,
        driver,
        null,
        gpus,
        true,
        Host.UNKNOWN,
        Software.UNKNOWN,
        List.of(),
        null,
        null,
        null);
  }

  private static Host.@Nullable Os os(@Nullable String name) {
    return Stream.of(Host.Os.values())
        .filter(os -> os.name().equalsIgnoreCase(name))
        .findFirst()
        .orElse(null);
  }

  private static @Nullable ProbeDetails details(Facts.@Nullable Canary canary) {
    if (canary == null) {
      return null;
    }
    List<CanaryRun.Trial> trials = new ArrayList<>();
    if ("passed".equals(canary.status())) {
      trials.add(new CanaryRun.Trial(0, null, null, null));
    }
    Lists.clean(canary.gpuErrors())
        .forEach(
            code ->
                trials.add(new CanaryRun.Trial(0, null, null, new CanaryRun.Failure("", code))));
    CanaryRun run =
        new CanaryRun(
            null,
            Version.parse(canary.libraryCuda()),
            canary.error() == null ? null : new CanaryRun.Failure("", canary.error()),
            trials,
            Version.parse(canary.highestPtx()),
            Version.parse(canary.refusedPtx()));
    return new ProbeDetails(null, null, null, null, null, List.of(), null, null, null, run);
  }

  private static Gpu gpu(int index, Facts.Device device) {
    return new Gpu(
        requireNonNullElse(device.index(), index),
        device.name(),
        null,
        device.memoryTotalMib(),
        null,
        null,
        Version.parse(device.computeCapability()),
        device.gfx(),
        device.migMode() == null ? Map.of() : Map.of(Reading.MIG_MODE, device.migMode()));
  }

  /** Release 0.1.0 stored symptoms only as findings. */
  private static List<Symptom> symptoms(MachineEntry node) {
    List<String> stored = node.facts().symptoms();
    return Stream.of(Symptom.Kind.values())
        .filter(
            kind ->
                stored == null
                    ? node.has(FindingKind.valueOf(kind.name()))
                    : stored.contains(Facts.id(kind)))
        .map(kind -> new Symptom(kind, ""))
        .toList();
  }
}
