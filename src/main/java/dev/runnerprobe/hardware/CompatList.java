package dev.runnerprobe.hardware;

import dev.runnerprobe.text.Version;
import java.util.List;
import java.util.Optional;

/**
 * The driver branches that one cuda-compat release accepts.
 *
 * @param whole whether a branch that is missing is known to be refused
 */
public record CompatList(Version release, List<Version> branches, boolean whole) {
  private static final List<CompatList> ALL =
      DataTable.read(
          "compat.txt",
          row -> new CompatList(row.version(0), row.versions(1), row.text(2).equals("whole")));

  /** The list of this very update if there is one, else that of its minor release. */
  public static Optional<CompatList> of(Version release) {
    return exactly(release).or(() -> exactly(release.majorMinor()));
  }

  /** Here 13.3 means every update, and 13.3.0 the first alone. */
  private static Optional<CompatList> exactly(Version release) {
    return ALL.stream()
        .filter(list -> list.release.equals(release) && list.release.length() == release.length())
        .findFirst();
  }

  public boolean accepts(Version driver) {
    return branches.stream().anyMatch(branch -> branch.major() == driver.major());
  }

  public boolean refuses(Version driver) {
    return whole && !accepts(driver);
  }
}
