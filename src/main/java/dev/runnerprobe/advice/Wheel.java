package dev.runnerprobe.advice;

import dev.runnerprobe.text.Version;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * PyTorch releases of one CUDA index that were built for the same GPUs. An empty list is unknown.
 *
 * @param carried whether the lists were taken over from a neighbouring release
 */
record Wheel(
    Version cuda, List<Version> torch, List<Version> x86, List<Version> arm, boolean carried) {
  /** By index, then by release, oldest first. */
  static final List<Wheel> ALL =
      Table.read(
          "wheels.txt",
          row ->
              new Wheel(
                  row.version(0),
                  row.versions(1),
                  row.versions(2),
                  row.versions(3),
                  !row.words(4).isEmpty()));

  /** The wheel of that release; with none, the newest on the index. */
  static Optional<Wheel> of(Version cuda, @Nullable Version torch) {
    return ALL.stream()
        .filter(wheel -> wheel.cuda.equals(cuda))
        .filter(wheel -> torch == null || wheel.torch.contains(torch.majorMinor()))
        .reduce((a, b) -> b);
  }

  List<Version> targets(String cpuArch) {
    return switch (cpuArch) {
      case "x86_64" -> x86;
      case "aarch64" -> arm;
      default -> List.of();
    };
  }

  /** Names a wheel, such as {@code torch 2.11+cu128}. */
  static String title(Version cuda, @Nullable Version torch) {
    return (torch == null ? "torch " : "torch " + torch + "+") + "cu" + cuda.major() + cuda.minor();
  }

  Version newestTorch() {
    return torch.get(torch.size() - 1);
  }
}
