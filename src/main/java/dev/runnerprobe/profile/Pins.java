package dev.runnerprobe.profile;

import dev.runnerprobe.profile.Profile.Pin;
import dev.runnerprobe.text.Version;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds, among a profile's pip requirements, the wheel that decides which GPUs it covers. */
final class Pins {
  /** The groups are the package, its release, the rest of its version, and the tag after a plus. */
  private static final Pattern REQUIREMENT =
      Pattern.compile(
          "([\\w.-]+)\\s*(?:\\[[^\\]]*\\]\\s*)?={2,3}\\s*"
              + "(\\d{1,9}(?:\\.\\d{1,9})?)([^+\\s]*)(?:\\+(\\S*))?.*");

  private static final Pattern CUDA_TAG =
      Pattern.compile(
          "(?i)(?<![a-z])cu(?:da)?(\\d{1,2}\\.\\d(?!\\d)|[89]\\d(?!\\d)|\\d{3,4}(?!\\d))");
  private static final Pattern ROCM_TAG =
      Pattern.compile("(?i)(?<![a-z])rocm(\\d{1,2}\\.\\d{1,2}(?:\\.\\d{1,2})?|\\d{2,3})");
  private static final Pattern NIGHTLY = Pattern.compile("\\.dev(\\d{4})(\\d\\d)(\\d\\d)");

  /** From these releases on, the two libraries also run with a later torch. */
  private static final Version FREE_VISION = Version.of("0.29");

  private static final Version FREE_AUDIO = Version.of("2.11");

  /** torchvision 0.15 goes with torch 2.0, and 0.14 with 1.13. */
  private static final int VISION_OF_TORCH_2 = 15;

  private Pins() {}

  /**
   * The wheel among requirements such as {@code torch==2.10.0+cu128}.
   *
   * @param index the CUDA version of PyTorch's index that the profile names, which serves a
   *     requirement of torch that has no tag
   */
  static @Nullable Pin cuda(List<String> requirements, @Nullable Version index) {
    return find(requirements, CUDA_TAG, Pins::cudaVersion, index);
  }

  /** As {@link #cuda}, for tags such as {@code +rocm6.4}. */
  static @Nullable Pin rocm(List<String> requirements, @Nullable Version index) {
    return find(requirements, ROCM_TAG, SdkVersions::rocm, index);
  }

  /** 92 is 9.2, 128 is 12.8 and 1310 is 13.10. */
  static Version cudaVersion(String digits) {
    int majorLength = digits.length() == 2 ? 1 : 2;
    return Version.of(
        digits.matches(".*\\D.*")
            ? digits.replaceAll("\\D", ".")
            : digits.substring(0, majorLength) + "." + digits.substring(majorLength));
  }

  /**
   * torch takes precedence over its libraries, which take precedence over other packages; a tag
   * takes precedence over the index.
   */
  private static @Nullable Pin find(
      List<String> requirements,
      Pattern tag,
      Function<String, Version> reading,
      @Nullable Version index) {
    List<Matcher> pins =
        requirements.stream()
            .map(text -> REQUIREMENT.matcher(text.strip()))
            .filter(Matcher::matches)
            .sorted(Comparator.comparingInt(pin -> rank(name(pin))))
            .toList();
    Version untagged =
        pins.stream()
            .filter(pin -> pin.group(4) == null && name(pin).equals(Pin.TORCH))
            .map(pin -> Version.of(pin.group(2)))
            .findFirst()
            .orElse(null);
    for (Matcher pin : pins) {
      Matcher sdk = tag.matcher(pin.group(4) == null ? "" : pin.group(4));
      if (sdk.find()) {
        Version version = reading.apply(sdk.group(1));
        return rank(name(pin)) > 1
            ? new Pin(name(pin), version, null, null)
            : new Pin(Pin.TORCH, version, untagged != null ? untagged : torch(pin), nightly(pin));
      }
    }
    return index == null ? null : new Pin(Pin.TORCH, index, untagged, null);
  }

  private static String name(Matcher pin) {
    return pin.group(1).toLowerCase(Locale.ROOT);
  }

  private static int rank(String name) {
    return switch (name) {
      case Pin.TORCH -> 0;
      case "torchvision", "torchaudio" -> 1;
      default -> 2;
    };
  }

  /** The torch release that a pin of torch or of one of its libraries installs; null for any. */
  private static @Nullable Version torch(Matcher pin) {
    Version release = Version.of(pin.group(2));
    if (!name(pin).equals(Pin.TORCH)) {
      if (release.atLeast(release.major() == 0 ? FREE_VISION : FREE_AUDIO)) {
        return null;
      }
      // torchaudio 0.13 goes with torch 1.13.
      if (release.major() == 0 && name(pin).equals("torchaudio")) {
        return Version.of(1, release.minor());
      }
      if (release.major() == 0) {
        return release.minor() >= VISION_OF_TORCH_2
            ? Version.of(2, release.minor() - VISION_OF_TORCH_2)
            : Version.of(1, Math.max(0, release.minor() - 1));
      }
    }
    return release;
  }

  private static @Nullable LocalDate nightly(Matcher pin) {
    Matcher day = NIGHTLY.matcher(pin.group(3));
    if (!day.find()) {
      return null;
    }
    try {
      return LocalDate.of(
          Integer.parseInt(day.group(1)),
          Integer.parseInt(day.group(2)),
          Integer.parseInt(day.group(3)));
    } catch (DateTimeException noDate) {
      return null;
    }
  }
}
