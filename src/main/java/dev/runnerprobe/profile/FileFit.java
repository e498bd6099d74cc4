package dev.runnerprobe.profile;

import static java.util.Comparator.comparing;

import dev.runnerprobe.binary.BinaryFile;
import dev.runnerprobe.facts.Gpu;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.hardware.GpuModels;
import dev.runnerprobe.text.Names;
import dev.runnerprobe.text.Version;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * Whether the GPU code in a build's files runs on a machine.
 *
 * @param gaps for each GPU on which only some modules run, a sentence with the counts
 */
record FileFit(FitResult verdict, List<String> gaps) {
  private static final Comparator<FileCoverage> BEST_FIRST =
      comparing((FileCoverage file) -> FileCoverage.RANK.indexOf(file.verdict().fit()))
          .thenComparing(FileCoverage::missed);

  /** For a build that has code of the machine's vendor. */
  static FileFit of(FileSelection files, Machine machine, Profile profile, YearMonth today) {
    List<Gpu> gpus = GpuModels.computeModels(machine);
    if (!machine.isNvidia()) {
      return onGpu(
          files, machine, "this machine's GPUs", file -> FileCoverage.amd(file, machine, profile));
    }
    if (gpus.isEmpty()) {
      return new FileFit(Coverage.judge(machine, profile, null), List.of());
    }
    List<FitResult> verdicts = new ArrayList<>();
    List<String> gaps = new ArrayList<>();
    for (Gpu gpu : gpus) {
      Version capability = GpuModels.capability(gpu);
      FileFit fit =
          capability == null
              ? new FileFit(
                  FitResult.unknown(
                      "the compute capability of "
                          + gpu.title()
                          + " is not known; a probe shows it"),
                  List.of())
              : onGpu(
                  files,
                  machine,
                  gpu.title(),
                  file -> FileCoverage.nvidia(file, machine, gpu, capability, today));
      verdicts.add(fit.verdict);
      gaps.addAll(fit.gaps);
    }
    verdicts.sort(comparing(verdict -> -FileCoverage.RANK.indexOf(verdict.fit())));
    return new FileFit(FitResult.all(verdicts), gaps.stream().distinct().toList());
  }

  private static FileFit onGpu(
      FileSelection files, Machine machine, String gpu, Function<BinaryFile, FileCoverage> judge) {
    List<FileCoverage> each =
        files.judged().stream()
            .flatMap(
                copies ->
                    copies.stream()
                        .filter(file -> Objects.equals(file.vendor(), machine.vendor()))
                        .map(judge)
                        .min(BEST_FIRST)
                        .stream())
            .sorted(comparing((FileCoverage file) -> file.file().code().modules()).reversed())
            .toList();
    List<FileCoverage> running = each.stream().filter(file -> file.covered() > 0).toList();
    FileCoverage largest = each.get(0);
    FileCoverage main =
        each.stream().filter(file -> file.file().equals(files.main())).findFirst().orElse(null);
    if (main != null ? main.covered() == 0 : running.isEmpty()) {
      FileCoverage blocked = main != null ? main : largest;
      String where = each.size() > 1 ? "that is " + blocked.file().name() : "";
      return new FileFit(blocked.verdict().note(where), List.of());
    }
    FileCoverage worst =
        running.stream()
            .max(comparing(file -> FileCoverage.RANK.indexOf(file.verdict().fit())))
            .orElseThrow();
    FitResult verdict =
        worst.verdict().note(worst.equals(running.get(0)) ? "" : "that is " + worst.file().name());
    List<FileCoverage> lacking = each.stream().filter(file -> file.missed() > 0).toList();
    // The vendors' libraries have modules for single GPUs, and choose among them.
    if (lacking.isEmpty() || largest.file().isVendorLibrary()) {
      return new FileFit(verdict, List.of());
    }
    String gap =
        "%d of %d modules cannot run on %s"
            .formatted(
                lacking.stream().mapToInt(FileCoverage::missed).sum(),
                each.stream().mapToInt(file -> file.file().code().modules()).sum(),
                gpu);
    if (each.size() > 1) {
      gap += ", in " + Names.first(3, lacking.stream().map(file -> file.file().path()).toList());
    }
    if (lacking.get(0).covered() == 0) {
      gap += " (" + lacking.get(0).verdict().reason() + ")";
    }
    return new FileFit(verdict.inPart(gap), List.of(gap));
  }
}
