package dev.runnerprobe.app.action;

import static java.util.Objects.requireNonNull;

import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.report.Facts;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which of this machine's GPUs the job may take. */
final class FreeGpus {
  private static final Pattern INDEXES = Pattern.compile("\\d{1,4}( *, *\\d{1,4})* *,?");

  private FreeGpus() {}

  /**
   * The indexes of those that are idle and that the job's variables leave to it; null if unknown.
   */
  static @Nullable List<Integer> of(Facts facts, Map<String, String> environment) {
    List<Facts.Device> gpus = facts.gpus();
    if (gpus == null || Boolean.FALSE.equals(facts.gpusComplete())) {
      return null;
    }
    List<Facts.Device> visible = gpus.isEmpty() ? gpus : visible(facts.vendor(), gpus, environment);
    if (visible == null || visible.stream().anyMatch(gpu -> gpu.inUse() == null)) {
      return null;
    }
    return visible.stream()
        .filter(gpu -> Boolean.FALSE.equals(gpu.inUse()))
        .map(gpu -> requireNonNull(gpu.index()))
        .toList();
  }

  /** The vendors' tools list every GPU, whatever the job was given. */
  private static @Nullable List<Facts.Device> visible(
      @Nullable String vendor, List<Facts.Device> gpus, Map<String, String> environment) {
    if (!Vendor.NVIDIA.id().equals(vendor)) {
      return environment.keySet().stream().anyMatch(name -> name.contains("_VISIBLE_"))
          ? null
          : gpus;
    }
    String given = environment.get("CUDA_VISIBLE_DEVICES");
    if (given == null) {
      return gpus;
    }
    if (given.isBlank() || given.strip().equals("-1")) {
      return List.of();
    }
    // CUDA numbers the fastest first, and nvidia-smi goes by the bus.
    boolean sameOrder =
        "PCI_BUS_ID".equals(environment.get("CUDA_DEVICE_ORDER"))
            || gpus.stream().map(Facts.Device::name).distinct().count() == 1;
    if (!sameOrder || !INDEXES.matcher(given.strip()).matches()) {
      return null;
    }
    List<Integer> indexes = Stream.of(given.strip().split(" *, *")).map(Integer::valueOf).toList();
    return gpus.stream().filter(gpu -> indexes.contains(gpu.index())).toList();
  }
}
