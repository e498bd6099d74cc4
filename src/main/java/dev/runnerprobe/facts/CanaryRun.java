package dev.runnerprobe.facts;

import dev.runnerprobe.text.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the canary did.
 *
 * @param notRun why it never started, such as {@code switched-off} or {@code no-libcuda}
 * @param libraryCuda the CUDA version that the loaded libcuda states
 * @param failure a failure before any GPU was reached
 * @param highestPtx the highest PTX version that the driver compiled
 * @param refusedPtx the next version, if the driver refused it as too new
 */
public record CanaryRun(
    @Nullable String notRun,
    @Nullable Version libraryCuda,
    @Nullable Failure failure,
    List<Trial> trials,
    @Nullable Version highestPtx,
    @Nullable Version refusedPtx) {

  /**
   * A call that failed.
   *
   * @param call a driver function; or {@code compare} for wrong values, {@code timeout} for a hang,
   *     {@code crash} for an early exit
   * @param code the CUDA error, for a driver function
   */
  public record Failure(String call, @Nullable Integer code) {}

  /**
   * One GPU's turn: it passed unless it was skipped or failed.
   *
   * @param index CUDA's own index, which need not be that of {@code nvidia-smi}
   * @param skipped {@code in-use}, {@code exclusive}, {@code unhealthy} or {@code use-unknown}
   */
  public record Trial(
      int index, @Nullable String busId, @Nullable String skipped, @Nullable Failure failure) {
    public boolean passed() {
      return skipped == null && failure == null;
    }
  }

  public boolean failed() {
    return failure != null || trials.stream().anyMatch(trial -> trial.failure() != null);
  }

  /** Whether a kernel ran on some GPU and failed on none. */
  public boolean passed() {
    return !failed() && trials.stream().anyMatch(Trial::passed);
  }
}
