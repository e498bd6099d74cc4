package dev.runnerprobe.profile;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.facts.CanaryRun;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.hardware.CompatList;
import dev.runnerprobe.hardware.CudaDriver;
import dev.runnerprobe.hardware.CudaTarget;
import dev.runnerprobe.hardware.DriverBranch;
import dev.runnerprobe.hardware.DriverRange;
import dev.runnerprobe.hardware.GpuModels.Kind;
import dev.runnerprobe.hardware.Toolkit;
import dev.runnerprobe.profile.Profile.Image.Base;
import dev.runnerprobe.text.Version;
import java.time.YearMonth;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether a machine's driver can run a profile's CUDA version, coverage aside. */
final class DriverFit {
  /**
   * An image is taken not to raise a driver that is older than cuda-compat, unless we know it to.
   */
  private static final int FIRST_WITH_COMPAT = 10;

  private final Machine machine;
  private final CudaDriver driver;
  private final Profile profile;
  private final Version cuda;
  private final YearMonth today;

  private DriverFit(Machine machine, Profile profile, Version cuda, YearMonth today) {
    this.today = today;
    this.machine = machine;
    this.driver = new CudaDriver(machine);
    this.profile = profile;
    this.cuda = cuda;
  }

  static FitResult judge(Machine machine, Profile profile, Version cuda, YearMonth today) {
    return new DriverFit(machine, profile, cuda, today).judge();
  }

  /** Names a driver that compiles the profile's PTX; empty where none supports the GPUs. */
  static String forPtx(Machine machine, Profile profile, Version cuda, YearMonth today) {
    return new DriverFit(machine, profile, cuda, today)
        .nativeDriver()
        .map(name -> "or use " + name)
        .orElse("");
  }

  private FitResult judge() {
    Version own = driver.ownCuda();
    if (own == null) {
      return withoutOwnCuda();
    }
    if (own.atLeast(cuda) && !ptxRefused()) {
      String extent = driver.ownCudaIsLowerBound() ? own + " or later" : "up to " + own;
      return new FitResult(Fit.NATIVE, "the driver supports CUDA " + extent, ptxCompiled());
    }
    Version compat = driver.workingCompat();
    if (compat != null && compat.atLeast(cuda) && !ptxRefused()) {
      String reason = "cuda-compat raises the driver from CUDA " + own + " to " + compat;
      String inferred = driver.compatIsInferred() ? " (inferred from the displayed version)" : "";
      return new FitResult(Fit.FORWARD_COMPAT, reason + inferred, ptxCompiled());
    }
    if (driver.ownCudaIsLowerBound()) {
      return FitResult.unknown(
          "driver "
              + driver.version()
              + " is newer than our tables; the header of nvidia-smi shows its CUDA version");
    }
    Profile.Image image = profile.image();
    // An old image starts, and a newer wheel inside it then runs as it would outside.
    Version release = image == null ? null : image.release();
    boolean starts =
        release != null && own.atLeast(release.majorMinor()) && cuda.isAbove(release.majorMinor());
    if (image == null || image.base() == Base.PLAIN || starts) {
      return minorCompat(own, compat);
    }
    return imageOnOlderDriver(image, own, compat);
  }

  private FitResult withoutOwnCuda() {
    Version version = driver.version();
    DriverBranch oldest = DriverBranch.oldest();
    if (version != null
        && !driver.isJetson()
        && version.major() < oldest.number()
        && cuda.atLeast(oldest.cuda())) {
      return FitResult.incompatible("driver " + version + " is older than CUDA " + oldest.cuda())
          .note(remedies());
    }
    return FitResult.unknown(
        driver.isJetson()
            ? "this Jetson's CUDA version is not shown; nvidia-smi or /etc/nv_tegra_release gives it"
            : "the driver's CUDA version is not shown; the header of nvidia-smi gives it");
  }

  private FitResult minorCompat(Version own, @Nullable Version compat) {
    boolean throughCompat = compat != null && compat.major() > own.major() && !ptxRefused();
    int major = compat != null && throughCompat ? compat.major() : own.major();
    Optional<Version> floor = driver.floor(cuda.major());
    boolean belowFloor =
        !throughCompat && !driver.isJetson() && floor.filter(driver::isBelow).isPresent();
    // CUDA 10 had no compatibility between minor versions.
    if (major < cuda.major() || belowFloor || cuda.major() <= 10) {
      return FitResult.incompatible("the driver supports only up to CUDA " + driver.effectiveCuda())
          .note(remedies());
    }
    if (floor.isEmpty()) {
      return FitResult.unknownBuild(
          "our tables lack the oldest driver for CUDA "
              + cuda.major()
              + "; its release notes give it");
    }
    boolean samePtx = ptxIsAtMost(driver.highestPtx());
    String reason = binaries() + (samePtx ? " and PTX run" : " run, " + cuda + " PTX does not");
    if (own.atLeast(cuda)) {
      return new FitResult(
          Fit.MINOR_COMPAT,
          reason + ": the canary got error 222, so check which libcuda is loaded",
          true);
    }
    return new FitResult(Fit.MINOR_COMPAT, reason, ptxRefused() && machine.ranKernel())
        .note(nativeDriver().map(name -> name + " makes it native").orElse(""));
  }

  /**
   * The cuda-compat in an image may lift the driver. Where it does not, the ordinary rules hold if
   * the container starts: NVIDIA's legacy hook checks NVIDIA_REQUIRE_CUDA first, and CDI does not.
   */
  private FitResult imageOnOlderDriver(Profile.Image image, Version own, @Nullable Version compat) {
    if (own.atLeast(cuda)) {
      return FitResult.unknown(
          "the driver should run this image, but the canary's "
              + cuda
              + " PTX got error 222; check which libcuda is loaded");
    }
    String tooOld = "the image needs CUDA " + cuda + " and the driver supports only up to " + own;
    Optional<CompatList> list = compatList(image);
    Optional<String> pendingReason = compatObstacle(list);
    FitResult minor = minorCompat(own, compat);
    // NGC's images always start, and fall back on the driver's own CUDA.
    boolean fallsBack =
        image.ngc() != null && driver.allGpusAre(Kind.DATACENTRE) && minor.fit().runs();
    if (list.isEmpty() && own.major() < FIRST_WITH_COMPAT) {
      return minor;
    }
    if (pendingReason.isEmpty()) {
      FitResult raised = throughImageCompat(list, tooOld);
      if (raised.fit().runs() && image.base() == Base.ON_TOOLKIT) {
        return minor.fit().runs()
            ? minor
            : FitResult.unknownBuild(
                tooOld + "; it starts here, and runs only if it loads its cuda-compat");
      }
      return fallsBack && !raised.fit().runs() ? minor : raised;
    }
    if (fallsBack) {
      return minor;
    }
    String reason = tooOld + ", and " + pendingReason.get();
    String upgrade =
        "use " + nativeDriver().map(name -> name + " or ").orElse("") + "a CUDA " + own + " image";
    if (minor.fit() == Fit.INCOMPATIBLE || machine.shows(Symptom.Kind.CUDA_ERROR_804)) {
      return FitResult.incompatible(reason).note(upgrade);
    }
    return FitResult.unknownBuild(reason)
        .note(
            image.ngc() != null
                ? "it starts, but may report that no compatibility mode is available, so run it once to see"
                : "it is minor-compat if it starts (as under CDI) and does not load that cuda-compat;"
                    + " NVIDIA's legacy hook may refuse it, so run it once to see")
        .note("or " + upgrade);
  }

  /** That of the image's cuda-compat, unless a package in it needs a still newer CUDA. */
  private Optional<CompatList> compatList(Profile.Image image) {
    Version release = image.release();
    if (release == null
        || driver.isJetson()
        || image.base() == Base.UNKNOWN
        || cuda.major() > release.major()) {
      return Optional.empty();
    }
    return image.ngc() != null ? image.ngc().compat() : CompatList.of(release);
  }

  /** Why no cuda-compat in the image can work here, if we know a reason. */
  private Optional<String> compatObstacle(Optional<CompatList> list) {
    Version version = driver.version();
    if (driver.isWindows() || driver.anyGpuIs(Kind.CONSUMER)) {
      return Optional.of(
          "cuda-compat does not work on " + (driver.isWindows() ? "Windows" : "GeForce"));
    }
    return version != null && list.filter(known -> known.refuses(version)).isPresent()
        ? Optional.of("its cuda-compat does not accept R" + version.major())
        : Optional.empty();
  }

  private FitResult throughImageCompat(Optional<CompatList> list, String tooOld) {
    Version version = driver.version();
    if (version == null) {
      return FitResult.unknown(
          tooOld + "; the driver's version is not shown; the header of nvidia-smi gives it");
    }
    if (list.filter(known -> known.accepts(version)).isEmpty()) {
      return FitResult.unknownBuild(
          tooOld
              + "; we do not know whether its cuda-compat accepts this driver: read its NVIDIA_REQUIRE_CUDA");
    }
    if (machine.gpusSeen().isEmpty()) {
      return FitResult.unknown(tooOld + "; whether its cuda-compat works depends on the GPU");
    }
    return driver.allGpusAre(Kind.DATACENTRE)
        ? FitResult.of(
            Fit.FORWARD_COMPAT, "the image's cuda-compat " + cuda + " accepts R" + version.major())
        : FitResult.unknownBuild(
            tooOld
                + "; its cuda-compat is known to work only on data-centre GPUs, so start it once to see");
  }

  private String remedies() {
    if (driver.isJetson()) {
      return "it needs a newer JetPack";
    }
    String way = newerDriver();
    return driver.acceptsCompat(cuda)
        ? way + ", or cuda-compat-" + cuda.major() + "-" + cuda.minor()
        : way;
  }

  /** Binaries need only a driver of their CUDA major; PTX needs one of its minor. */
  private String newerDriver() {
    boolean majorSuffices =
        driver.floor(cuda.major()).isPresent()
            && (machine.gpusSeen().isEmpty() || !Coverage.needsPtx(machine, profile));
    Version least = majorSuffices ? Version.of(cuda.major(), 0) : cuda;
    DriverRange range = new DriverRange(machine);
    DriverBranch branch = range.forCuda(least, today).orElse(null);
    if (branch == null) {
      return "it needs a newer driver"
          + range.obstacleToCuda(least).map(why -> ", but " + why).orElse("");
    }
    return branch.cuda().equals(least)
        ? "it needs driver " + branch.number() + " or later"
        : "it needs a newer driver, such as " + branch.number();
  }

  /** Empty where no driver with this CUDA supports the machine's GPUs. */
  private Optional<String> nativeDriver() {
    if (driver.isJetson()) {
      return Optional.of("a newer JetPack");
    }
    DriverRange range = new DriverRange(machine);
    return range.obstacleToCuda(cuda).isPresent()
        ? Optional.empty()
        : Optional.of(
            range
                .forCuda(cuda, today)
                .map(branch -> "driver " + branch.number())
                .orElse("a newer driver"));
  }

  private String binaries() {
    String targets =
        Coverage.binariesUsed(machine, profile).stream()
            .map(CudaTarget::toString)
            .collect(joining(" and "));
    return targets.isEmpty() ? "binaries" : targets + " binaries";
  }

  private boolean ptxCompiled() {
    CanaryRun canary = machine.canary();
    return canary != null && canary.passed() && ptxIsAtMost(canary.highestPtx());
  }

  private boolean ptxIsAtMost(@Nullable Version highest) {
    return highest != null
        && Toolkit.of(cuda).map(Toolkit::ptx).filter(highest::atLeast).isPresent();
  }

  private boolean ptxRefused() {
    CanaryRun canary = machine.canary();
    Version refused = canary == null ? null : canary.refusedPtx();
    if (driver.refusedCanaryPtx()) {
      return true;
    }
    return refused != null
        && Toolkit.leastPtx(cuda).filter(ptx -> ptx.atLeast(refused)).isPresent();
  }
}
