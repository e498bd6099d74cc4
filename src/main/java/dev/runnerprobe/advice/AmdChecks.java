package dev.runnerprobe.advice;

import static dev.runnerprobe.advice.ReadingPredicates.above;
import static dev.runnerprobe.advice.ReadingPredicates.number;
import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Reading;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.hardware.GpuModels;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks of an AMD GPU's memory, heat and XGMI links. */
final class AmdChecks {
  private static final String RESET = "Stop its jobs and reboot. Replace it if they come back.";
  private static final Pattern INSTINCT = Pattern.compile("gfx9(?:08|0a|[45]\\d)");

  /** Where a share is all that is shown: over 500 MiB of an Instinct's 32 GiB, or of 8 GiB. */
  private static final int INSTINCT_IDLE_PERCENT = 1;

  private static final int IDLE_PERCENT = 6;
  private static final int FULL_PERCENT = 90;

  /** A processor's graphics have a small share of the host's memory, which a desktop can fill. */
  private static final long SMALLEST_CARD_MIB = 4096;

  /** An MI300 shuts down this far above its limit, and a Radeon 5 degrees above. */
  private static final int SHUTDOWN_MARGIN = 10;

  /**
   * The usual limits are for an input that lacks the GPU's own. Each is the highest of its line in
   * the {@code amd-smi static} outputs of ROCm/amdsmi, and in the Radeons' {@code temp*_crit} files
   * among the snapshots of ilya-zlobintsev/LACT. An Instinct's edge is taken to be its hotspot's.
   */
  private record Sensor(String name, Reading value, Reading limit, int instinct, int other) {
    boolean hasLimit(Gpu gpu) {
      return gpu.readings().containsKey(limit);
    }

    int limitOf(Gpu gpu) {
      return hasLimit(gpu) ? (int) number(gpu, limit) : isInstinct(gpu) ? instinct : other;
    }

    double margin(Gpu gpu) {
      return limitOf(gpu) - number(gpu, value);
    }

    boolean isCritical(Gpu gpu) {
      return margin(gpu) <= (hasLimit(gpu) ? 0 : -SHUTDOWN_MARGIN);
    }

    String quote(Gpu gpu) {
      return "%s %s °C (%s limit is %d)"
          .formatted(
              name, gpu.readings().get(value), hasLimit(gpu) ? "its" : "the usual", limitOf(gpu));
    }
  }

  private static final List<Sensor> SENSORS =
      List.of(
          new Sensor("edge", Reading.TEMPERATURE, Reading.TEMPERATURE_LIMIT, 100, 110),
          new Sensor(
              "hotspot", Reading.HOTSPOT_TEMPERATURE, Reading.HOTSPOT_TEMPERATURE_LIMIT, 100, 110),
          new Sensor(
              "memory", Reading.MEMORY_TEMPERATURE, Reading.MEMORY_TEMPERATURE_LIMIT, 105, 108));

  private AmdChecks() {}

  static void uncorrected(CheckContext context) {
    onlyWhereCounted(context, Reading.ECC_UNCORRECTED)
        .forEach(gpu -> context.need(gpu, Reading.ECC_UNCORRECTED));
    counted(context, Reading.ECC_UNCORRECTED, 0, "uncorrectable")
        .report(
            FindingKind.ECC_UNCORRECTED,
            "The driver has counted errors on %s that ECC could not correct.",
            RESET);
    counted(context, Reading.ECC_DEFERRED, 0, "deferred")
        .only(gpu -> !(number(gpu, Reading.ECC_UNCORRECTED) > 0))
        .report(
            FindingKind.ECC_DEFERRED,
            "The memory of %s has errors that ECC could not correct. A job fails only if it uses that data.",
            "Watch amd-smi metric --ecc, and replace the GPU if the count grows.");
    counted(context, Reading.ECC_CORRECTED, MemoryChecks.CORRECTED_LIMIT, "correctable")
        .report(
            FindingKind.ECC_CORRECTED,
            "ECC has corrected very many errors on %s.",
            "Plan to replace it.");
  }

  static void badPages(CheckContext context) {
    onlyWhereCounted(context, Reading.BAD_PAGES_PENDING)
        .forEach(gpu -> context.need(gpu, Reading.BAD_PAGES_PENDING));
    counted(context, Reading.BAD_PAGES_PENDING, 0, "pending")
        .report(
            FindingKind.PAGE_RETIREMENT_PENDING,
            "A bad memory page of %s is still in use.",
            "Stop its jobs and reboot.");
    counted(context, Reading.BAD_PAGES_UNRESERVABLE, 0, "unreservable")
        .report(
            FindingKind.PAGE_RETIREMENT_FAILED,
            "A bad memory page of %s could not be retired.",
            "Reboot. If amd-smi bad-pages still lists it, have the GPU replaced.");
    counted(context, Reading.BAD_PAGES_RETIRED, 0, "retired")
        .report(
            FindingKind.ECC_HISTORY,
            "Bad memory pages of %s have been retired.",
            "Nothing, unless the count grows.");
  }

  /** The GPUs that should have this count. A processor's graphics have no ECC. */
  private static List<Gpu> onlyWhereCounted(CheckContext context, Reading reading) {
    List<Gpu> all = context.machine().gpusSeen();
    List<Gpu> counting =
        all.stream()
            .filter(gpu -> gpu.readings().containsKey(reading) || !GpuModels.isIntegrated(gpu))
            .toList();
    if (counting.isEmpty() && !all.isEmpty()) {
      context.doesNotApply();
    }
    return counting;
  }

  private static AffectedGpus counted(
      CheckContext context, Reading reading, int limit, String what) {
    return context.gpus(
        gpu ->
            Optional.ofNullable(gpu.readings().get(reading))
                .filter(above(limit))
                .map(count -> count + " " + what));
  }

  static void temperature(CheckContext context) {
    AffectedGpus hot =
        context.gpus(
            gpu -> {
              context.need(sensors(gpu, any -> true).findAny().orElse(null));
              return sensors(gpu, sensor -> sensor.margin(gpu) <= ThermalChecks.MARGIN_LOW)
                  .map(sensor -> sensor.quote(gpu))
                  .reduce((a, b) -> a + ", " + b);
            });
    // A processor's graphics have the processor's heat, and that runs near its limit by design.
    Predicate<Gpu> critical =
        gpu ->
            !GpuModels.isIntegrated(gpu)
                && sensors(gpu, sensor -> sensor.isCritical(gpu)).findAny().isPresent();
    ThermalChecks.report(
        hot.only(critical), hot.only(critical.negate()).infoIf(GpuModels::isIntegrated));
  }

  private static Stream<Sensor> sensors(Gpu gpu, Predicate<Sensor> kept) {
    return SENSORS.stream()
        .filter(sensor -> gpu.readings().containsKey(sensor.value()))
        .filter(kept);
  }

  static void xgmi(CheckContext context) {
    Machine machine = context.machine();
    List<Gpu> gpus = machine.gpusSeen();
    boolean shown =
        gpus.stream()
            .anyMatch(
                gpu ->
                    Stream.of(Reading.XGMI_LINKS_UP, Reading.XGMI_PEERS_DOWN, Reading.XGMI_ERRORS)
                        .anyMatch(gpu.readings()::containsKey));
    if (!shown
        && !gpus.isEmpty()
        && (gpus.stream().allMatch(AmdChecks::isRadeon)
            || (gpus.size() == 1 && machine.gpusComplete()))) {
      context.doesNotApply();
    }
    double most =
        gpus.stream()
            .mapToDouble(gpu -> number(gpu, Reading.XGMI_LINKS_UP))
            .filter(up -> up > 0)
            .max()
            .orElse(0);
    context
        .gpus(
            gpu -> {
              String peers = gpu.readings().get(Reading.XGMI_PEERS_DOWN);
              String ports = gpu.readings().get(Reading.XGMI_LINKS_DOWN);
              context.need(peers != null ? peers : ports);
              return Stream.of(peers, ports)
                  .filter(count -> count != null && number(count) > 0)
                  .findFirst()
                  .map(count -> count + " down");
            })
        // A port with nothing wired to it reads as down too, and then does so on every GPU.
        .infoIf(
            gpu ->
                !(number(gpu, Reading.XGMI_PEERS_DOWN) > 0
                    || number(gpu, Reading.XGMI_LINKS_UP) < most))
        .report(
            FindingKind.XGMI_DOWN,
            "Some XGMI links of %s are down.",
            "Unless this board leaves them unused, power-cycle the machine and look again with amd-smi xgmi.");
    context
        .gpusShowing(Reading.XGMI_ERRORS, above(0))
        .report(
            FindingKind.XGMI_ERRORS,
            "The XGMI links of %s have counted errors.",
            "Watch amd-smi metric --ecc-blocks. If the counts grow, have the board checked.");
  }

  static void leftovers(CheckContext context) {
    Machine machine = context.machine();
    boolean shared = machine.pod() != null && machine.pod().shared();
    context
        .gpus(gpu -> context.need(inUse(gpu)).filter(used -> used).map(used -> use(gpu)))
        // People paste this while their own work runs, and a desktop holds memory too. But a GPU
        // that is full can take no job.
        .infoIf(
            gpu ->
                shared
                    || !(isFull(gpu)
                        || (machine.inspection() != null && (isInstinct(gpu) || computes(gpu)))))
        .report(
            FindingKind.GPU_IN_USE, "Something is already using %s.", StateChecks.END_LEFTOVERS);
  }

  /** Null where the input does not show it. */
  static @Nullable Boolean inUse(Gpu gpu) {
    if (gpu.memoryUsedMib() != null || gpu.readings().containsKey(Reading.COMPUTE_MEMORY_MIB)) {
      return computes(gpu) || StateChecks.isInUse(gpu);
    }
    double percent = number(gpu, Reading.MEMORY_USED_PERCENT);
    if (percent <= INSTINCT_IDLE_PERCENT) {
      return false;
    }
    boolean used =
        isInstinct(gpu)
            ? percent > INSTINCT_IDLE_PERCENT
            : percent > IDLE_PERCENT && !GpuModels.isIntegrated(gpu);
    return used ? Boolean.TRUE : null;
  }

  private static boolean computes(Gpu gpu) {
    return number(gpu, Reading.COMPUTE_MEMORY_MIB) > StateChecks.IDLE_MIB;
  }

  private static boolean isFull(Gpu gpu) {
    Long total = gpu.memoryTotalMib();
    Long used = gpu.memoryUsedMib();
    if (total != null && used != null) {
      return total >= SMALLEST_CARD_MIB && used * 100 >= total * FULL_PERCENT;
    }
    return number(gpu, Reading.MEMORY_USED_PERCENT) >= FULL_PERCENT && GpuModels.gfx(gpu) != null;
  }

  private static String use(Gpu gpu) {
    if (gpu.memoryUsedMib() != null) {
      return gpu.memoryUsedMib() + " MiB used";
    }
    return computes(gpu)
        ? gpu.readings().get(Reading.COMPUTE_MEMORY_MIB) + " MiB used"
        : gpu.readings().get(Reading.MEMORY_USED_PERCENT) + "% of its memory used";
  }

  private static boolean isInstinct(Gpu gpu) {
    return gpu.title().contains("Instinct")
        || INSTINCT.matcher(requireNonNullElse(GpuModels.gfx(gpu), "")).matches();
  }

  private static boolean isRadeon(Gpu gpu) {
    return requireNonNullElse(GpuModels.gfx(gpu), "").matches("gfx1[012]0\\d|gfx1[01]\\d\\d");
  }
}
