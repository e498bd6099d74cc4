package dev.runnerprobe.profile;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A fit and why.
 *
 * @param measured whether the canary confirmed it
 * @param lacksMachineFact for an unknown fit, whether a probe could supply what is missing
 * @param partial for a build that runs, whether some of its modules do not
 */
public record FitResult(
    Fit fit, String reason, boolean measured, boolean lacksMachineFact, boolean partial) {
  /** Fits are declared best first; one that is ruled out is worse than one that is unknown. */
  public static final Comparator<FitResult> BEST_FIRST =
      Comparator.comparing((FitResult result) -> result.fit == Fit.INCOMPATIBLE)
          .thenComparing(result -> result.fit == Fit.UNKNOWN)
          .thenComparing(FitResult::partial)
          .thenComparing(FitResult::fit);

  /** One requirement is met, and there is nothing to say of it. */
  static final FitResult MET = of(Fit.NATIVE, "");

  static final String X86_ASSUMED = "no CPU architecture is shown, so x86_64 is assumed";

  public FitResult(Fit fit, String reason, boolean measured) {
    this(fit, reason, measured, false, false);
  }

  static FitResult of(Fit fit, String reason) {
    return new FitResult(fit, reason, false);
  }

  static FitResult incompatible(String reason) {
    return of(Fit.INCOMPATIBLE, reason);
  }

  /** A fact about the machine is missing. */
  static FitResult unknown(String reason) {
    return new FitResult(Fit.UNKNOWN, reason, false, true, false);
  }

  /** What is missing is in the profile or in our tables, so no probe would help. */
  static FitResult unknownBuild(String reason) {
    return of(Fit.UNKNOWN, reason);
  }

  /**
   * Joins the verdicts on each requirement. A result that rules the profile out comes before a
   * missing fact, which comes before the rest; of those, the first gives the fit.
   */
  static FitResult all(List<FitResult> parts) {
    for (Fit worst : List.of(Fit.INCOMPATIBLE, Fit.UNKNOWN)) {
      List<FitResult> found = new ArrayList<>(parts);
      found.removeIf(part -> part.fit != worst);
      if (!found.isEmpty()) {
        return new FitResult(
            worst,
            reasons(found),
            false,
            found.stream().anyMatch(FitResult::lacksMachineFact),
            false);
      }
    }
    return new FitResult(
        parts.get(0).fit,
        reasons(parts),
        parts.get(0).measured,
        false,
        parts.stream().anyMatch(FitResult::partial));
  }

  FitResult note(String more) {
    if (more.isEmpty()) {
      return this;
    }
    return new FitResult(
        fit, reasons(List.of(this, of(fit, more))), measured, lacksMachineFact, partial);
  }

  FitResult after(String lead) {
    return new FitResult(fit, lead + reason, measured, lacksMachineFact, partial);
  }

  /** The gap says which modules do not run. */
  FitResult inPart(String gap) {
    return new FitResult(fit, note(gap).reason, measured, lacksMachineFact, true);
  }

  private static String reasons(List<FitResult> parts) {
    List<String> reasons = new ArrayList<>();
    for (FitResult part : parts) {
      if (!part.reason.isEmpty() && !reasons.contains(part.reason)) {
        reasons.add(part.reason);
      }
    }
    return String.join("; ", reasons);
  }
}
