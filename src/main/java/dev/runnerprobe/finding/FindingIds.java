package dev.runnerprobe.finding;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The ids of findings, for those who must know them by name. */
public final class FindingIds {
  public static final String NO_PROFILE_FITS = FindingKind.NO_PROFILE_FITS.id();
  public static final String CANARY_FAILED = FindingKind.CANARY_FAILED.id();
  public static final String TRANSCRIPT_CUT = FindingKind.TRANSCRIPT_CUT.id();

  public static final String SAMPLES_MISSING = "samples-missing";
  public static final String CHECKS_UNFINISHED = "checks-unfinished";

  private FindingIds() {}

  /** Those whose severity the settings can change. */
  public static Set<String> all() {
    return Stream.of(FindingKind.values())
        .map(FindingKind::id)
        .collect(Collectors.toUnmodifiableSet());
  }
}
