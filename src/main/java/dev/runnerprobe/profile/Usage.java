package dev.runnerprobe.profile;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.hardware.CudaModule;
import dev.runnerprobe.hardware.GpuModels;
import dev.runnerprobe.hardware.Platform;
import dev.runnerprobe.hardware.Releases;
import dev.runnerprobe.hardware.RocmRelease;
import dev.runnerprobe.hardware.RocmWheel;
import dev.runnerprobe.hardware.Toolkit;
import dev.runnerprobe.hardware.Wheel;
import dev.runnerprobe.profile.Profile.Pin;
import dev.runnerprobe.text.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What to type or set to use a build on a machine, as lines for a POSIX shell. */
public final class Usage {
  private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w@%+=:,./-]+");
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  /** Older wheels of the default CUDA have no tag on PyTorch's indexes. */
  private static final Version FIRST_TAGGED = Version.of("1.9");

  private static final Version FIRST_XPU = Version.of("2.6");

  private Usage() {}

  /** Empty where we know of nothing. */
  public static List<String> lines(Profile profile, Machine machine) {
    ProfileDefinition definition = profile.definition();
    if (!definition.use().isEmpty()) {
      return definition.use();
    }
    String file = definition.file();
    return (file != null ? install(file).stream() : byName(profile, machine).stream())
        .filter(line -> !CONTROL.matcher(line).find())
        .toList();
  }

  private static List<String> byName(Profile profile, Machine machine) {
    List<String> lines = new ArrayList<>();
    String image = Specs.image(profile.definition());
    if (image != null && ImageName.parse(image).isPresent()) {
      lines.add("docker pull " + quote(image.replaceFirst("^docker://", "")));
    }
    lines.addAll(install(profile, machine));
    if (isToolkit(profile)
        && machine.vendor() != null
        && machine.vendor().equals(profile.vendor())) {
      lines.addAll(targets(profile, machine));
    }
    return lines;
  }

  private static Optional<String> install(String file) {
    String path = quote(file.startsWith("-") ? "./" + file : file);
    if (file.endsWith(".whl")) {
      return Optional.of("pip install " + path);
    }
    return file.endsWith(".conda") || file.endsWith(".tar.bz2")
        ? Optional.of("conda install " + path)
        : Optional.empty();
  }

  /** Only the requirements that bear on the GPU. Torch has a line of its own, for its index. */
  private static List<String> install(Profile profile, Machine machine) {
    Pin pin = profile.pin();
    List<String> requirements = Specs.requirements(profile.definition());
    if (requirements.isEmpty() && (pin == null || profile.hasImage())) {
      return List.of();
    }
    Platform platform = Platform.of(machine);
    if (pin != null
        && Vendor.NVIDIA.equals(profile.vendor())
        && CudaCode.of(profile, platform).origin() == CudaCode.Origin.NO_WHEEL) {
      return List.of();
    }
    Pins pins = Pins.of(requirements);
    List<PackageSpec> torch = pins.specs().stream().filter(Pins::isTorch).toList();
    List<PackageSpec> others =
        pins.specs().stream()
            .filter(spec -> !Pins.isTorch(spec))
            .filter(spec -> PackagePins.isForCuda(spec) || PackagePins.isRapids(spec))
            .toList();
    List<PackageSpec> all = Stream.concat(torch.stream(), others.stream()).toList();
    if (all.stream().anyMatch(PackageSpec::conda)) {
      return condaLine(all).stream().toList();
    }
    List<String> lines = new ArrayList<>();
    torchLine(profile, pins, torch, platform).ifPresent(lines::add);
    // A tag needs an index, and we know only PyTorch's.
    String untagged =
        words(others.stream().filter(spec -> spec.tag().isEmpty() && PackagePins.isForCuda(spec)));
    if (!untagged.isEmpty()) {
      lines.add("pip install " + untagged);
    }
    return lines;
  }

  /** The channels are those of PyTorch's and RAPIDS' own install commands. */
  private static Optional<String> condaLine(List<PackageSpec> specs) {
    // These are pip's: conda calls torch pytorch, and has no CUDA in a package's name.
    if (specs.stream()
        .anyMatch(
            spec -> spec.name().matches("torch|.*-cu(da)?1\\d.*") || !spec.extras().isEmpty())) {
      return Optional.empty();
    }
    String channels = "";
    if (specs.stream().anyMatch(spec -> spec.name().equals("pytorch-cuda"))) {
      channels = "-c pytorch -c nvidia ";
    } else if (specs.stream().anyMatch(PackagePins::isRapids)) {
      channels = "-c rapidsai -c conda-forge ";
    }
    return Optional.of("conda install " + channels + words(specs.stream()));
  }

  private static Optional<String> torchLine(
      Profile profile, Pins pins, List<PackageSpec> torch, Platform platform) {
    Pin pin = profile.pin();
    String own = Pins.backend(pins.index()).isEmpty() ? null : pins.index();
    if (torch.isEmpty() && own == null && (pin == null || !pin.isTorch() || profile.hasImage())) {
      return Optional.empty();
    }
    String command = "pip install " + (torch.isEmpty() ? Pin.TORCH : words(torch.stream()));
    if (own != null && own.contains("/nightly/")) {
      return Optional.of(command + " --pre" + indexOption(own));
    }
    if ((pin != null && pin.source() == Pin.Source.PYPI)
        || (!torch.isEmpty() && torch.stream().allMatch(PackageSpec::hasAddress))) {
      return Optional.of(command);
    }
    String backend = backend(profile, pins, torch, platform);
    return backend == null
        ? Optional.empty()
        : Optional.of(command + indexOption(own != null ? own : Pins.TORCH_INDEXES + backend));
  }

  /** PyTorch's index that has this wheel for the platform, by our tables. */
  private static @Nullable String backend(
      Profile profile, Pins pins, List<PackageSpec> torch, Platform platform) {
    Pin pin = profile.pin();
    if (torch.stream().anyMatch(spec -> !spec.suffix().matches("[.*]*"))) {
      return null;
    }
    if (pin == null) {
      String tag =
          torch.isEmpty() || torch.get(0).tag().isEmpty()
              ? Pins.backend(pins.index())
              : torch.get(0).tag();
      Version oldest = tag.equals("xpu") ? FIRST_XPU : FIRST_TAGGED;
      boolean exists =
          (tag.equals("xpu") || tag.equals(Profile.CPU))
              && (platform == Platform.X86_64 || platform == Platform.WINDOWS)
              && Wheel.ALL.stream()
                  .flatMap(wheel -> wheel.torch().stream())
                  .filter(release -> release.atLeast(oldest))
                  .anyMatch(release -> Releases.series(release).overlaps(pins.torchReleases()));
      return exists ? tag : null;
    }
    if (!pin.isTorch() || (pin.torch() != null && FIRST_TAGGED.isAbove(pin.torch()))) {
      return null;
    }
    if (Vendor.AMD.equals(profile.vendor())) {
      return platform == Platform.X86_64 && RocmWheel.of(pin.sdk(), pin.torch()).isPresent()
          ? "rocm" + pin.sdk()
          : null;
    }
    return Wheel.of(pin.sdk(), pin.torch(), platform)
        .filter(wheel -> wheel.isPublished(platform))
        .map(wheel -> Wheel.index(wheel.cuda()))
        .orElse(null);
  }

  /** A login in the address stays out of reports. */
  private static String indexOption(String address) {
    return " --index-url " + quote(address.replaceFirst("//[^/]*@", "//").split("\\?", 2)[0]);
  }

  /** Whether the user compiles with it, for targets that are still to be chosen. */
  private static boolean isToolkit(Profile profile) {
    Profile.Image image = profile.image();
    return profile.pin() == null
        && profile.definition().archs().isEmpty()
        && (image == null || (image.official() && image.reference().contains("dev")));
  }

  /** Empty unless the toolkit covers every GPU. */
  private static List<String> targets(Profile profile, Machine machine) {
    Version version = profile.version();
    List<Gpu> gpus = GpuModels.computeModels(machine);
    if (version == null || gpus.isEmpty()) {
      return List.of();
    }
    if (machine.isNvidia()) {
      return Toolkit.of(version).map(toolkit -> cudaTargets(toolkit, gpus)).orElse(List.of());
    }
    return RocmRelease.of(version)
        .filter(release -> machine.isAmd())
        .map(release -> rocmTargets(release, gpus))
        .orElse(List.of());
  }

  private static List<String> cudaTargets(Toolkit toolkit, List<Gpu> gpus) {
    CudaModule all = new CudaModule(toolkit.targets(), toolkit.cuda());
    SortedSet<Version> targets = new TreeSet<>();
    for (Gpu gpu : gpus) {
      Version capability = GpuModels.capability(gpu);
      if (capability == null
          || !(all.load(capability, null) instanceof CudaModule.Load.Loaded loaded)) {
        return List.of();
      }
      targets.add(loaded.target().capability());
    }
    String list = quote(targets.stream().map(Version::toString).collect(joining(";")));
    return List.of(
        "export TORCH_CUDA_ARCH_LIST=" + list,
        "export CUDAARCHS=" + list.replace(".", "") + " # sets CMAKE_CUDA_ARCHITECTURES");
  }

  private static List<String> rocmTargets(RocmRelease release, List<Gpu> gpus) {
    SortedSet<String> targets = new TreeSet<>();
    for (Gpu gpu : gpus) {
      String gfx = GpuModels.gfx(gpu);
      if (gfx == null || !release.words().contains(gfx)) {
        return List.of();
      }
      targets.add(gfx);
    }
    return List.of("export PYTORCH_ROCM_ARCH=" + quote(String.join(";", targets)));
  }

  private static String words(Stream<PackageSpec> specs) {
    return specs
        .map(
            spec ->
                spec.text()
                    .replaceFirst("//[^/]*@", "//")
                    .replaceFirst("(://[^?\\s]*)\\?[^#\\s]*", "$1"))
        .map(Usage::quote)
        .collect(joining(" "));
  }

  private static String quote(String word) {
    return NEEDS_NO_QUOTES.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
