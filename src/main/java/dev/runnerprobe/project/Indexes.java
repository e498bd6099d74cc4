package dev.runnerprobe.project;

import dev.runnerprobe.hardware.Platform;
import dev.runnerprobe.hardware.RocmWheel;
import dev.runnerprobe.hardware.Wheel;
import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.profile.ProfileResolver;
import dev.runnerprobe.profile.Profiles;
import dev.runnerprobe.text.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The package indexes of one install, and which of them serves a requirement. */
final class Indexes {
  /** PyTorch's indexes and their mirrors end in the tag that their wheels have. */
  private static final Pattern TAGGED =
      Pattern.compile(
          ".*/(cu\\d{2,4}|rocm\\d[\\d.]*|xpu|cpu)(?:/(?:simple/?|torch\\w*(?:\\.html|/)?)?)?");

  private boolean firstWins;
  private final List<String> others = new ArrayList<>();
  private @Nullable String main;

  /**
   * @param firstWins whether a package comes from the first index that has it, as in uv; pip takes
   *     the highest version on any
   */
  Indexes(boolean firstWins) {
    this.firstWins = firstWins;
  }

  /** The tag of its PyTorch wheels, such as {@code cu128}; null for another kind of index. */
  static @Nullable String tag(@Nullable String index) {
    Matcher tagged = TAGGED.matcher(index == null ? "" : index);
    return tagged.matches() ? tagged.group(1) : null;
  }

  /** Without its login; null for PyPI, its mirrors and any other that says nothing of a backend. */
  static @Nullable String backendIndex(@Nullable String address) {
    if (address == null) {
      return null;
    }
    String index = address.replaceFirst("//[^/]*@", "//").replaceFirst("/*(?:\\?.*)?$", "");
    // A variable that is empty leaves PyTorch's address without its tag.
    if (!ShellWords.isKnown(index)
        || index.matches(".*/(?:cu|rocm)|.*pytorch\\.org/whl(?:/nightly|/test)?")) {
      return ShellWords.UNKNOWN;
    }
    if (tag(index) != null) {
      return index.replaceFirst("/torch\\w*(?:\\.html)?$", "");
    }
    return Profiles.vendor(ProfileDefinition.named(index)) != null
            && !index.matches("https://pypi\\.(?:ngc\\.)?nvidia\\.com.*")
        ? index
        : null;
  }

  void takeHighestVersion() {
    firstWins = false;
  }

  void setMain(String address) {
    main = backendIndex(address);
  }

  void add(String address) {
    String index = backendIndex(address);
    if (index != null) {
      others.add(index);
    }
  }

  /** The requirement with the index that it will come from, unless it has one. */
  Requirement serve(Requirement wanted) {
    if (wanted.index() != null || wanted.isTagged()) {
      return wanted;
    }
    for (String other : wanted.isPyTorch() ? others : List.<String>of()) {
      if (!ShellWords.isKnown(other) || (tag(other) != null && outranksPypi(other, wanted))) {
        return wanted.from(other);
      }
    }
    return wanted.from(main);
  }

  /** For pip, 2.1.0+cu118 is above 2.1.0, so an extra index wins only where it has the release. */
  private boolean outranksPypi(String index, Requirement wanted) {
    Version sdk = ProfileResolver.resolve(ProfileDefinition.named(index)).version();
    Version release = wanted.release();
    if (firstWins || sdk == null || wanted.versions().contains(".dev")) {
      return true;
    }
    if (release == null || !wanted.name().equals(Requirement.TORCH)) {
      return false;
    }
    return index.contains("/rocm")
        ? RocmWheel.of(sdk, release.majorMinor()).isPresent()
        : Wheel.of(sdk, release.majorMinor(), Platform.X86_64).isPresent();
  }
}
