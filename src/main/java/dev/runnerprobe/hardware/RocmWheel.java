package dev.runnerprobe.hardware;

import dev.runnerprobe.text.Version;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One PyTorch release on one ROCm index. */
public record RocmWheel(Version torch, Version rocm, List<String> words) {
  /** By torch release, then by index, oldest first. */
  public static final List<RocmWheel> ALL =
      DataTable.read("rocm-wheels.txt", Function.identity()).stream()
          .flatMap(
              row ->
                  row.versions(1).stream()
                      .map(rocm -> new RocmWheel(row.version(0), rocm, row.words(2))))
          .toList();

  private static final List<DataTable.Row> ADDED =
      DataTable.read("rocm-nightlies.txt", Function.identity());

  /** The builders' images have to be rebuilt before a new target reaches the nightlies. */
  private static final int DAYS_TO_REACH_NIGHTLIES = 4;

  /**
   * The wheel of that release; with none, the newest on the index. The index must be spelt as
   * PyTorch spells it: {@code +rocm7.2.0} is AMD's own build.
   */
  public static Optional<RocmWheel> of(Version rocm, @Nullable Version torch) {
    return ALL.stream()
        .filter(wheel -> wheel.rocm.equals(rocm) && wheel.rocm.length() == rocm.length())
        .filter(wheel -> torch == null || wheel.torch.equals(torch))
        .reduce((a, b) -> b);
  }

  public TargetList<GfxTarget> targets() {
    return TargetList.parse(words, ArchList::gfx);
  }

  /** The targets of the nightly that was built on this day, on the way to this release. */
  public TargetList<GfxTarget> targetsOn(LocalDate day) {
    List<GfxTarget> known = new ArrayList<>(targets().known());
    List<GfxTarget> possible = new ArrayList<>(targets().possible());
    for (DataTable.Row row : ADDED) {
      LocalDate added = row.day(0);
      for (GfxTarget target : TargetList.parse(row.words(1), ArchList::gfx).known()) {
        if (!day.isAfter(added)) {
          known.remove(target);
          possible.remove(target);
        } else if (!day.isAfter(added.plusDays(DAYS_TO_REACH_NIGHTLIES)) && known.remove(target)) {
          possible.add(target);
        }
      }
    }
    return new TargetList<>(known, possible);
  }

  public String title() {
    return "torch " + torch + "+rocm" + rocm;
  }
}
