package dev.runnerprobe.hardware;

import dev.runnerprobe.text.Version;
import java.time.YearMonth;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An NVIDIA driver branch, such as R580, and the CUDA version that it supports by itself. */
public record DriverBranch(int number, Version cuda, @Nullable YearMonth endOfLife) {
  private static final List<DriverBranch> ALL =
      DataTable.read(
          "branches.txt",
          row ->
              new DriverBranch(
                  row.version(0).major(),
                  row.version(1),
                  row.words(2).isEmpty() ? null : row.month(2)));

  /** Windows numbers run ahead of their branch by up to this much: 576.57 is R575. */
  private static final int WINDOWS_LEAD = 4;

  public static DriverBranch oldest() {
    return ALL.get(0);
  }

  /** The highest branch not above the driver. */
  static Optional<DriverBranch> of(Version driver) {
    return ALL.stream().filter(branch -> branch.number <= driver.major()).reduce((a, b) -> b);
  }

  static boolean isNewerThanTables(Version driver) {
    return driver.major() > ALL.get(ALL.size() - 1).number + WINDOWS_LEAD;
  }
}
