package dev.runnerprobe.finding;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The user's changes to findings, by id: those switched off, and those given another severity. */
public record RuleLevels(Set<String> off, Map<String, Severity> changed) {
  public static final RuleLevels DEFAULT = new RuleLevels(Set.of(), Map.of());

  /** The findings at the user's levels, the worst first. */
  public List<Finding> apply(List<Finding> findings) {
    return findings.stream()
        .filter(finding -> !off.contains(finding.id()))
        .map(finding -> finding.at(changed.getOrDefault(finding.id(), finding.severity())))
        .sorted(Comparator.comparing(Finding::severity).reversed())
        .toList();
  }
}
