package dev.runnerprobe.engine;

import dev.runnerprobe.workflow.Leg;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;

/** A run's jobs so far, in an order that does not depend on which ended first. */
final class Results {
  private final Map<String, JobResult> byPlace = new ConcurrentSkipListMap<>();
  private final Collection<Leg.Variant> variants = new ConcurrentLinkedQueue<>();

  /** The place of a job or a leg, after that of what it is part of. Places sort as text. */
  static String place(String outer, int index) {
    return outer + (1_000_000 + index);
  }

  /** The rows of each matrix that was expanded. */
  Collection<Leg.Variant> variants() {
    return variants;
  }

  void put(String place, JobResult result) {
    byPlace.put(place, result);
  }

  List<JobResult> inOrder() {
    return List.copyOf(byPlace.values());
  }
}
