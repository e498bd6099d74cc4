package dev.runnerprobe.hardware;

import dev.runnerprobe.text.Version;
import java.util.List;
import java.util.Optional;

/** A ROCm release and its targets. */
public record RocmRelease(Version version, List<String> words) {
  /** Oldest first. */
  public static final List<RocmRelease> ALL =
      DataTable.read("rocm.txt", row -> new RocmRelease(row.version(0), row.words(1)));

  /** This very update if it is listed, else its minor release. */
  public static Optional<RocmRelease> of(Version release) {
    return ALL.stream()
        .filter(row -> row.version.equals(release) || row.version.equals(release.majorMinor()))
        .reduce((a, b) -> b);
  }

  public TargetList<GfxTarget> targets() {
    return TargetList.parse(words, ArchList::gfx);
  }
}
