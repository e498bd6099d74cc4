package dev.runnerprobe.hardware;

import dev.runnerprobe.text.Version;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A CUDA toolkit release.
 *
 * @param ptx the PTX version that it writes, where known
 * @param targets the binaries that it can build, oldest first
 */
public record Toolkit(
    Version cuda, Version linuxDriver, @Nullable Version ptx, List<CudaTarget> targets) {

  /** Oldest first. */
  public static final List<Toolkit> ALL =
      DataTable.read(
          "toolkits.txt",
          row ->
              new Toolkit(
                  row.version(0),
                  row.version(1),
                  Version.parse(row.text(2)),
                  row.versions(3).stream().map(CudaTarget::binary).toList()));

  private static final Map<Version, Toolkit> BY_CUDA =
      ALL.stream().collect(Collectors.toMap(Toolkit::cuda, toolkit -> toolkit));

  public static Optional<Toolkit> of(Version cuda) {
    return Optional.ofNullable(BY_CUDA.get(cuda));
  }

  /** The PTX version that a toolkit writes at the least, also for one that the table lacks. */
  public static Optional<Version> leastPtx(Version cuda) {
    for (int i = ALL.size() - 1; i >= 0; i--) {
      Toolkit toolkit = ALL.get(i);
      if (toolkit.ptx != null && cuda.atLeast(toolkit.cuda)) {
        return Optional.of(toolkit.ptx);
      }
    }
    return Optional.empty();
  }
}
