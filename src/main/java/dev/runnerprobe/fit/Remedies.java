package dev.runnerprobe.fit;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.hardware.CudaDriver;
import dev.runnerprobe.hardware.CudaTarget;
import dev.runnerprobe.hardware.DriverBranch;
import dev.runnerprobe.hardware.DriverChange;
import dev.runnerprobe.hardware.DriverRange;
import dev.runnerprobe.hardware.GpuModels;
import dev.runnerprobe.hardware.Toolkit;
import dev.runnerprobe.profile.BuildSummary;
import dev.runnerprobe.profile.FileEvidence;
import dev.runnerprobe.profile.Fit;
import dev.runnerprobe.profile.FitResult;
import dev.runnerprobe.profile.Profile;
import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.profile.ProfileFitter;
import dev.runnerprobe.report.FitPlan;
import dev.runnerprobe.text.Version;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what unblocks the builds on one machine, by judging each again after a change. */
final class Remedies {
  private static final String THEN_UNKNOWN = " Its fit is then unknown.";

  /**
   * What to do about one cell.
   *
   * @param kind one of {@link FitPlan#REMEDIES}
   */
  record Remedy(String kind, String how) {}

  /** A change to the machine, and the machine after it. */
  private record Change(Remedy remedy, Machine machine) {}

  /** A build on the machine as it is, or with the first of the drivers. */
  private record Question(ProfileDefinition definition, boolean withDriver) {}

  private final Machine machine;
  private final Verdicts verdicts;
  private final List<Change> drivers = new ArrayList<>();
  private final int planned;
  private final boolean needsDriver;
  private final boolean getsDriver;
  private final Map<Question, FitResult> judged = new HashMap<>();

  /** The branch is the one that the plan gives this machine, if any. */
  Remedies(Machine machine, @Nullable DriverBranch branch, Verdicts verdicts) {
    this.machine = machine;
    this.verdicts = verdicts;
    List<DriverBranch> branches = new ArrayList<>();
    if (DriverChange.appliesTo(machine)) {
      branches.addAll(new DriverRange(machine).advisable(verdicts.today()));
    }
    // After the plan's comes the newest, which serves most of a machine's builds at once.
    Collections.reverse(branches);
    branches.sort(Comparator.comparing(each -> !each.equals(branch)));
    planned = branches.contains(branch) ? 1 : 0;
    getsDriver = branch != null && planned > 0 && !DriverChoice.isOn(branch, machine);
    for (DriverBranch each : branches) {
      String why =
          each.hasEnded(verdicts.today())
              ? ", the last for this GPU"
              : planned > 0 && !each.equals(branch) ? " in place of the plan's" : "";
      drivers.add(
          new Change(
              new Remedy(FitPlan.DRIVER, "Install driver " + each.number() + why + "."),
              DriverChange.to(each.version(), machine)));
    }
    // Whether no toolkit in the tables runs on the driver that the machine has.
    Version version = new CudaDriver(machine).version();
    needsDriver =
        !drivers.isEmpty()
            && (machine.shows(Symptom.Kind.DRIVER_LACKS_GPU)
                || (version != null && Toolkit.ALL.get(0).linuxDriver().major() > version.major()));
  }

  /** For the candidate at this index, which is ruled out on the machine. */
  Remedy of(int index) {
    Profile profile = verdicts.profiles().get(index);
    FitResult hardware = hardware(profile);
    if (hardware != null && hardware.fit() == Fit.INCOMPATIBLE) {
      return otherHardware(hardware);
    }
    // The plan's driver costs nothing more, and cuda-compat keeps the fleet on one driver.
    List<Change> changes = new ArrayList<>(drivers);
    compat(profile).ifPresent(change -> changes.add(planned, change));
    Remedy doubtful = null;
    for (Change change : changes) {
      Fit fit =
          change.remedy.kind.equals(FitPlan.DRIVER)
              ? verdicts.on(change.machine).get(index).fit()
              : ProfileFitter.judge(change.machine, profile, verdicts.today()).fit();
      if (fit.runs()) {
        return change.remedy;
      }
      if (fit == Fit.UNKNOWN && doubtful == null) {
        doubtful = new Remedy(change.remedy.kind, change.remedy.how + THEN_UNKNOWN);
      }
    }
    if (doubtful != null) {
      return doubtful;
    }
    return rebuild(profile)
        .map(how -> new Remedy(FitPlan.REBUILD, how))
        .orElseGet(() -> otherHardware(verdicts.on(machine).get(index)));
  }

  private static Remedy otherHardware(FitResult verdict) {
    return new Remedy(FitPlan.HARDWARE, "Use another machine: " + verdict.reason() + ".");
  }

  /** The verdict on the vendor, the memory and the number of GPUs; null where none is needed. */
  private @Nullable FitResult hardware(Profile profile) {
    if (profile.isCpu() || profile.vendor() == null) {
      return null;
    }
    ProfileDefinition wanted = profile.definition();
    ProfileDefinition need =
        new ProfileDefinition(
            "",
            profile.vendor().id(),
            null,
            null,
            List.of(),
            null,
            profile.asksOnlyForHardware() ? wanted.archs() : List.of(),
            null,
            wanted.minMemoryMib(),
            requireNonNullElse(wanted.minGpus(), 1),
            null,
            null,
            List.of(),
            null);
    return judge(need, needsDriver);
  }

  /** The host's cuda-compat does not reach into an image. */
  private Optional<Change> compat(Profile profile) {
    Version cuda = profile.version();
    if (cuda == null || profile.hasImage()) {
      return Optional.empty();
    }
    return Toolkit.ALL.stream()
        .map(Toolkit::cuda)
        .filter(release -> release.atLeast(cuda))
        .flatMap(
            release ->
                DriverChange.withCompat(release, machine).stream()
                    .map(
                        raised ->
                            new Change(
                                new Remedy(
                                    FitPlan.CUDA_COMPAT,
                                    "Install cuda-compat-"
                                        + release.major()
                                        + "-"
                                        + release.minor()
                                        + ", and put it on the loader's path."),
                                raised)))
        .findFirst();
  }

  private Optional<String> rebuild(Profile profile) {
    ProfileDefinition wanted = profile.definition();
    Version glibc = machine.host().glibc();
    BuildSummary files =
        wanted.evidence() instanceof FileEvidence ? BuildSummary.of(profile) : null;
    Version floor = files == null ? wanted.glibc() : files.glibc();
    String cpu = machine.host().arch();
    String forCpu =
        files == null || cpu == null || files.cpus().isEmpty() || files.cpus().contains(cpu)
            ? ""
            : " on " + cpu;
    String forGlibc =
        glibc != null && floor != null && floor.isAbove(glibc) ? " for glibc " + glibc : "";
    if (!forGlibc.isEmpty()
        && verdicts.of(wanted.withoutGlibc(), machine).fit() != Fit.INCOMPATIBLE) {
      return Optional.of("Build it" + forGlibc + ", or run it in a newer container.");
    }
    if (profile.asksOnlyForHardware()) {
      return Optional.empty();
    }
    // The toolkit is chosen for the plan's driver, which is named where the choice depends on it.
    boolean withDriver =
        needsDriver
            || (getsDriver
                && !toolkit(profile.version(), true).equals(toolkit(profile.version(), false)));
    String andDriver =
        withDriver ? ", and " + drivers.get(0).remedy.how.replaceFirst("^I", "i") : ".";
    return stack(profile, withDriver)
        .map(
            stack ->
                "Build it "
                    + stack
                    + forCpu
                    + (forGlibc.isEmpty() ? "" : " and" + forGlibc)
                    + andDriver);
  }

  /** What to build with or for, so that the vendor's stack on this machine runs it. */
  private Optional<String> stack(Profile profile, boolean withDriver) {
    Vendor vendor = machine.vendor();
    if (vendor == null) {
      return Optional.empty();
    }
    List<Gpu> gpus = GpuModels.forCompute(machine.gpusSeen());
    if (machine.isNvidia()) {
      String targets =
          gpus.stream()
              .flatMap(gpu -> Stream.ofNullable(GpuModels.capability(gpu)))
              .distinct()
              .map(capability -> CudaTarget.binary(capability).toString())
              .collect(joining(" and "));
      return toolkit(profile.version(), withDriver)
          .map(cuda -> "with CUDA " + cuda + (targets.isEmpty() ? "" : " for " + targets));
    }
    List<String> targets =
        Vendor.AMD.equals(vendor)
            ? gpus.stream()
                .flatMap(gpu -> Stream.ofNullable(GpuModels.gfx(gpu)))
                .distinct()
                .toList()
            : List.of();
    if (judge(ProfileDefinition.ofCode(vendor, null, targets), false).fit() == Fit.INCOMPATIBLE) {
      return Optional.empty();
    }
    return Optional.of(
        targets.isEmpty()
            ? "with the installed SDK, " + machine.software().sdk()
            : "for " + String.join(" and ", targets));
  }

  /** The nearest toolkit that runs here, an older one first; else the nearest not ruled out. */
  private Optional<Version> toolkit(@Nullable Version own, boolean withDriver) {
    List<Version> nearestFirst = new ArrayList<>();
    for (Toolkit toolkit : Toolkit.ALL) {
      boolean older = own == null || own.atLeast(toolkit.cuda());
      nearestFirst.add(older ? 0 : nearestFirst.size(), toolkit.cuda());
    }
    Function<Version, Fit> fit =
        cuda -> judge(ProfileDefinition.ofCode(Vendor.NVIDIA, cuda, List.of()), withDriver).fit();
    return nearestFirst.stream()
        .filter(cuda -> fit.apply(cuda).runs())
        .findFirst()
        .or(() -> nearestFirst.stream().filter(cuda -> fit.apply(cuda) == Fit.UNKNOWN).findFirst());
  }

  private FitResult judge(ProfileDefinition definition, boolean withDriver) {
    return judged.computeIfAbsent(
        new Question(definition, withDriver),
        any -> verdicts.of(definition, withDriver ? drivers.get(0).machine : machine));
  }
}
