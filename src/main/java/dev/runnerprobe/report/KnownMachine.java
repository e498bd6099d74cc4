package dev.runnerprobe.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.apache.commons.lang3.ObjectUtils.firstNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.runnerprobe.facts.Location;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.PodShare;
import dev.runnerprobe.facts.RunnerState;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.hardware.MachineState;
import dev.runnerprobe.text.Json;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a fleet remembers of one machine behind a target. A fact that a probe did not show stays as
 * it was.
 *
 * @param runner the runner that it last answered as. With no id either, it stands for whatever
 *     answered for the target, as release 0.1.0 stored it
 * @param node the Kubernetes or Slurm node, where a scheduler chose it
 * @param listed whether the runner list had its runner; null where the run did not look
 * @param errors the ids of its error findings
 * @param seenAt when it last answered
 * @param facts enough to judge a profile, from its last answer in working order
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record KnownMachine(
    @Nullable String runner,
    @Nullable String machineId,
    @Nullable String node,
    @Nullable Boolean listed,
    boolean ephemeral,
    @Nullable String driver,
    @Nullable String gpuModel,
    @Nullable String gpuCount,
    List<String> errors,
    @Nullable String seenAt,
    @Nullable Absence absence,
    @Nullable Facts facts) {
  static final KnownMachine NEW = unnamed(null, null, null, List.of(), null);

  static final Comparator<KnownMachine> OLDEST_FIRST =
      Comparator.comparing(each -> requireNonNullElse(each.seenAt, ""));

  /**
   * The runs in a row that could not reach a machine.
   *
   * @param at the time of the last, so that one report counts once
   */
  public record Absence(int runs, String at) {}

  public KnownMachine {
    errors = Lists.clean(errors);
  }

  static KnownMachine unnamed(
      @Nullable String driver,
      @Nullable String gpuModel,
      @Nullable String gpuCount,
      List<String> errors,
      @Nullable String seenAt) {
    return new KnownMachine(
        null, null, null, null, false, driver, gpuModel, gpuCount, errors, seenAt, null, null);
  }

  /** A listed runner that has never answered. */
  static KnownMachine listedAs(String runner) {
    return new KnownMachine(
        runner, null, null, true, false, null, null, null, List.of(), null, null, null);
  }

  /** This machine after an answer of its own. */
  KnownMachine after(MachineEntry answer) {
    Set<String> now = new TreeSet<>();
    answer.findings().stream()
        .filter(MachineEntry.Note::isError)
        .forEach(note -> now.add(note.id()));
    errors.stream().filter(id -> couldHide(answer, id)).forEach(now::add);
    RunnerState own = answer.ownRunner();
    Facts seen = answer.facts();
    return new KnownMachine(
        answer.runnerName(),
        firstNonNull(seen.machineId(), machineId),
        seen.node(),
        answer.runners() == null ? null : own != null && own.listed(),
        isEphemeral(answer),
        firstNonNull(seen.driver(), driver),
        firstNonNull(models(answer), gpuModel),
        firstNonNull(count(answer), gpuCount),
        List.copyOf(now),
        answer.probedAt(),
        null,
        works(answer) ? lasting(seen) : facts);
  }

  KnownMachine with(@Nullable Absence other) {
    return new KnownMachine(
        runner, machineId, node, listed, ephemeral, driver, gpuModel, gpuCount, errors, seenAt,
        other, facts);
  }

  /** A pod that lasts can still move to another node, so its name says nothing either. */
  static boolean isEphemeral(MachineEntry answer) {
    RunnerState own = answer.ownRunner();
    return own != null
        && (own.ephemeral()
            || (Location.KUBERNETES.equals(answer.facts().scheduler())
                && answer.facts().node() == null
                && !own.listed()));
  }

  /** Whether the answer shows what the machine can run, and not only what is wrong with it. */
  static boolean works(MachineEntry answer) {
    if (!answer.showsMachine() || !answer.status().equals(MachineEntry.ERROR)) {
      return answer.showsMachine();
    }
    Machine machine = StoredMachine.of(answer);
    return !MachineState.isBroken(machine)
        && !MachineState.hasNoAccelerator(machine)
        && !answer.has(FindingKind.CANARY_FAILED);
  }

  /** For judging. Where only drivers and models are known, there is one for each pair. */
  public List<Machine> machines() {
    if (facts == null && !errors.isEmpty() && Snapshot.NONE.equals(gpuModel)) {
      // The lack of a GPU is its fault, and no reason to recommend the CPU.
      return List.of();
    }
    return facts != null
        ? List.of(StoredMachine.of(MachineEntry.ofFacts(facts)))
        : StoredMachine.of(Snapshot.of(List.of(this), null, null));
  }

  /** Whether the change has been announced: one missed run is not yet news. */
  public boolean isOffline() {
    return absence != null && absence.runs() >= 2;
  }

  /** False for a runner that only the list has shown. */
  public boolean hasAnswered() {
    return seenAt != null || !Boolean.TRUE.equals(listed);
  }

  boolean isUnnamed() {
    return runner == null && machineId == null;
  }

  /** The same for machines that differ in nothing that counts for drift. */
  public List<@Nullable Object> kind() {
    return Arrays.asList(driver, gpuModel, gpuCount, errors);
  }

  /** When a run last had something to say of it. Times are written so that they sort as text. */
  String updatedAt() {
    return absence != null ? absence.at() : requireNonNullElse(seenAt, "");
  }

  /** Without what changes from run to run or names the machine, so that like machines share it. */
  private static Facts lasting(Facts facts) {
    ObjectNode tree = Json.MAPPER.valueToTree(facts);
    tree.remove(List.of("machine_id", "node", "host_memory_mib", "cuda_folders"));
    for (JsonNode gpu : tree.path("gpus")) {
      ((ObjectNode) gpu).remove(List.of("memory_used_mib", "memory_free_mib", "in_use"));
    }
    return Json.MAPPER.convertValue(tree, Facts.class);
  }

  /** Whether an error could still be there, though this probe did not find it. */
  private static boolean couldHide(MachineEntry answer, String error) {
    Facts.Canary canary = answer.facts().canary();
    if (error.equals(FindingKind.CANARY_FAILED.id())) {
      return canary == null || !canary.status().equals("passed");
    }
    return answer.facts().gpus() == null || answer.has(FindingKind.TRANSCRIPT_CUT);
  }

  private static @Nullable String models(MachineEntry answer) {
    List<Facts.Device> gpus =
        answer.facts().pod() == null ? wholeList(answer) : answer.facts().gpus();
    if (gpus == null
        || gpus.stream().anyMatch(gpu -> gpu.name() == null || gpu.name().contains("ERR!"))) {
      return null;
    }
    return gpus.isEmpty()
        ? Snapshot.NONE
        : gpus.stream()
            .map(gpu -> String.valueOf(gpu.name()))
            .distinct()
            .sorted()
            .collect(joining(" + "));
  }

  private static @Nullable String count(MachineEntry answer) {
    List<Facts.Device> gpus = wholeList(answer);
    PodShare pod = answer.facts().pod();
    if (pod != null) {
      return pod.nodeGpus() == null ? null : pod.nodeGpus().toString();
    }
    return gpus == null ? null : String.valueOf(gpus.size());
  }

  private static @Nullable List<Facts.Device> wholeList(MachineEntry answer) {
    return Boolean.FALSE.equals(answer.facts().gpusComplete()) ? null : answer.facts().gpus();
  }
}
