package dev.runnerprobe.advice;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.finding.Severity;
import dev.runnerprobe.profile.Fit;
import dev.runnerprobe.profile.FittedProfile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Judges the machines behind one label together, since a job may land on any of them. */
public final class Pool {
  private Pool() {}

  /**
   * Machines that agree in their driver, GPUs, fits and errors.
   *
   * @param firstMachine the index of the first such machine
   */
  public record Kind(int firstMachine, Assessment assessment) {}

  /**
   * One assessment for each kind of machine. All recommend the same: a profile that fits every one.
   */
  public static List<Kind> assess(List<Machine> machines, Criteria criteria) {
    Map<List<Object>, Integer> byKey = new LinkedHashMap<>();
    for (int i = 0; i < machines.size(); i++) {
      byKey.putIfAbsent(machines.size() == 1 ? List.of() : key(machines.get(i), criteria), i);
    }
    List<Integer> firsts = List.copyOf(byKey.values());
    List<Assessment> assessments =
        assessTogether(firsts.stream().map(machines::get).toList(), criteria);
    return IntStream.range(0, firsts.size())
        .mapToObj(i -> new Kind(firsts.get(i), assessments.get(i)))
        .toList();
  }

  private static List<Object> key(Machine machine, Criteria criteria) {
    Assessment alone = Assessment.of(machine, criteria);
    return List.of(
        String.valueOf(machine.driver()),
        machine.gpusSeen().stream().map(Gpu::title).toList(),
        alone.profiles().stream().map(profile -> profile.verdict().fit()).toList(),
        alone.findings().stream()
            .filter(finding -> finding.severity() == Severity.ERROR)
            .map(Finding::id)
            .toList());
  }

  private static List<Assessment> assessTogether(List<Machine> machines, Criteria criteria) {
    List<Selection> alone =
        machines.stream().map(machine -> Selection.of(machine, criteria)).toList();
    List<FittedProfile> worst = new ArrayList<>(alone.get(0).choices());
    for (Selection selection : alone) {
      for (int i = 0; i < worst.size(); i++) {
        worst.set(i, worse(worst.get(i), selection.choices().get(i)));
      }
    }
    boolean cpuAllowed =
        alone.stream()
            .allMatch(selection -> selection.best() != null && selection.best().profile().isCpu());
    int best = FittedProfile.best(worst, cpuAllowed).map(worst::indexOf).orElse(-1);
    boolean open =
        worst.stream()
            .anyMatch(choice -> !choice.profile().isCpu() && choice.verdict().fit() == Fit.UNKNOWN);
    List<Assessment> assessments = new ArrayList<>();
    for (int i = 0; i < machines.size(); i++) {
      Selection own = alone.get(i);
      Selection shared = own.inPool(best < 0 ? null : own.choices().get(best), open);
      assessments.add(
          Assessment.of(machines.get(i), criteria, shared, differences(machines.size())));
    }
    return assessments;
  }

  /**
   * Fits are declared best first; one that is ruled out takes precedence over one that is unknown.
   */
  private static FittedProfile worse(FittedProfile one, FittedProfile other) {
    Comparator<FittedProfile> badness =
        Comparator.comparing((FittedProfile choice) -> choice.verdict().fit() == Fit.INCOMPATIBLE)
            .thenComparing(choice -> choice.verdict().fit());
    return badness.compare(other, one) > 0 ? other : one;
  }

  private static List<Finding> differences(int kinds) {
    return kinds == 1
        ? List.of()
        : List.of(
            FindingKind.MACHINES_DIFFER.found(
                "The label has "
                    + kinds
                    + " kinds of machine, so only a profile that fits them all is recommended.",
                null,
                "Install the same driver on all of them, or give each kind a label of its own."));
  }
}
