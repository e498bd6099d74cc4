package dev.runnerprobe.advice;

import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.text.Version;
import java.util.List;
import java.util.function.Function;

/** Whether a ROCm profile has code for every GPU. Targets match exactly; they have no order. */
final class RocmFit {
  private static final List<Table.Row> RELEASES = Table.read("rocm.txt", Function.identity());

  private RocmFit() {}

  static boolean knows(Version release) {
    return !targets(release).isEmpty();
  }

  static Verdict judge(Machine machine, Profile profile) {
    Version release = profile.version();
    List<String> own = profile.definition().archs();
    if (own.isEmpty() && release == null) {
      return Fits.UNVERSIONED;
    }
    List<String> targets = own.isEmpty() && release != null ? targets(release) : own;
    String subject = own.isEmpty() ? "ROCm " + release : "its archs: list";
    if (targets.isEmpty()) {
      return Verdict.unknown(
          "our tables lack the targets of " + subject + "; put them under archs:");
    }
    if (machine.gpusSeen().isEmpty()) {
      return Verdict.unknown("no GPU is named; rocminfo lists them");
    }
    List<Verdict> each =
        machine.gpusSeen().stream().map(gpu -> judge(gpu, subject, targets)).toList();
    Verdict all = Verdict.all(each);
    // Most often a processor's own graphics, beside the card that jobs are meant for.
    return all.fit() == Fit.INCOMPATIBLE && each.stream().anyMatch(one -> one.fit().runs())
        ? all.note("or hide that GPU from jobs with ROCR_VISIBLE_DEVICES")
        : all;
  }

  private static Verdict judge(Gpu gpu, String subject, List<String> targets) {
    String gfx = GpuModels.gfx(gpu);
    if (gfx == null) {
      return Verdict.unknown(
          "the gfx target of " + gpu.title() + " is not known; rocminfo gives it");
    }
    if (targets.contains(gfx)) {
      return Verdict.of(Fit.NATIVE, subject + " has code for " + gfx);
    }
    String wayOut =
        RELEASES.stream()
            .filter(row -> row.words(1).contains(gfx))
            .reduce((a, b) -> b)
            .map(row -> "ROCm " + row.text(0) + " does")
            .orElse("build from source for it, and list it under archs:");
    return Verdict.incompatible(subject + " has no code for " + gfx).note(wayOut);
  }

  /** Those of this very update if it is listed, else of its minor release. */
  private static List<String> targets(Version release) {
    return RELEASES.stream()
        .filter(
            row -> row.version(0).equals(release) || row.version(0).equals(release.majorMinor()))
        .reduce((a, b) -> b)
        .map(row -> row.words(1))
        .orElse(List.of());
  }
}
