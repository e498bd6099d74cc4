package dev.runnerprobe.advice;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Symptom.Kind;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.hardware.CudaDriver;
import dev.runnerprobe.hardware.MachineState;
import dev.runnerprobe.profile.Basis;
import dev.runnerprobe.profile.FitResult;
import dev.runnerprobe.profile.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that the rules make of one machine.
 *
 * @param profiles in the candidates' order
 * @param findings the worst first
 */
public record Assessment(
    List<Judged> profiles, @Nullable String recommended, List<Finding> findings, Health health) {

  /** A candidate's verdict. The vendor is null if its definition does not tell. */
  public record Judged(
      String name, @Nullable Vendor vendor, FitResult verdict, Basis basis, List<String> use) {}

  public static Assessment of(Machine machine, Criteria criteria) {
    return of(machine, criteria, Selection.of(machine, criteria), List.of());
  }

  static Assessment of(
      Machine machine, Criteria criteria, Selection selection, List<Finding> more) {
    Health health = Health.of(machine, criteria.expected(), selection);
    List<Finding> found =
        new ArrayList<>(SymptomRules.findings(machine, kind -> standsAlone(machine, kind)));
    found.addAll(missingTool(machine, selection));
    // A log that states error 804 needs no second finding that foretells it.
    Set<String> stated = found.stream().map(Finding::id).collect(Collectors.toSet());
    health.findings().stream()
        .filter(finding -> !stated.contains(finding.id()))
        .forEach(found::add);
    found.addAll(more);
    found.addAll(FileRules.findings(machine, selection, criteria.today()));
    found.addAll(PodRules.findings(machine));
    found.addAll(CanaryRules.findings(machine));
    found.addAll(LabelRules.findings(machine, criteria.label(), criteria.expected()));
    found.addAll(ToolkitRules.findings(machine, selection.used(), criteria.today()));
    return new Assessment(
        selection.choices().stream()
            .map(
                choice ->
                    new Judged(
                        choice.profile().name(),
                        choice.profile().vendor(),
                        choice.verdict(),
                        Basis.of(choice.profile()),
                        Usage.lines(choice.profile(), machine)))
            .toList(),
        selection.best() == null ? null : selection.best().profile().name(),
        criteria.levels().apply(found),
        health);
  }

  /** Whether a symptom is neither a health check's to report, nor the mere result of another. */
  private static boolean standsAlone(Machine machine, Kind kind) {
    if (kind == Kind.UNRECOGNISED_ACCELERATOR) {
      return !MachineState.isBroken(machine)
          && !(machine.isNvidia() && machine.shows(Kind.SMI_NOT_FOUND));
    }
    return kind != Kind.SMI_NOT_FOUND
        && !DriverChecks.reports(kind)
        && !SymptomRules.isOfScheduler(kind);
  }

  /** nvidia-smi is not missed on another vendor's machine, nor on one that needs no GPU. */
  private static List<Finding> missingTool(Machine machine, Selection selection) {
    if (machine.vendor() != null && !machine.isNvidia()) {
      return List.of();
    }
    boolean unneeded =
        (MachineState.hasNoAccelerator(machine) && !selection.acceleratorExpected())
            || new CudaDriver(machine).isJetson();
    return SymptomRules.findings(machine, kind -> kind == Kind.SMI_NOT_FOUND).stream()
        .map(finding -> finding.infoIf(unneeded))
        .toList();
  }
}
