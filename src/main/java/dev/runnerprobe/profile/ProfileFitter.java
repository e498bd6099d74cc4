package dev.runnerprobe.profile;

import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Symptom.Kind;
import dev.runnerprobe.hardware.CudaDriver;
import dev.runnerprobe.hardware.MachineState;
import dev.runnerprobe.hardware.PackageRelease;
import dev.runnerprobe.hardware.Platform;
import dev.runnerprobe.hardware.Wheel;
import dev.runnerprobe.text.Version;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges one profile on one machine: the vendor first, then its stack, glibc and memory. */
public final class ProfileFitter {
  private ProfileFitter() {}

  /** {@code today} decides which drivers a reason may advise. */
  public static FitResult judge(Machine machine, Profile profile, YearMonth today) {
    return judge(machine, profile, () -> stack(machine, profile, today));
  }

  static FitResult judge(Machine machine, Profile profile, Supplier<List<FitResult>> stack) {
    FitResult vendor = profile.isCpu() ? cpu(machine) : vendor(machine, profile);
    if (vendor.fit() == Fit.INCOMPATIBLE) {
      return vendor;
    }
    if (machine.shows(Kind.DRIVER_LACKS_GPU) && vendor.fit().runs() && !profile.isCpu()) {
      return FitResult.incompatible(
          "driver " + machine.driver() + " does not support this machine");
    }
    List<FitResult> parts = new ArrayList<>();
    if (profile.isCpu() || vendor.fit() != Fit.NATIVE) {
      parts.add(vendor);
    } else {
      parts.addAll(stack.get());
      parts.addAll(HardwareFit.judge(machine, profile.definition()));
    }

    parts.add(glibc(machine, profile.definition()));
    FitResult verdict = FitResult.all(parts);
    String otherwise = profile.definition().otherwise();
    if (verdict.fit() == Fit.INCOMPATIBLE && otherwise != null) {
      verdict = verdict.note("otherwise " + otherwise);
    }
    if (verdict.fit().runs() && !machine.gpusComplete() && !profile.isCpu()) {
      verdict =
          verdict.note(
              machine.pod() == null
                  ? "the GPU list may be incomplete, so only those shown were checked"
                  : "only the pod's GPU was checked");
    }
    return verdict.note(profile.note());
  }

  private static FitResult cpu(Machine machine) {
    if (MachineState.hasNoAccelerator(machine)) {
      return FitResult.of(Fit.NATIVE, "the probe saw no accelerator");
    }
    return machine.gpusSeen().isEmpty()
        ? FitResult.unknown(
            "there may be an accelerator; only a probe that sees none recommends it")
        : FitResult.of(
            Fit.NATIVE, "it runs, but leaves the accelerator idle, so it is not recommended");
  }

  private static FitResult vendor(Machine machine, Profile profile) {
    Evidence evidence = profile.definition().evidence();
    FitResult own = evidence == null ? null : evidence.vendorVerdict(machine);
    if (own != null) {
      return own;
    }
    if (profile.vendor() == null && !profile.asksOnlyForHardware()) {
      return FitResult.unknownBuild(Specs.wayToFindOut(profile.definition()).orElse(""))
          .note(
              Specs.isWellFormed(profile.name())
                  ? ""
                  : "the profile names no vendor that we know; give it a vendor: key in the settings");
    }
    if (MachineState.hasNoAccelerator(machine)) {
      return FitResult.incompatible(
          "it needs "
              + Objects.toString(profile.vendor(), "GPU")
              + " hardware, and the probe saw no accelerator");
    }
    if (machine.vendor() == null) {
      return FitResult.unknown(
          "no accelerator is identified; its vendor's tool, such as nvidia-smi, shows it");
    }
    return profile.vendor() == null || profile.vendor().equals(machine.vendor())
        ? FitResult.MET
        : FitResult.incompatible(
            "it is for " + profile.vendor() + ", and this machine is " + machine.vendor());
  }

  /** The verdicts on the driver and the GPU models. The first is the one that gives the fit. */
  static List<FitResult> stack(Machine machine, Profile profile, YearMonth today) {
    Evidence evidence = profile.definition().evidence();
    List<FitResult> parts =
        new ArrayList<>(
            evidence == null
                ? byDefinition(machine, profile, today)
                : evidence.judge(machine, profile, today));
    boolean undescribed =
        machine.shows(Kind.UNRECOGNISED_ACCELERATOR) && machine.gpusSeen().isEmpty();
    if (MachineState.isBroken(machine) || undescribed) {
      parts.removeIf(part -> part.fit() != Fit.INCOMPATIBLE);
      parts.add(FitResult.unknown("the driver does not answer; fix that, then probe again"));
    }
    return parts;
  }

  /** The verdicts by the profile's version, pin, image and targets. */
  static List<FitResult> byDefinition(Machine machine, Profile profile, YearMonth today) {
    if (profile.asksOnlyForHardware()) {
      return List.of(HardwareFit.targets(machine, profile));
    }
    if (machine.isNvidia()) {
      return packages(machine, profile, today);
    }
    return List.of(
        machine.isAmd() ? RocmFit.judge(machine, profile) : SdkFit.judge(machine, profile));
  }

  /** The profile's own build, then any other package of it that does not run. */
  private static List<FitResult> packages(Machine machine, Profile profile, YearMonth today) {
    List<FitResult> parts = new ArrayList<>(anyRelease(machine, profile, today));
    Pins pins = Pins.of(Specs.requirements(profile.definition()));
    Profile.Pin own = profile.pin();
    List<Profile.Pin> implied = PackagePins.implied(pins);
    boolean fromPypi =
        own != null && own.isTorch() && (profile.image() == null || profile.image().official());
    String ownReason = FitResult.all(parts).reason();
    for (Profile.Pin other :
        own != null && implied.contains(own) ? implied : PackagePins.withOwnCuda(pins, fromPypi)) {
      FitResult verdict =
          other.equals(own)
              ? FitResult.MET
              : FitResult.all(anyRelease(machine, profile.with(other), today));
      if (!verdict.fit().runs() && !ownReason.contains(verdict.reason())) {
        parts.add(verdict.after("for " + other.title() + ", "));
      }
    }
    return parts;
  }

  /** A requirement is not ruled out while it allows an older release, which may be installed. */
  private static List<FitResult> anyRelease(Machine machine, Profile profile, YearMonth today) {
    List<FitResult> parts = nvidia(machine, profile, today);
    FitResult newest = FitResult.all(parts);
    Profile.Pin pin = profile.pin();
    if (pin == null || newest.fit() != Fit.INCOMPATIBLE) {
      return parts;
    }
    Predicate<Profile.Pin> runs =
        other -> FitResult.all(nvidia(machine, profile.with(other), today)).fit().runs();
    Optional<FitResult> withIndex =
        fromIndexes(pin)
            .filter(runs)
            .findFirst()
            .map(other -> Wheel.title(other.sdk(), other.torch()))
            .filter(title -> !newest.reason().contains(title))
            .map(title -> newest.note(title + " from PyTorch's index runs here"));
    return pin.older().stream()
        .filter(runs)
        .findFirst()
        .map(
            older ->
                List.of(
                    FitResult.unknownBuild(newest.reason())
                        .note(
                            "it also allows " + older.title() + ", which runs here, so pin that")))
        .orElse(withIndex.map(List::of).orElse(parts));
  }

  /** For PyPI's torch, the same release for each CUDA, newest first. */
  private static Stream<Profile.Pin> fromIndexes(Profile.Pin pin) {
    Version torch = pin.torch();
    return Wheel.ALL.stream()
        .filter(wheel -> pin.source() == Profile.Pin.Source.PYPI && wheel.torch().contains(torch))
        .sorted(Comparator.comparing(Wheel::cuda).reversed())
        .map(wheel -> new Profile.Pin(Profile.Pin.TORCH, wheel.cuda(), torch, null));
  }

  /** What a package asks of the machine beyond its CUDA. */
  private static FitResult floors(Machine machine, Profile.@Nullable Pin pin) {
    PackageRelease row = pin == null ? null : pin.row();
    if (pin == null || row == null) {
      return FitResult.MET;
    }
    CudaDriver driver = new CudaDriver(machine);
    Version glibc = machine.host().glibc();
    if (row.driver() != null
        && driver.workingCompat() == null
        && !driver.isJetson()
        && driver.isBelow(row.driver())) {
      return FitResult.incompatible(pin.title() + " needs driver " + row.driver() + " or later");
    }
    return row.glibc() != null && glibc != null && row.glibc().isAbove(glibc)
        ? FitResult.incompatible(
            pin.title() + " needs glibc " + row.glibc() + ", and the machine has " + glibc)
        : FitResult.MET;
  }

  private static List<FitResult> nvidia(Machine machine, Profile profile, YearMonth today) {
    Profile.Image image = profile.image();
    if (image != null
        && KnownImages.isForJetson(image.reference())
        && Platform.of(machine) != Platform.AARCH64
        && !Platform.isAssumed(machine)) {
      return List.of(FitResult.incompatible("the image is for Jetson, which is aarch64"));
    }
    Version cuda = profile.version();
    FitResult driver =
        cuda != null
            ? DriverFit.judge(machine, profile, cuda, today)
            : Specs.lacksVersion(profile.definition(), "CUDA", "a cuda:");
    if (cuda == null && profile.definition().archs().isEmpty()) {
      return List.of(driver);
    }
    Version highestPtx =
        driver.fit() == Fit.MINOR_COMPAT ? new CudaDriver(machine).highestPtx() : null;
    FitResult coverage = Coverage.judge(machine, profile, highestPtx);
    if (coverage.fit() == Fit.INCOMPATIBLE
        && cuda != null
        && highestPtx != null
        && Coverage.judge(machine, profile, null).fit() != Fit.INCOMPATIBLE) {
      return List.of(coverage.note(DriverFit.forPtx(machine, profile, cuda, today)));
    }
    // No driver helps a GPU that is not covered, and a newer one may drop it.
    if (coverage.fit() == Fit.INCOMPATIBLE) {
      return List.of(coverage);
    }
    return driver.fit() == Fit.INCOMPATIBLE
        ? List.of(driver, coverage)
        : List.of(driver, coverage, floors(machine, profile.pin()));
  }

  private static FitResult glibc(Machine machine, ProfileDefinition profile) {
    Version wanted = profile.glibc();
    Version found = machine.host().glibc();
    if (wanted == null || (found != null && found.atLeast(wanted))) {
      return FitResult.MET;
    }
    return found == null
        ? FitResult.unknown(
            "it needs glibc " + wanted + ", and the machine's is not shown; ldd --version gives it")
        : FitResult.incompatible("it needs glibc " + wanted + ", and the machine has " + found)
            .note("run the job in a newer container or system");
  }
}
