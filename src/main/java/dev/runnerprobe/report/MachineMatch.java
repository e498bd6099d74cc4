package dev.runnerprobe.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Tells which known machine each of a target's nodes is. */
final class MachineMatch {
  /** The surest first. */
  private static final List<BiPredicate<MachineEntry, KnownMachine>> RULES =
      List.of(
          (node, known) -> hasName(node, known) && hasId(node, known),
          MachineMatch::isRenamed,
          MachineMatch::isSameRunner,
          MachineMatch::isAlike,
          // A host or a Kubernetes node is one machine, whatever it calls itself.
          (node, known) -> node.transportUnlessLabel() != null);

  private MachineMatch() {}

  /** For each node, the machine that it is, or null. No machine is given to two. */
  static List<@Nullable KnownMachine> of(List<MachineEntry> nodes, List<KnownMachine> known) {
    List<@Nullable KnownMachine> matches = new ArrayList<>(Collections.nCopies(nodes.size(), null));
    List<KnownMachine> left = new ArrayList<>(known);
    for (BiPredicate<MachineEntry, KnownMachine> rule : RULES) {
      for (int node = 0; node < nodes.size(); node++) {
        for (int i = 0; i < left.size() && matches.get(node) == null; i++) {
          if (rule.test(nodes.get(node), left.get(i))) {
            matches.set(node, left.remove(i));
          }
        }
      }
    }
    return matches;
  }

  /**
   * Two runners may share a host and not its GPUs. So each keeps its own state where both are
   * listed, or where they see different GPUs.
   */
  private static boolean isRenamed(MachineEntry node, KnownMachine known) {
    if (!hasId(node, known) || known.ephemeral()) {
      return hasId(node, known);
    }
    KnownMachine after = known.after(node);
    boolean otherModel = known.gpuModel() != null && !known.gpuModel().equals(after.gpuModel());
    boolean otherCount = known.gpuCount() != null && !known.gpuCount().equals(after.gpuCount());
    return !otherModel
        && Lists.clean(node.runners()).stream()
            .noneMatch(
                runner -> runner.name().equals(known.runner()) && (runner.listed() || otherCount));
  }

  /**
   * A new id under a lasting runner's name is that machine reinstalled, or with other GPUs. Not so
   * where a scheduler chooses the node, or the name is given out again.
   */
  private static boolean isSameRunner(MachineEntry node, KnownMachine known) {
    boolean oneIdLacking = node.facts().machineId() == null || known.machineId() == null;
    return hasName(node, known)
        && (oneIdLacking
            || (node.facts().node() == null && known.node() == null && !known.ephemeral()));
  }

  /** With neither a lasting name nor an id, machines that look the same count as one. */
  private static boolean isAlike(MachineEntry node, KnownMachine known) {
    boolean nameless =
        node.runnerName() == null
            ? known.runner() == null
            : known.ephemeral() && KnownMachine.isEphemeral(node);
    return nameless
        && node.facts().machineId() == null
        && known.machineId() == null
        && KnownMachine.NEW.after(node).kind().equals(known.kind());
  }

  private static boolean hasName(MachineEntry node, KnownMachine known) {
    return known.runner() != null && known.runner().equals(node.runnerName());
  }

  private static boolean hasId(MachineEntry node, KnownMachine known) {
    return known.machineId() != null && known.machineId().equals(node.facts().machineId());
  }
}
