package dev.runnerprobe.hardware;

import dev.runnerprobe.text.Version;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One piece of NVIDIA GPU code, as an entry of a fatbin describes it.
 *
 * @param ptxVersion for PTX, its ISA version where that is known
 */
public record CudaTarget(Version capability, Scope scope, Kind kind, @Nullable Version ptxVersion) {
  private static final Set<String> JETSON =
      Set.of("3.2", "5.3", "6.2", "7.2", "8.7", "10.1", "11.0");
  private static final Version ORIN = Version.of("8.7");
  private static final Version GENERIC_ARM_COVERS_ORIN = Version.of("13.2");

  /** What the suffix of a target's name says. */
  enum Scope {
    PLAIN(""),
    ARCHITECTURE("a"),
    FAMILY("f");

    private final String suffix;

    Scope(String suffix) {
      this.suffix = suffix;
    }

    static Scope of(String suffix) {
      return suffix.isEmpty() ? PLAIN : suffix.equals("a") ? ARCHITECTURE : FAMILY;
    }
  }

  public enum Kind {
    BINARY,
    PTX
  }

  public static CudaTarget binary(Version capability) {
    return new CudaTarget(capability, Scope.PLAIN, Kind.BINARY, null);
  }

  /** PTX for the same target. */
  public CudaTarget asPtx(@Nullable Version version) {
    return new CudaTarget(capability, scope, Kind.PTX, version);
  }

  static boolean isJetson(@Nullable Version capability) {
    return capability != null && JETSON.contains(capability.toString());
  }

  /**
   * Whether a GPU can take this code. PTX also needs a driver that compiles its version.
   *
   * @param cuda the toolkit that built it, if known
   */
  boolean suits(Version gpu, @Nullable Version cuda) {
    if (capability.equals(gpu)) {
      return true;
    }
    if (scope == Scope.ARCHITECTURE || capability.isAbove(gpu)) {
      return false;
    }
    if (kind == Kind.PTX && scope == Scope.PLAIN) {
      return true;
    }
    // Jetson parts share no binaries with other GPUs, except Orin from CUDA 13.2.
    boolean sharesCode =
        !isJetson(gpu)
            || (gpu.equals(ORIN) && cuda != null && cuda.atLeast(GENERIC_ARM_COVERS_ORIN));
    return capability.major() == gpu.major() && sharesCode && !isJetson(capability);
  }

  /** As nvcc spells it, such as {@code sm_90a} or {@code compute_80}. */
  @Override
  public String toString() {
    return (kind == Kind.PTX ? "compute_" : "sm_")
        + capability.major()
        + capability.minor()
        + scope.suffix;
  }
}
