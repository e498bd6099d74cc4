package dev.runnerprobe.advice;

import static dev.runnerprobe.advice.ReadingPredicates.number;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Reading;
import dev.runnerprobe.finding.FindingKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks of heat, clocks and power. */
final class ThermalChecks {
  private static final String COOL = "Check the fans, the airflow and the room's temperature.";
  private static final int CORE_HIGH = 80;
  private static final int CORE_CRITICAL = 90;
  private static final int MEMORY_HIGH = 90;
  static final int MARGIN_LOW = 5;
  private static final double POWER_SHARE = 0.9;

  /** Idling and the software power cap also lower the clocks, and are normal. */
  private static final List<Reading> SLOWDOWNS =
      List.of(
          Reading.HW_SLOWDOWN,
          Reading.HW_THERMAL_SLOWDOWN,
          Reading.HW_POWER_BRAKE,
          Reading.SW_THERMAL_SLOWDOWN);

  private ThermalChecks() {}

  static void throttling(CheckContext context) {
    context
        .gpus(
            gpu -> {
              context.need(gpu, Reading.HW_SLOWDOWN);
              return SLOWDOWNS.stream()
                  .filter(reading -> "Active".equalsIgnoreCase(gpu.readings().get(reading)))
                  .map(reading -> CheckContext.quote(reading, "Active"))
                  .reduce((a, b) -> a + ", " + b);
            })
        .report(
            FindingKind.THROTTLED,
            "Heat or the power supply is slowing %s down.",
            "Check the cooling and the power cables. If a second probe shows it too, take it out of service.");
  }

  static void temperature(CheckContext context) {
    context.machine().gpusSeen().forEach(gpu -> context.need(gpu, Reading.TEMPERATURE));
    AffectedGpus all = context.gpus(ThermalChecks::temperatures);
    report(
        all.only(ThermalChecks::isCritical),
        all.only(
                gpu ->
                    !isCritical(gpu)
                        && (number(gpu, Reading.TEMPERATURE) >= CORE_HIGH || isNearLimit(gpu)))
            .infoIf(gpu -> StateChecks.isInUse(gpu) && !isNearLimit(gpu)));
  }

  static void report(AffectedGpus critical, AffectedGpus high) {
    critical.report(
        FindingKind.TEMPERATURE_CRITICAL,
        "The temperature of %s is at its limit.",
        "Stop its jobs. " + COOL);
    high.report(FindingKind.TEMPERATURE_HIGH, "The temperature of %s is high.", COOL);
  }

  static void powerLimit(CheckContext context) {
    context
        .gpus(
            gpu ->
                context
                    .need(gpu, Reading.POWER_LIMIT)
                    .flatMap(
                        limit ->
                            context
                                .need(gpu, Reading.POWER_DEFAULT_LIMIT)
                                .filter(usual -> number(limit) < POWER_SHARE * number(usual))
                                .map(usual -> limit + " W of " + usual + " W")))
        .report(
            FindingKind.POWER_LIMIT_LOW,
            "The power limit of %s is well under its default, so it runs slower.",
            "Unless that is intended, raise it with nvidia-smi -pl WATTS.");
  }

  private static boolean isCritical(Gpu gpu) {
    return number(gpu, Reading.TEMPERATURE) >= CORE_CRITICAL
        || number(gpu, Reading.TEMPERATURE_MARGIN) <= 0;
  }

  private static boolean isNearLimit(Gpu gpu) {
    return number(gpu, Reading.MEMORY_TEMPERATURE) >= MEMORY_HIGH
        || number(gpu, Reading.TEMPERATURE_MARGIN) <= MARGIN_LOW;
  }

  private static Optional<String> temperatures(Gpu gpu) {
    return Stream.of(Reading.TEMPERATURE, Reading.MEMORY_TEMPERATURE, Reading.TEMPERATURE_MARGIN)
        .flatMap(
            reading ->
                Stream.ofNullable(gpu.readings().get(reading))
                    .map(value -> CheckContext.quote(reading, value)))
        .reduce((a, b) -> a + ", " + b);
  }
}
