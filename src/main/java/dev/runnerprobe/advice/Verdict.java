package dev.runnerprobe.advice;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * A fit and why.
 *
 * @param measured whether the canary confirmed it
 * @param lacksMachineFact for an unknown fit, whether a probe could supply what is missing
 */
public record Verdict(Fit fit, String reason, boolean measured, boolean lacksMachineFact) {
  /** One requirement is met, and there is nothing to say of it. */
  static final Verdict MET = of(Fit.NATIVE, "");

  public Verdict(Fit fit, String reason, boolean measured) {
    this(fit, reason, measured, false);
  }

  static Verdict of(Fit fit, String reason) {
    return new Verdict(fit, reason, false);
  }

  static Verdict incompatible(String reason) {
    return of(Fit.INCOMPATIBLE, reason);
  }

  /** A fact about the machine is missing. */
  static Verdict unknown(String reason) {
    return new Verdict(Fit.UNKNOWN, reason, false, true);
  }

  /** What is missing is in the profile or in our tables, so no probe would help. */
  static Verdict unknownBuild(String reason) {
    return of(Fit.UNKNOWN, reason);
  }

  /**
   * Joins the verdicts on each requirement. One that rules the profile out outranks a missing fact,
   * which outranks the rest; of those, the first gives the fit.
   */
  static Verdict all(List<Verdict> parts) {
    for (Fit worst : List.of(Fit.INCOMPATIBLE, Fit.UNKNOWN)) {
      List<Verdict> found = parts.stream().filter(part -> part.fit == worst).toList();
      if (!found.isEmpty()) {
        return new Verdict(
            worst, reasons(found), false, found.stream().anyMatch(Verdict::lacksMachineFact));
      }
    }
    return new Verdict(parts.get(0).fit, reasons(parts), parts.get(0).measured);
  }

  Verdict note(String more) {
    return new Verdict(fit, reasons(List.of(this, of(fit, more))), measured, lacksMachineFact);
  }

  private static String reasons(List<Verdict> parts) {
    return parts.stream()
        .map(Verdict::reason)
        .filter(text -> !text.isEmpty())
        .distinct()
        .collect(joining("; "));
  }
}
