package dev.runnerprobe.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One change in a target since it was last known.
 *
 * @param what {@code driver}, {@code gpu_model}, {@code gpu_count}, {@code recommended} or {@code
 *     error}
 * @param before null for an error that came, or where there was no recommendation
 * @param after null for an error that is gone, or where there is no recommendation
 * @param transport null for a runner label
 */
public record Drift(
    String target,
    String what,
    @Nullable String before,
    @Nullable String after,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String transport) {
  public static final String ERROR = "error";

  /** As {@link MachineEntry#qualifiedName}. */
  public String qualifiedName() {
    return MachineEntry.qualifiedName(target, transport);
  }

  static List<Drift> between(MachineEntry node, Snapshot before, Snapshot after) {
    List<Drift> drift = new ArrayList<>();
    drift.addAll(changed(node, "driver", before.driver(), after.driver()));
    drift.addAll(changed(node, "gpu_model", before.gpuModel(), after.gpuModel()));
    drift.addAll(changed(node, "gpu_count", before.gpuCount(), after.gpuCount()));
    drift.addAll(changed(node, "recommended", before.recommended(), after.recommended()));
    after.errors().stream()
        .filter(id -> !before.errors().contains(id))
        .forEach(id -> drift.add(of(node, ERROR, null, id)));
    before.errors().stream()
        .filter(id -> !after.errors().contains(id))
        .forEach(id -> drift.add(of(node, ERROR, id, null)));
    return drift;
  }

  /** A fact that was unknown before is not a change. */
  private static List<Drift> changed(
      MachineEntry node, String what, @Nullable String before, @Nullable String after) {
    return before == null || after == null || before.equals(after)
        ? List.of()
        : List.of(of(node, what, unlessNone(before), unlessNone(after)));
  }

  private static Drift of(
      MachineEntry node, String what, @Nullable String before, @Nullable String after) {
    return new Drift(node.target(), what, before, after, node.transportUnlessLabel());
  }

  private static @Nullable String unlessNone(String value) {
    return Snapshot.NONE.equals(value) ? null : value;
  }
}
