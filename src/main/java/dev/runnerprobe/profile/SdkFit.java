package dev.runnerprobe.profile;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.text.Version;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Holds the SDK version that another vendor's profile wants against the installed one. */
final class SdkFit {
  private static final Pattern INSTALLED =
      Pattern.compile("(?i)v?(\\d{1,9}(?:\\.\\d{1,9}){1,5})(.*)");
  private static final Pattern PRERELEASE = Pattern.compile("(?i)[._-]?(rc|alpha|beta|t\\d).*");

  private SdkFit() {}

  static FitResult judge(Machine machine, Profile profile) {
    Version wanted = profile.version();
    if (wanted == null) {
      return FitResult.of(
          Fit.NATIVE,
          "the vendor matches; the profile names no version, so no version was checked");
    }
    String installed = machine.software().sdk();
    Matcher parts = INSTALLED.matcher(requireNonNullElse(installed, ""));
    if (!parts.matches()) {
      return FitResult.unknown(
          "it wants SDK "
              + wanted
              + ", and the installed version is not shown; a probe reads it from the SDK's folder");
    }
    Version found = Version.of(parts.group(1));
    // Numbers beyond those that the profile names are a build's.
    String[] numbers = parts.group(1).split("\\.");
    Version head =
        Version.of(
            String.join(
                ".",
                Arrays.copyOf(numbers, Math.min(numbers.length, Math.max(3, wanted.length())))));
    if (head.equals(wanted) && !PRERELEASE.matcher(parts.group(2)).matches()) {
      return FitResult.of(Fit.NATIVE, "SDK " + installed + " is installed");
    }
    String differ = "it wants SDK " + wanted + ", and " + installed + " is installed";
    return found.majorMinor().equals(wanted.majorMinor())
        ? FitResult.of(Fit.MINOR_COMPAT, differ)
        : FitResult.incompatible(differ).note("install SDK " + wanted);
  }
}
