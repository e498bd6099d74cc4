package dev.runnerprobe.advice;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.ProbeDetails;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.hardware.MachineState;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Checks of the machine around the GPUs. */
final class HostChecks {
  private static final long GIB_IN_KIB = 1024 * 1024;
  private static final long LEAST_MEMLOCK_KIB = 64 * 1024;
  private static final long LEAST_FREE_KIB = 10 * GIB_IN_KIB;

  /** With this much free, a large disk's percentage means little. */
  private static final long AMPLE_FREE_KIB = 100 * GIB_IN_KIB;

  private static final int LOW_PERCENT = 80;
  private static final int FULL_PERCENT = 95;
  private static final String SHM = "shm";

  private HostChecks() {}

  static void memoryLimits(CheckContext context) {
    Machine machine = context.machine();
    // A pod's limits are of our making.
    if (MachineState.hasNoAccelerator(machine) || machine.pod() != null) {
      context.doesNotApply();
      return;
    }
    context
        .inspected(
            all ->
                all.disks().stream()
                    .filter(disk -> disk.role().equals(SHM))
                    .findFirst()
                    .orElse(null))
        .filter(shm -> shm.sizeKib() < GIB_IN_KIB)
        .ifPresent(
            shm ->
                context.add(
                    FindingKind.SHM_SMALL.found(
                        "/dev/shm is small, so data loaders and NCCL can run out of it.",
                        "/dev/shm has " + shm.sizeKib() / 1024 + " MiB",
                        "Start the container with --shm-size=8g or --ipc=host.")));
    context
        .inspected(ProbeDetails::memlockKib)
        .filter(limit -> limit < LEAST_MEMLOCK_KIB && machine.gpusSeen().size() > 1)
        .ifPresent(
            limit ->
                context.add(
                    FindingKind.MEMLOCK_LOW.found(
                        "Little memory may be locked, which stops NCCL over InfiniBand.",
                        "ulimit -l gives " + limit + " KiB",
                        "If jobs span machines, raise it: --ulimit memlock=-1, or LimitMEMLOCK=infinity.")));
    Long limit = machine.host().memoryLimitMib();
    long gpuMemory =
        machine.gpusSeen().stream()
            .mapToLong(gpu -> requireNonNullElse(gpu.memoryTotalMib(), 0L))
            .sum();
    if (limit != null && limit < gpuMemory) {
      context.add(
          FindingKind.MEMORY_LIMIT_LOW.found(
              "The job may use less host memory than its GPUs have.",
              "the cgroup allows " + limit + " MiB; the GPUs have " + gpuMemory + " MiB",
              "Raise the limit if jobs are killed while they load large models."));
    }
  }

  static void disks(CheckContext context) {
    List<ProbeDetails.Disk> disks = context.inspected(ProbeDetails::disks).orElse(List.of());
    context.need(disks.stream().filter(HostChecks::isWorkspace).findFirst().orElse(null));
    String fix = "Remove old workspaces, caches and container images.";
    listed(disks, HostChecks::isFull)
        .ifPresent(
            list -> context.add(FindingKind.DISK_FULL.found("A disk is nearly full.", list, fix)));
    listed(disks, disk -> !isFull(disk) && isLow(disk))
        .ifPresent(
            list -> context.add(FindingKind.DISK_LOW.found("A disk is low on space.", list, fix)));
  }

  private static boolean isFull(ProbeDetails.Disk disk) {
    return (disk.usedPercent() >= FULL_PERCENT && disk.freeKib() < AMPLE_FREE_KIB)
        || (disk.usedPercent() >= LOW_PERCENT && disk.freeKib() < LEAST_FREE_KIB)
        || requireNonNullElse(disk.inodePercent(), 0) >= FULL_PERCENT;
  }

  private static boolean isLow(ProbeDetails.Disk disk) {
    return disk.usedPercent() >= (disk.freeKib() < AMPLE_FREE_KIB ? LOW_PERCENT : FULL_PERCENT)
        || (isWorkspace(disk) && disk.freeKib() < LEAST_FREE_KIB)
        || requireNonNullElse(disk.inodePercent(), 0) >= LOW_PERCENT;
  }

  private static boolean isWorkspace(ProbeDetails.Disk disk) {
    return disk.role().equals("workspace");
  }

  private static Optional<String> listed(
      List<ProbeDetails.Disk> disks, Predicate<ProbeDetails.Disk> kept) {
    return disks.stream()
        .filter(disk -> !disk.role().equals(SHM))
        .filter(kept)
        .map(
            disk ->
                disk.role()
                    + ": "
                    + disk.usedPercent()
                    + "% used, "
                    + disk.freeKib() / GIB_IN_KIB
                    + " GiB free"
                    + (disk.inodePercent() == null
                        ? ""
                        : ", " + disk.inodePercent() + "% of inodes"))
        .reduce((a, b) -> a + "; " + b);
  }

  static void containerRuntime(CheckContext context, boolean usesImage) {
    ProbeDetails inspection = context.machine().inspection();
    ProbeDetails.ContainerRuntime runtime =
        inspection == null ? null : inspection.containerRuntime();
    if (runtime == null) {
      return;
    }
    boolean inContainer = Boolean.TRUE.equals(context.machine().host().container());
    if (!runtime.dockerAnswers()) {
      if (!usesImage) {
        context.doesNotApply();
      }
    } else if (runtime.nvidiaSupport()) {
      context.need(runtime);
    } else if (!inContainer) {
      // From inside a container, the tools of the daemon's host cannot be seen.
      context.add(
          FindingKind.CONTAINER_RUNTIME
              .found(
                  "Docker runs here, but nothing was found that gives containers access to GPUs.",
                  "no nvidia runtime, nvidia-ctk or CDI spec",
                  "If jobs use containers, install the NVIDIA Container Toolkit.")
              .infoIf(!usesImage));
    }
  }
}
