package dev.runnerprobe.advice;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.text.Version;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * What a profile's definition comes to.
 *
 * @param vendor {@code cpu} for none; null if the definition does not tell
 * @param version the CUDA, ROCm or other SDK version that it needs
 * @param pin its PyTorch wheel, if that decides which GPUs it covers
 * @param note where the definition's parts disagree, and which won; else empty
 */
record Profile(
    ProfileDefinition definition,
    @Nullable String vendor,
    @Nullable Version version,
    @Nullable Pin pin,
    @Nullable Image image,
    String note) {

  static final String CPU = "cpu";

  /** One that names no version counts as the oldest. */
  static final Comparator<Profile> OLDEST_FIRST =
      Comparator.comparing(profile -> requireNonNullElse(profile.version(), Version.of("0")));

  /** A PyTorch wheel. With no torch version it is the newest on its index. */
  record Pin(Version cuda, @Nullable Version torch) {}

  /**
   * A container image.
   *
   * @param release the CUDA release in its tag, such as 12.8.0
   * @param official whether it is nvidia/cuda, whose rules for starting we know
   */
  record Image(@Nullable Version release, boolean official) {}

  String name() {
    return definition.name();
  }

  boolean isCpu() {
    return CPU.equals(vendor);
  }
}
