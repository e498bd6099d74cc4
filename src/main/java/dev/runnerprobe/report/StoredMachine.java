package dev.runnerprobe.report;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.facts.CanaryRun;
import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Host;
import dev.runnerprobe.facts.Location;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.ProbeDetails;
import dev.runnerprobe.facts.Reading;
import dev.runnerprobe.facts.RunnerState;
import dev.runnerprobe.facts.Software;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.facts.TransportKind;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.hardware.GpuModels;
import dev.runnerprobe.text.Version;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.EnumUtils;
import org.jspecify.annotations.Nullable;

/** Rebuilds a machine from a saved report, as far as judging a profile needs it. */
public final class StoredMachine {
  /** Far above any machine, so that a damaged count cannot fill the memory. */
  private static final int MOST_GPUS = 4096;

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
            EnumUtils.getEnumIgnoreCase(Host.Os.class, facts.os()),
            facts.cpuArch(),
            Version.parse(facts.glibc()),
            facts.container(),
            facts.hostMemoryMib(),
            null,
            Version.parse(facts.l4t())),
        new Software(
            Version.parse(facts.python()),
            Version.parse(facts.nvcc()),
            facts.sdk(),
            Version.parse(facts.kernelDriver()),
            facts.libcuda(),
            Lists.clean(facts.cudaFolders())),
        symptoms(node),
        details(facts),
        node.target(),
        facts.pod(),
        facts.location());
  }

  /**
   * The same for the nodes of one machine, under any label.
   *
   * @param place tells apart the nodes that name neither a machine nor a runner
   */
  public static String identity(MachineEntry node, int place) {
    if (node.facts().machineId() != null) {
      return "machine " + node.facts().machineId();
    }
    return node.runnerName() != null ? "runner " + node.runnerName() : "node " + place;
  }

  /**
   * Nodes for a machine that a report knows only from the fleet's state.
   *
   * @param beside a node of the same target
   */
  public static List<MachineEntry> nodes(KnownMachine known, MachineEntry beside) {
    List<MachineEntry.Note> errors =
        known.errors().stream()
            .map(
                id ->
                    new MachineEntry.Note(
                        id,
                        MachineEntry.ERROR,
                        "It had this error when it last answered.",
                        null,
                        "Probe it again."))
            .toList();
    Location location = new Location(known.machineId(), null, known.node());
    return known.machines().stream()
        .map(
            machine ->
                new MachineEntry(
                    beside.target(),
                    beside.transport(),
                    known.runner(),
                    null,
                    beside.file(),
                    known.seenAt(),
                    errors.isEmpty() ? MachineEntry.OK : MachineEntry.ERROR,
                    Facts.of(at(location, machine)),
                    errors,
                    List.of(),
                    null,
                    null,
                    null,
                    null,
                    null,
                    null))
        .toList();
  }

  /** A node that shows no machine, without what it says of other candidates. */
  public static MachineEntry unjudged(MachineEntry node) {
    return new MachineEntry(
        node.target(),
        node.transport(),
        node.runnerName(),
        node.runUrl(),
        node.file(),
        node.probedAt(),
        node.status(),
        node.facts(),
        node.findings(),
        List.of(),
        null,
        null,
        node.runners(),
        null,
        node.listed(),
        null);
  }

  private static Machine at(Location location, Machine machine) {
    return new Machine(
        machine.vendor(),
        machine.driver(),
        machine.driverCuda(),
        machine.gpus(),
        machine.gpusComplete(),
        machine.host(),
        machine.software(),
        machine.symptoms(),
        machine.inspection(),
        machine.label(),
        machine.pod(),
        location);
  }

  /** Whether the node's target is a runner label, and not the name of a file or a host. */
  public static boolean isBehindLabel(MachineEntry node) {
    return (node.isFrom(TransportKind.ACTIONS)
            && Lists.clean(node.runners()).stream().noneMatch(RunnerState::byName))
        || (node.file() != null && !node.file().equals(node.target()));
  }

  /** A machine for each kind that the snapshot lists, with its driver and GPU models alone. */
  public static List<Machine> of(Snapshot known) {
    List<String> drivers = Snapshot.parts(known.driver());
    List<String> models = Snapshot.parts(known.gpuModel());
    // The count is that of one model only where there is one.
    String stated = requireNonNullElse(known.gpuCount(), "");
    int count = models.size() == 1 && stated.matches("\\d{1,3}") ? Integer.parseInt(stated) : 0;
    List<Machine> machines = new ArrayList<>();
    for (String names : models) {
      // With several of both, which driver goes with which model is not known.
      if (drivers.isEmpty() || (drivers.size() > 1 && models.size() > 1)) {
        machines.add(of(null, names, count));
      } else {
        drivers.forEach(driver -> machines.add(of(driver, names, count)));
      }
    }
    return machines;
  }

  private static Machine of(@Nullable String driver, String names, int count) {
    List<Gpu> kinds =
        Stream.of(names.split(" \\+ "))
            .filter(name -> !name.equals(Snapshot.NONE))
            .map(name -> new Gpu(0, name, null, null, null, null, null, null, Map.of()))
            .toList();
    List<Gpu> gpus =
        kinds.size() == 1 && count > 1 ? Collections.nCopies(count, kinds.get(0)) : kinds;
    Vendor vendor =
        gpus.stream().anyMatch(gpu -> GpuModels.capability(gpu) != null)
            ? Vendor.NVIDIA
            : gpus.stream().anyMatch(gpu -> GpuModels.gfx(gpu) != null) ? Vendor.AMD : null;
    return new Machine(
        vendor,
        driver,
        null,
        gpus,
        gpus.size() == count,
        Host.UNKNOWN,
        Software.UNKNOWN,
        List.of(),
        null,
        null,
        null,
        Location.UNKNOWN);
  }

  private static @Nullable ProbeDetails details(Facts facts) {
    ProbeDetails.Visibility visible =
        EnumUtils.getEnumIgnoreCase(ProbeDetails.Visibility.class, facts.visibleDevices());
    Facts.Canary canary = facts.canary();
    CanaryRun run = canary == null ? null : run(canary);
    return run == null && visible == null
        ? null
        : new ProbeDetails(null, null, null, visible, null, List.of(), null, null, null, run);
  }

  private static CanaryRun run(Facts.Canary canary) {
    int passed = Math.max("passed".equals(canary.status()) ? 1 : 0, canary.gpusPassed());
    List<CanaryRun.Trial> trials =
        new ArrayList<>(Collections.nCopies(Math.min(passed, MOST_GPUS), trial(null, null)));
    List<Integer> codes = Lists.clean(canary.gpuErrors());
    codes.forEach(code -> trials.add(trial(null, new CanaryRun.Failure("", code))));
    if ("failed".equals(canary.status()) && codes.isEmpty() && canary.error() == null) {
      // Wrong values, a hang and a crash have no CUDA error.
      trials.add(trial(null, new CanaryRun.Failure("", null)));
    } else if ("skipped".equals(canary.status())) {
      trials.add(trial("use-unknown", null));
    }
    return new CanaryRun(
        null,
        Version.parse(canary.libraryCuda()),
        canary.error() == null ? null : new CanaryRun.Failure("", canary.error()),
        trials,
        Version.parse(canary.highestPtx()),
        Version.parse(canary.refusedPtx()));
  }

  private static CanaryRun.Trial trial(
      @Nullable String skipped, CanaryRun.@Nullable Failure failure) {
    return new CanaryRun.Trial(0, null, skipped, failure);
  }

  private static Gpu gpu(int index, Facts.Device device) {
    Map<Reading, String> readings = new EnumMap<>(Reading.class);
    if (device.migMode() != null) {
      readings.put(Reading.MIG_MODE, device.migMode());
    }
    if (device.brand() != null) {
      readings.put(Reading.BRAND, device.brand());
    }
    if (device.inUse() != null) {
      // Only the verdict was stored. These readings give it again, for NVIDIA and for AMD.
      readings.put(Reading.COMPUTE_PROCESSES, device.inUse() ? "1" : "0");
      readings.put(Reading.COMPUTE_MEMORY_MIB, "0");
    }
    return new Gpu(
        requireNonNullElse(device.index(), index),
        device.name(),
        null,
        device.memoryTotalMib(),
        device.memoryUsedMib(),
        device.memoryFreeMib(),
        Version.parse(device.computeCapability()),
        device.gfx(),
        readings);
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
