package dev.runnerprobe.advice;

import java.util.Map;
import java.util.Set;

/** The user's changes to findings, by id: those switched off, and those given another severity. */
public record RuleLevels(Set<String> off, Map<String, Severity> changed) {
  public static final RuleLevels DEFAULT = new RuleLevels(Set.of(), Map.of());
}
