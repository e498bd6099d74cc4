package dev.runnerprobe.profile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.facts.Host;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.hardware.CudaDriver;
import dev.runnerprobe.hardware.GpuModels;
import dev.runnerprobe.hardware.Platform;
import dev.runnerprobe.profile.Profile.Image;
import dev.runnerprobe.profile.Profile.Pin;
import dev.runnerprobe.text.Version;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An image as its registry describes it, with a config for each platform.
 *
 * @param note what every reason adds, such as that the tag may have moved; else empty
 * @param namesVendor whether the profile's definition tells its vendor
 */
public record ImageConfigs(
    String digest, List<ImageConfig> configs, String note, boolean namesVendor)
    implements Evidence {
  private static final Map<String, String> ARCHITECTURES =
      Map.of("x86_64", "amd64", "aarch64", "arm64", "loongarch64", "loong64");

  /** NGC's images ask for cuda>=9.0, whatever they hold. */
  private static final Version LEAST_TELLING = Version.of("10");

  /** {@code configs} has at least one. */
  public static ProfileDefinition attach(
      ProfileDefinition definition, String digest, List<ImageConfig> configs, String note) {
    boolean namesVendor = ProfileResolver.resolve(definition).vendor() != null;
    return definition.withEvidence(new ImageConfigs(digest, configs, note, namesVendor));
  }

  @Override
  public Basis basis() {
    return Basis.REGISTRY;
  }

  /** The one that describes the image where no machine is given: linux/amd64 if it has that. */
  public ImageConfig usual() {
    return configs.stream()
        .min(
            Comparator.comparing((ImageConfig one) -> one.vendor() == null)
                .thenComparing(one -> !one.platform().equals("linux/amd64")))
        .orElseThrow();
  }

  @Override
  public Profile resolve(Profile byName) {
    Profile read = resolve(byName, usual());
    Version named = byName.version();
    Version found = read.version();
    String differs =
        named == null || found == null || named.majorMinor().equals(found.majorMinor())
            ? byName.note()
            : "judged as %s by its config, though its name says %s".formatted(found, named);
    return new Profile(
        read.definition(),
        read.vendor(),
        found,
        read.pin(),
        read.image(),
        FitResult.MET.note(differs).note(note).reason());
  }

  /**
   * The profile's own keys and a newer pin take precedence over the config, and that over a name.
   */
  private static Profile resolve(Profile profile, ImageConfig config) {
    ProfileDefinition definition = profile.definition();
    Vendor named = profile.vendor();
    // Other vendors' copies of CUDA and ROCm set the same variables.
    boolean open =
        named == null
            || (definition.vendor() == null
                && List.of(Vendor.NVIDIA, Vendor.AMD, Vendor.CPU).contains(named));
    Vendor vendor = open && config.vendor() != null ? config.vendor() : named;
    boolean nvidia = Vendor.NVIDIA.equals(vendor);
    if (vendor == null || (!nvidia && !Vendor.AMD.equals(vendor))) {
      return profile;
    }
    boolean same = vendor.equals(named);
    Version version = same ? profile.version() : null;
    Pin pin = same ? profile.pin() : null;
    Version release = nvidia ? config.cuda() : config.rocm();
    Version key = nvidia ? definition.cuda() : definition.sdk();
    if (release != null && key == null) {
      boolean pinned = pin != null && !definition.pins().isEmpty();
      if (pin != null && !pinned && !pin.sdk().majorMinor().equals(release.majorMinor())) {
        pin = null;
      }
      boolean newerPin = pin != null && pin.sdk().majorMinor().isAbove(release.majorMinor());
      version = newerPin ? requireNonNull(pin).sdk() : nvidia ? release.majorMinor() : release;
    }
    Version least = nvidia ? config.cudaRequirement().leastCuda() : null;
    if (version == null && least != null && least.atLeast(LEAST_TELLING)) {
      version = least.majorMinor();
    }
    Image old = same ? profile.image() : null;
    Image image =
        new Image(
            reference(definition),
            release != null || old == null ? release : old.release(),
            old != null && old.official());
    return new Profile(definition, vendor, version, pin, image, profile.note());
  }

  @Override
  public @Nullable FitResult vendorVerdict(Machine machine) {
    if (configFor(machine).isEmpty()) {
      String has =
          "the image is built only for "
              + configs.stream().map(ImageConfig::platform).collect(joining(", "));
      boolean mayBeArm =
          Platform.isAssumed(machine)
              && machine.gpusSeen().stream().allMatch(GpuModels::isSoldWithArm);
      return mayBeArm
          ? FitResult.unknown(has + ", and no CPU architecture is shown; uname -m gives it")
          : FitResult.incompatible(has + ", and this machine needs linux/" + architecture(machine));
    }
    return namesVendor || usual().vendor() != null
        ? null
        : FitResult.unknownBuild(
            "its config does not show whether it is for CUDA or ROCm; give us a file from it"
                + " (--profile path/to.whl), or give it a cuda: or vendor: key in the settings");
  }

  @Override
  public List<FitResult> judge(Machine machine, Profile profile, YearMonth today) {
    ImageConfig config = configFor(machine).orElseThrow();
    ImageConfig usual = usual();
    if (usual.vendor() != null && !usual.vendor().equals(config.vendor())) {
      return List.of(
          FitResult.unknownBuild(
              "its config shows %s for %s, but not for %s; start it once to see"
                  .formatted(usual.vendor(), usual.platform(), config.platform())));
    }
    List<FitResult> parts =
        new ArrayList<>(
            new ImageConfigFit(machine, resolve(profile, config), config, today).judge());
    parts.add(newerInTag(machine, profile));
    if (Platform.isAssumed(machine)
        && machine.gpusSeen().stream().anyMatch(GpuModels::isSoldWithArm)) {
      parts.add(FitResult.MET.note(FitResult.X86_ASSUMED));
    }
    return parts;
  }

  /** CUDA_VERSION is the base's, and wheels that were added to it bring their own CUDA. */
  private static FitResult newerInTag(Machine machine, Profile profile) {
    String image = reference(profile.definition());
    Version tag = ProfileResolver.resolve(ProfileDefinition.named(image)).version();
    Version config = profile.version();
    Version driver = machine.isNvidia() ? new CudaDriver(machine).effectiveCuda() : null;
    return tag == null
            || config == null
            || driver == null
            || profile.definition().cuda() != null
            || tag.major() <= Math.max(config.major(), driver.major())
        ? FitResult.MET
        : FitResult.unknownBuild(
            "its tag says CUDA %s, which the driver does not run, but its config says %s; give us a file from it"
                .formatted(tag, config));
  }

  @Override
  public BuildSummary summary(Profile profile) {
    Profile hinted =
        usual()
            .archHint(profile.vendor())
            .filter(hint -> profile.definition().archs().isEmpty())
            .map(hint -> hint.applyTo(profile))
            .orElse(profile);
    BuildSummary plain = BuildSummary.byDefinition(hinted);
    List<String> notes = new ArrayList<>(List.of("Its digest is " + digest + "."));
    for (ImageConfig config : configs) {
      String on = "On " + config.platform() + ", ";
      if (config.cuda() != null && !config.cuda().equals(usual().cuda())) {
        notes.add(on + "it has CUDA " + config.cuda() + ".");
      }
      config
          .archHint(profile.vendor())
          .ifPresent(hint -> notes.add(on + hint + " is only a hint."));
      if (!config.disablesRequirements()) {
        config
            .requirements()
            .forEach(
                (name, value) ->
                    notes.add(on + "%s is %s.".formatted(name, RequireExpression.parse(value))));
      }
    }
    notes.add("Its config does not show its GPU code; inspect a wheel or a folder from it.");
    List<String> platforms = configs.stream().map(ImageConfig::platform).toList();
    boolean listed = !hinted.definition().archs().isEmpty() || hinted.pin() != null;
    return new BuildSummary(
        platforms,
        plain.glibc(),
        List.of(),
        null,
        listed ? plain.code() : List.of(),
        List.of(),
        notes);
  }

  /** On Windows, a Linux image runs in a Linux machine. */
  private Optional<ImageConfig> configFor(Machine machine) {
    boolean windows = machine.host().os() == Host.Os.WINDOWS;
    return configs.stream()
        .filter(one -> one.architecture().equals(architecture(machine)))
        .filter(one -> one.os().equals("linux") || (windows && one.os().equals("windows")))
        .min(Comparator.comparing(ImageConfig::os));
  }

  private static String architecture(Machine machine) {
    String arch = requireNonNullElse(machine.host().arch(), Platform.of(machine).toString());
    return ARCHITECTURES.getOrDefault(
        arch, Platform.of(machine) == Platform.WINDOWS ? "amd64" : arch);
  }

  private static String reference(ProfileDefinition definition) {
    return requireNonNullElse(Specs.image(definition), definition.name());
  }
}
