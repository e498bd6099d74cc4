package dev.runnerprobe.parse.draft;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.parse.draft.MachineDraft.Extent;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lays two lists of GPUs over each other. */
final class GpuLists {
  private GpuLists() {}

  /** Adds the GPUs of {@code next} to {@code all}; returns what differs if they cannot be added. */
  static @Nullable String merge(MachineDraft all, MachineDraft next) {
    if (next.gpus.isEmpty()) {
      return null;
    }
    boolean sameOrder = all.toolOrder && next.toolOrder;
    GpuIndex index = new GpuIndex(all.gpus);
    Set<GpuDraft> unmatched = new LinkedHashSet<>(all.gpus);
    List<GpuDraft> added = new ArrayList<>();
    for (GpuDraft gpu : next.gpus) {
      GpuDraft known = counterpart(gpu, index, unmatched, sameOrder);
      if (known == null) {
        added.add(gpu);
      } else if (known.mayBe(gpu)) {
        unmatched.remove(known);
        known.absorb(gpu);
        known.index = next.toolOrder && !all.toolOrder ? gpu.index : known.index;
      } else {
        return describe(known) + ", and " + describe(gpu);
      }
    }
    boolean bothDiffer = !added.isEmpty() && !unmatched.isEmpty();
    boolean collide =
        added.stream().flatMap(gpu -> index.at(gpu.index)).anyMatch(unmatched::contains);
    if (collide
        || (!added.isEmpty() && all.extent == Extent.ALL)
        || (!unmatched.isEmpty() && next.extent == Extent.ALL)) {
      return describe(all.gpus) + ", and " + describe(next.gpus);
    }
    if (!added.isEmpty() || (unmatched.isEmpty() && next.extent.compareTo(all.extent) > 0)) {
      all.extent = bothDiffer ? Extent.PART : next.extent;
    }
    all.toolOrder = all.gpus.isEmpty() ? next.toolOrder : all.toolOrder || next.toolOrder;
    BitSet taken = new BitSet();
    all.gpus.forEach(gpu -> taken.set(gpu.index));
    for (GpuDraft gpu : added) {
      gpu.index = taken.nextClearBit(gpu.index);
      taken.set(gpu.index);
      all.add(gpu);
    }
    all.gpus.sort(Comparator.comparingInt(gpu -> gpu.index));
    return null;
  }

  private static @Nullable GpuDraft counterpart(
      GpuDraft gpu, GpuIndex index, Set<GpuDraft> candidates, boolean sameOrder) {
    return index
        .sameDevice(gpu)
        .filter(candidates::contains)
        .findFirst()
        .or(
            () ->
                index
                    .at(gpu.index)
                    .filter(known -> candidates.contains(known) && (sameOrder || known.mayBe(gpu)))
                    .findFirst())
        .or(() -> sameOrder ? Optional.empty() : candidates.stream().filter(gpu::mayBe).findFirst())
        .orElse(null);
  }

  private static String describe(GpuDraft gpu) {
    return gpu.gpu().title()
        + (gpu.totalMib == null ? "" : " with " + gpu.totalMib + " MiB")
        + (gpu.busId == null ? "" : " at " + gpu.busId);
  }

  private static String describe(List<GpuDraft> gpus) {
    Map<String, Long> counts =
        gpus.stream()
            .collect(
                groupingBy(
                    gpu -> requireNonNullElse(gpu.name, "GPU"), LinkedHashMap::new, counting()));
    return counts.entrySet().stream()
        .map(model -> model.getValue() + "× " + model.getKey())
        .collect(joining(" + "));
  }
}
