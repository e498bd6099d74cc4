package dev.runnerprobe.advice;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.ProbeDetails;
import dev.runnerprobe.facts.Reading;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One health check's look at a machine: what it found, and whether it could read all it needs. */
final class CheckContext {
  private final Machine machine;
  private final List<Finding> findings = new ArrayList<>();
  private boolean read;
  private boolean unread;
  private boolean applies = true;

  CheckContext(Machine machine) {
    this.machine = machine;
  }

  Machine machine() {
    return machine;
  }

  /** Notes a value without which the check cannot pass. */
  <T> Optional<T> need(@Nullable T value) {
    read |= value != null;
    unread |= value == null;
    return Optional.ofNullable(value);
  }

  Optional<String> need(Gpu gpu, Reading reading) {
    return need(gpu.readings().get(reading));
  }

  /** A needed part of what only our own probe shows. */
  <T> Optional<T> inspected(Function<ProbeDetails, @Nullable T> part) {
    ProbeDetails inspection = machine.inspection();
    return need(inspection == null ? null : part.apply(inspection));
  }

  void doesNotApply() {
    applies = false;
  }

  void add(Finding finding) {
    findings.add(finding);
  }

  /** The GPUs whose needed reading is bad. */
  AffectedGpus gpusWhere(Reading reading, Predicate<String> bad) {
    machine.gpusSeen().forEach(gpu -> need(gpu, reading));
    return gpusShowing(reading, bad);
  }

  /** As {@link #gpusWhere}, for a reading that many GPUs or drivers lack. */
  AffectedGpus gpusShowing(Reading reading, Predicate<String> bad) {
    return gpus(
        gpu ->
            Optional.ofNullable(gpu.readings().get(reading))
                .filter(bad)
                .map(value -> quote(reading, value)));
  }

  /** The GPUs for which there is evidence. */
  AffectedGpus gpus(Function<Gpu, Optional<String>> evidence) {
    List<AffectedGpus.Entry> found = new ArrayList<>();
    for (Gpu gpu : machine.gpusSeen()) {
      evidence.apply(gpu).ifPresent(text -> found.add(new AffectedGpus.Entry(gpu, text)));
    }
    return new AffectedGpus(found, this::add);
  }

  /** Whether it read any value, or found something. */
  boolean hasRead() {
    return read || !findings.isEmpty();
  }

  List<Finding> findings() {
    return findings;
  }

  /** Empty where the machine lacks what the check is about. */
  Optional<Health.Status> status() {
    if (findings.stream().anyMatch(finding -> finding.severity() != Severity.INFO)) {
      return Optional.of(Health.Status.FLAGGED);
    }
    if (!applies) {
      return Optional.empty();
    }
    return Optional.of(read && !unread ? Health.Status.PASSED : Health.Status.UNKNOWN);
  }

  static String quote(Reading reading, String value) {
    String name =
        reading.fields().isEmpty()
            ? reading.name().toLowerCase(Locale.ROOT).replace('_', ' ')
            : reading.fields().get(0);
    return name + " = " + value;
  }
}
