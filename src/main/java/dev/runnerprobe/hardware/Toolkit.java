package dev.runnerprobe.hardware;

import dev.runnerprobe.text.Version;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A CUDA toolkit release.
 *
 * @param ptx the PTX version that it writes, where known
 * @param targets the binaries that it can build, oldest first
 */
public record Toolkit(
    Version cuda,
    Version linuxDriver,
    Version windowsDriver,
    @Nullable Version ptx,
    List<CudaTarget> targets) {

  /** Oldest first. */
  public static final List<Toolkit> ALL =
      DataTable.read(
          "toolkits.txt",
          row ->
              new Toolkit(
                  row.version(0),
                  row.version(1),
                  row.version(2),
                  Version.parse(row.text(3)),
                  row.versions(4).stream().map(CudaTarget::binary).toList()));

  public static Optional<Toolkit> of(Version cuda) {
    return ALL.stream().filter(toolkit -> toolkit.cuda.equals(cuda)).findFirst();
  }

  /** The PTX version that a toolkit writes at the least, also for one that the table lacks. */
  public static Optional<Version> leastPtx(Version cuda) {
    return ALL.stream()
        .filter(toolkit -> cuda.atLeast(toolkit.cuda))
        .flatMap(toolkit -> Stream.ofNullable(toolkit.ptx))
        .max(Comparator.naturalOrder());
  }
}
