package dev.runnerprobe.advice;

import dev.runnerprobe.text.Version;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which compiled GPU code runs on which compute capability. */
final class Targets {
  private static final Set<String> JETSON =
      Set.of("3.2", "5.3", "6.2", "7.2", "8.7", "10.1", "11.0");
  private static final Version ORIN = Version.of("8.7");
  private static final Version GENERIC_ARM_COVERS_ORIN = Version.of("13.2");
  private static final Pattern SPELLING =
      Pattern.compile("(?i)(?:sm_?|compute_)?(\\d{1,2})\\.?(\\d)[af]?(?:\\+PTX)?");

  private Targets() {}

  /**
   * The best of the targets for a GPU. Code for X.y runs on X.z when z is at least y, but Jetson
   * parts and the others do not share code.
   */
  static Optional<Version> best(List<Version> targets, Version gpu, @Nullable Version cuda) {
    boolean sharesCode =
        !isJetson(gpu)
            || (gpu.equals(ORIN) && cuda != null && cuda.atLeast(GENERIC_ARM_COVERS_ORIN));
    return targets.stream()
        .filter(
            target ->
                target.equals(gpu)
                    || (sharesCode
                        && !isJetson(target)
                        && target.major() == gpu.major()
                        && gpu.atLeast(target)))
        .max(Comparator.naturalOrder());
  }

  static boolean isJetson(@Nullable Version capability) {
    return capability != null && JETSON.contains(capability.toString());
  }

  /** Reads {@code 8.6}, {@code 86} or {@code sm_86}; null for anything else. */
  static @Nullable Version parse(String text) {
    Matcher parts = SPELLING.matcher(text.strip());
    return parts.matches() ? Version.of(parts.group(1) + "." + parts.group(2)) : null;
  }

  static String sm(Version capability) {
    return "sm_" + capability.major() + capability.minor();
  }
}
