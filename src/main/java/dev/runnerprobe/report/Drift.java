package dev.runnerprobe.report;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One change in a target since it was last known.
 *
 * @param what {@code driver}, {@code gpu_model}, {@code gpu_count}, {@code recommended} or {@code
 *     error}
 * @param before null for an error that came, or where there was no recommendation
 * @param after null for an error that went, or where there is no recommendation
 */
public record Drift(String target, String what, @Nullable String before, @Nullable String after) {
  public static final String ERROR = "error";

  static List<Drift> between(String target, Snapshot before, Snapshot after) {
    List<Drift> drift =
        Stream.of(
                new Drift(target, "driver", before.driver(), after.driver()),
                new Drift(target, "gpu_model", before.gpuModel(), after.gpuModel()),
                new Drift(target, "gpu_count", before.gpuCount(), after.gpuCount()),
                new Drift(target, "recommended", before.recommended(), after.recommended()))
            // To learn a fact for the first time is no change.
            .filter(
                change ->
                    change.before != null
                        && change.after != null
                        && !change.before.equals(change.after))
            .map(
                change ->
                    new Drift(
                        target, change.what, unlessNone(change.before), unlessNone(change.after)))
            .collect(Collectors.toCollection(ArrayList::new));
    after.errors().stream()
        .filter(id -> !before.errors().contains(id))
        .forEach(id -> drift.add(new Drift(target, ERROR, null, id)));
    before.errors().stream()
        .filter(id -> !after.errors().contains(id))
        .forEach(id -> drift.add(new Drift(target, ERROR, id, null)));
    return drift;
  }

  private static @Nullable String unlessNone(@Nullable String value) {
    return Snapshot.NONE.equals(value) ? null : value;
  }
}
