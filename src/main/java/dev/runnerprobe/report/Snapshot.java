package dev.runnerprobe.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.runnerprobe.facts.PodShare;
import dev.runnerprobe.finding.FindingKind;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What counts for drift about one target. Where its machines differ, a value lists each of theirs.
 *
 * @param errors the ids of its error findings
 * @param seenAt when it last answered
 * @param listed true where its label was once taken from the runner list
 */
public record Snapshot(
    @Nullable String driver,
    @Nullable String gpuModel,
    @Nullable String gpuCount,
    @Nullable String recommended,
    List<String> errors,
    @Nullable String seenAt,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean listed) {

  /** The value for no GPU or no recommendation, since null is unknown. */
  static final String NONE = "none";

  public Snapshot {
    errors = Lists.clean(errors);
  }

  /**
   * What is known of a target after these nodes of it. A fact that they do not show stays as it
   * was. Null where the target has never answered.
   */
  static @Nullable Snapshot after(@Nullable Snapshot before, List<MachineEntry> nodes) {
    List<MachineEntry> answered = nodes.stream().filter(Snapshot::saysSomething).toList();
    if (answered.isEmpty()) {
      return before;
    }
    Snapshot old =
        requireNonNullElse(before, new Snapshot(null, null, null, null, List.of(), null, null));
    Set<String> errors = new TreeSet<>();
    answered.forEach(
        node ->
            node.findings().stream()
                .filter(MachineEntry.Note::isError)
                .forEach(note -> errors.add(note.id())));
    old.errors.stream()
        .filter(id -> answered.stream().anyMatch(node -> couldHide(node, id)))
        .forEach(errors::add);
    Snapshot next =
        new Snapshot(
            value(answered, node -> node.facts().driver(), old.driver),
            value(answered, Snapshot::models, old.gpuModel),
            value(answered, Snapshot::count, old.gpuCount),
            value(answered, Snapshot::recommendation, old.recommended),
            List.copyOf(errors),
            answered.get(0).probedAt(),
            old.listed != null ? old.listed : answered.get(0).listed());
    // With a sample missing, a machine that was not seen has not gone.
    boolean partial = answered.stream().anyMatch(node -> node.has(FindingKind.SAMPLES_MISSING));
    return partial && next.isPartOf(old)
        ? new Snapshot(
            old.driver,
            old.gpuModel,
            old.gpuCount,
            old.recommended,
            next.errors,
            next.seenAt,
            next.listed)
        : next;
  }

  /** Null where none fits, or its machines differ. */
  public @Nullable String recommendedProfile() {
    return parts(recommended).size() == 1 && !NONE.equals(recommended) ? recommended : null;
  }

  /** Times are written so that they sort as text. */
  boolean isOlderThan(@Nullable String time) {
    return requireNonNullElse(seenAt, "").compareTo(requireNonNullElse(time, "")) < 0;
  }

  private boolean isPartOf(Snapshot whole) {
    return Stream.<Function<Snapshot, @Nullable String>>of(
            Snapshot::driver, Snapshot::gpuModel, Snapshot::gpuCount)
        .allMatch(fact -> parts(fact.apply(whole)).containsAll(parts(fact.apply(this))));
  }

  static List<String> parts(@Nullable String value) {
    return value == null ? List.of() : List.of(value.split(", "));
  }

  private static boolean saysSomething(MachineEntry node) {
    return node.reached()
        && (!node.profiles().isEmpty()
            || node.facts().driver() != null
            || node.status().equals(MachineEntry.ERROR)
            || node.recommended() != null);
  }

  /** Whether an error could still be there, though this probe did not find it. */
  private static boolean couldHide(MachineEntry node, String error) {
    if (node.has(FindingKind.SAMPLES_MISSING)) {
      return true;
    }
    Facts.Canary canary = node.facts().canary();
    if (error.equals(FindingKind.CANARY_FAILED.id())) {
      return canary == null || !canary.status().equals("passed");
    }
    return node.facts().gpus() == null || node.has(FindingKind.TRANSCRIPT_CUT);
  }

  private static @Nullable String value(
      List<MachineEntry> nodes,
      Function<MachineEntry, @Nullable String> fact,
      @Nullable String old) {
    List<String> values =
        nodes.stream().flatMap(node -> Stream.ofNullable(fact.apply(node))).toList();
    boolean partial = values.size() < nodes.size();
    return values.isEmpty() || (partial && old != null)
        ? old
        : values.stream().distinct().sorted().collect(joining(", "));
  }

  private static @Nullable String models(MachineEntry node) {
    List<Facts.Device> gpus = node.facts().pod() == null ? wholeList(node) : node.facts().gpus();
    if (gpus == null
        || gpus.stream().anyMatch(gpu -> gpu.name() == null || gpu.name().contains("ERR!"))) {
      return null;
    }
    return gpus.isEmpty()
        ? NONE
        : gpus.stream()
            .map(gpu -> String.valueOf(gpu.name()))
            .distinct()
            .sorted()
            .collect(joining(" + "));
  }

  private static @Nullable String count(MachineEntry node) {
    List<Facts.Device> gpus = wholeList(node);
    PodShare pod = node.facts().pod();
    if (pod != null) {
      return pod.nodeGpus() == null ? null : pod.nodeGpus().toString();
    }
    return gpus == null ? null : String.valueOf(gpus.size());
  }

  private static @Nullable List<Facts.Device> wholeList(MachineEntry node) {
    return Boolean.FALSE.equals(node.facts().gpusComplete()) ? null : node.facts().gpus();
  }

  /** A broken driver leaves it unknown: the drift is its error, not the lost recommendation. */
  private static @Nullable String recommendation(MachineEntry node) {
    return node.nothingFits() ? NONE : node.recommended();
  }
}
