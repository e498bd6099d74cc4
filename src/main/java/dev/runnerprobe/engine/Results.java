package dev.runnerprobe.engine;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** A run's jobs so far, in an order that does not depend on which ended first. */
final class Results {
  private final Map<String, JobResult> byPlace = new ConcurrentSkipListMap<>();
  private final Masks masks;

  Results(Masks masks) {
    this.masks = masks;
  }

  /** The place of a job or a leg, after that of what it is part of. Places sort as text. */
  static String place(String outer, int index) {
    return outer + (1_000_000 + index);
  }

  /** A heading with the user's secrets masked. */
  JobResult.Heading heading(
      String id, String name, @Nullable List<String> labels, List<String> needs) {
    return new JobResult.Heading(
        id,
        masks.apply(name),
        labels == null ? null : labels.stream().map(masks::apply).toList(),
        needs);
  }

  void put(String place, JobResult result) {
    byPlace.put(place, result);
  }

  List<JobResult> inOrder() {
    return List.copyOf(byPlace.values());
  }
}
