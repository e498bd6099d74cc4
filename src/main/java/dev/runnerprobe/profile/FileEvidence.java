package dev.runnerprobe.profile;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.binary.BinaryFile;
import dev.runnerprobe.binary.BuildContents;
import dev.runnerprobe.binary.PackageMetadata;
import dev.runnerprobe.facts.Host;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.hardware.MachineState;
import dev.runnerprobe.hardware.Platform;
import dev.runnerprobe.hardware.Toolkit;
import dev.runnerprobe.text.Names;
import dev.runnerprobe.text.Version;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a build by what its files hold and need. */
public final class FileEvidence implements Evidence {
  private final BuildContents contents;

  /** By CPU architecture, the one with the most files first. Empty where no file has host code. */
  private final Map<String, FileSelection> byCpu = new LinkedHashMap<>();

  private final FileSelection files;

  /** What the profile's keys or the package's metadata say, where no GPU code was found. */
  private final @Nullable Profile declared;

  public FileEvidence(BuildContents contents, ProfileDefinition definition) {
    this.contents = contents;
    List<BinaryFile> all = contents.files();
    List<BinaryFile> related = all.stream().filter(file -> file.vendor() != null).toList();
    List<String> cpus =
        (related.isEmpty() ? all : related)
            .stream().flatMap(file -> Stream.ofNullable(file.cpu())).toList();
    cpus.stream()
        .distinct()
        .sorted(Comparator.comparing(cpu -> -Collections.frequency(cpus, cpu)))
        .forEach(
            cpu ->
                byCpu.put(
                    cpu,
                    FileSelection.of(
                        all.stream()
                            .filter(file -> file.cpu() == null || cpu.equals(file.cpu()))
                            .toList())));
    files = byCpu.values().stream().findFirst().orElseGet(() -> FileSelection.of(all));
    declared = files.judged().isEmpty() ? declared(definition, contents.metadata(), files) : null;
  }

  public Optional<CudaMajors> mixedMajors() {
    return CudaMajors.of(contents, files);
  }

  /** For each GPU on which only some modules run, a sentence with the counts. */
  public List<String> gaps(Machine machine, Profile profile, YearMonth today) {
    FileSelection here = filesFor(machine);
    return hasCodeFor(here, machine) ? FileFit.of(here, machine, profile, today).gaps() : List.of();
  }

  @Override
  public Basis basis() {
    return Basis.FILE;
  }

  @Override
  public Profile resolve(Profile byName) {
    ProfileDefinition definition = byName.definition();
    if (declared != null) {
      return new Profile(definition, declared.vendor(), declared.version(), null, null, "");
    }
    Vendor vendor = files.vendors().stream().findFirst().orElse(null);
    return new Profile(
        definition, vendor, Vendor.NVIDIA.equals(vendor) ? files.cuda() : null, null, null, "");
  }

  private static @Nullable Profile declared(
      ProfileDefinition definition, PackageMetadata metadata, FileSelection files) {
    List<String> archs = definition.archs().isEmpty() ? metadata.archs() : definition.archs();
    if (archs.isEmpty()) {
      return null;
    }
    Version cuda =
        Stream.of(files.cuda(), definition.cuda(), metadata.cuda())
            .filter(Objects::nonNull)
            .map(Version::majorMinor)
            .max(Comparator.naturalOrder())
            .orElse(null);
    return ProfileResolver.resolve(
        archs.get(0).startsWith("gfx")
            ? ProfileDefinition.ofCode(Vendor.AMD, null, archs)
            : ProfileDefinition.ofCode(Vendor.NVIDIA, cuda, archs));
  }

  @Override
  public BuildSummary summary(Profile profile) {
    return FileSummary.of(contents, files, List.copyOf(byCpu.keySet()));
  }

  @Override
  public @Nullable FitResult vendorVerdict(Machine machine) {
    List<String> tags = contents.metadata().platforms();
    if (!tags.isEmpty() && tags.stream().allMatch(tag -> refuses(machine.host(), tag))) {
      return FitResult.incompatible(
          "it is a wheel for " + Names.first(3, tags) + ", which this machine does not install");
    }
    if (declared == null && files.vendors().isEmpty()) {
      return FitResult.unknownBuild(whyNoCode(contents));
    }
    if (mayBeCpuBuild()) {
      return FitResult.unknownBuild(
          "none of its own libraries uses "
              + Names.first(2, files.deciding().map(BinaryFile::name).toList())
              + "; it may be a CPU build, or compile its kernels when it runs");
    }
    return machine.vendor() != null
            && files.vendors().contains(machine.vendor())
            && !MachineState.hasNoAccelerator(machine)
        ? FitResult.MET
        : null;
  }

  /** A program with no GPU code does not tell: NCCL's package brings one. */
  private boolean mayBeCpuBuild() {
    List<BinaryFile> own =
        contents.files().stream()
            .filter(file -> !file.isVendorLibrary())
            .filter(file -> file.name().contains(".so") || file.code().modules() > 0)
            .toList();
    return contents.isFolder()
        && declared == null
        && !own.isEmpty()
        && own.stream().allMatch(file -> file.vendor() == null);
  }

  private static boolean refuses(Host host, String wheelTag) {
    boolean linux = host.os() == Host.Os.LINUX || host.os() == Host.Os.WSL;
    return switch (wheelTag.replaceFirst("[\\d_].*", "")) {
      case "win" -> linux;
      case "macosx" -> linux || host.os() == Host.Os.WINDOWS;
      case "musllinux" -> host.glibc() != null;
      default -> false;
    };
  }

  private static boolean hasLtoCode(BuildContents contents) {
    return contents.files().stream().anyMatch(file -> file.code().linkTimeModules() > 0);
  }

  /** For a build in which no module was found. */
  static String whyNoCode(BuildContents contents) {
    if (contents.hasWindowsCode() && contents.files().isEmpty()) {
      return "it has Windows libraries, whose GPU code we do not read; put its GPU targets under archs:";
    }
    if (contents.files().stream().anyMatch(file -> file.role() == BinaryFile.Role.KPACK_HOST)) {
      return "its GPU code is in .kpack files of other packages; give the folder in which they are all installed";
    }
    if (hasLtoCode(contents)) {
      return "it has only LTO code, whose targets the final link chooses; give the linked file";
    }
    if (!contents.unopened().isEmpty()) {
      return "we found no GPU code, but did not read "
          + Names.first(2, contents.unopened())
          + "; give a package by itself, or unpacked";
    }
    return "it holds no GPU code that we can read; it may compile its kernels when it runs";
  }

  @Override
  public List<FitResult> judge(Machine machine, Profile profile, YearMonth today) {
    FitResult platform = platform(machine);
    if (platform.fit() == Fit.INCOMPATIBLE) {
      return List.of(platform);
    }
    FileSelection here = filesFor(machine);
    List<FitResult> parts = new ArrayList<>();

    if (hasCodeFor(here, machine)) {
      parts.add(FileFit.of(here, machine, profile, today).verdict());
    } else if (declared != null) {
      parts.addAll(ProfileFitter.byDefinition(machine, declared, today));
    } else {
      parts.add(byNeeds(here, machine, today));
    }
    parts.add(platform);
    // In an image, the job has the image's glibc.
    if (profile.definition().image() == null) {
      parts.add(glibc(here, machine));
    }
    CudaMajors.of(contents, here).ifPresent(mixed -> parts.add(mixed.judge(machine)));
    return parts;
  }

  private static boolean hasCodeFor(FileSelection files, Machine machine) {
    return !files.judged().isEmpty()
        && files
            .deciding()
            .anyMatch(file -> file.vendor() != null && file.vendor().equals(machine.vendor()));
  }

  private FileSelection filesFor(Machine machine) {
    return byCpu.getOrDefault(cpu(machine), files);
  }

  private static String cpu(Machine machine) {
    return switch (Platform.of(machine)) {
      case X86_64, WINDOWS -> "x86_64";
      case AARCH64 -> "aarch64";
      case OTHER -> requireNonNullElse(machine.host().arch(), "");
    };
  }

  private FitResult platform(Machine machine) {
    if (byCpu.isEmpty()) {
      return FitResult.MET;
    }
    if (machine.host().os() == Host.Os.WINDOWS) {
      return FitResult.incompatible("it is built for Linux, and the machine runs Windows");
    }
    String builtFor = "it is built for " + String.join(" and ", byCpu.keySet());
    if (byCpu.containsKey(cpu(machine))) {
      return FitResult.MET.note(Platform.isAssumed(machine) ? FitResult.X86_ASSUMED : "");
    }
    return Platform.isAssumed(machine)
        ? FitResult.unknown(builtFor + ", and no CPU architecture is shown; uname -m gives it")
        : FitResult.incompatible(builtFor + ", and the machine is " + cpu(machine));
  }

  /** With no code of its own, it runs where some release of the libraries that it needs does. */
  private FitResult byNeeds(FileSelection here, Machine machine, YearMonth today) {
    Version cuda = here.cuda();

    if (cuda == null || !machine.isNvidia() || hasLtoCode(contents)) {
      return FitResult.unknownBuild(whyNoCode(contents));
    }
    Profile anyRelease =
        FileCoverage.asListed(
            cuda.majorMinor(),
            Toolkit.ALL.stream()
                .filter(toolkit -> toolkit.cuda().major() == cuda.major())
                .flatMap(toolkit -> toolkit.targets().stream())
                .toList());
    List<String> needs =
        here.deciding().flatMap(file -> file.gpuNeeds().stream()).distinct().toList();
    String lead = "it holds no GPU code, and needs " + Names.first(3, needs);
    FitResult gpus = Coverage.judge(machine, anyRelease, null);
    FitResult verdict =
        gpus.fit() == Fit.INCOMPATIBLE
            ? FitResult.incompatible(
                "CUDA " + cuda.major() + " does not support this machine's GPUs")
            : FitResult.all(
                List.of(DriverFit.judge(machine, anyRelease, cuda.majorMinor(), today), gpus));
    return verdict.after(lead + "; ");
  }

  /** Pastes seldom show glibc, so its absence is only noted. */
  private FitResult glibc(FileSelection here, Machine machine) {
    BinaryFile newest = here.newestGlibc();
    Version linked = newest == null ? null : newest.glibc();
    Version declared = contents.metadata().glibc();
    Version found = machine.host().glibc();
    boolean byTag = declared != null && (linked == null || declared.isAbove(linked));
    Version wanted = byTag ? declared : linked;
    if (wanted == null || (found != null && found.atLeast(wanted))) {
      return FitResult.MET;
    }
    String needs =
        (byTag || newest == null || contents.files().size() == 1 ? "it" : newest.name())
            + " needs glibc "
            + wanted;
    return found == null
        ? FitResult.MET.note(needs + ", and the machine's is not shown")
        : FitResult.incompatible(needs + ", and the machine has " + found)
            .note("build it on an older system, or run the job in a newer container");
  }
}
