package dev.runnerprobe.parse.draft;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds a GPU in a list without comparing it with every other. */
public final class GpuIndex {
  private final Map<Integer, GpuDraft> byIndex = new HashMap<>();
  private final Map<String, List<GpuDraft>> byId = new HashMap<>();

  public GpuIndex(List<GpuDraft> gpus) {
    gpus.forEach(this::add);
  }

  void add(GpuDraft gpu) {
    byIndex.putIfAbsent(gpu.index, gpu);
    ids(gpu).forEach(id -> byId.computeIfAbsent(id, any -> new ArrayList<>()).add(gpu));
  }

  /** The GPU with this index, if there is one. */
  public Stream<GpuDraft> at(int index) {
    return Stream.ofNullable(byIndex.get(index));
  }

  public Stream<GpuDraft> sameDevice(GpuDraft gpu) {
    return ids(gpu)
        .flatMap(id -> byId.getOrDefault(id, List.of()).stream())
        .filter(gpu::isSameDevice);
  }

  private static Stream<String> ids(GpuDraft gpu) {
    return Stream.concat(
        Stream.ofNullable(gpu.uuid), Stream.ofNullable(gpu.busId).map(PrintedValues::slot));
  }
}
