package dev.runnerprobe.hardware;

import dev.runnerprobe.text.Version;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PyTorch releases of one CUDA index that were built for the same GPUs. */
public record Wheel(
    Version cuda, List<Version> torch, List<String> x86, List<String> arm, List<String> windows) {
  private static final String NONE = "none";

  /** By CUDA version and words: a fleet asks for the same few lists for every machine. */
  private static final Map<List<Object>, TargetList<CudaTarget>> TARGETS =
      new ConcurrentHashMap<>();

  /** By index, then by release, oldest first. */
  public static final List<Wheel> ALL =
      DataTable.read(
          "wheels.txt",
          row ->
              new Wheel(row.version(0), row.versions(1), row.words(2), row.words(3), row.words(4)));

  /** The wheel of that release; with none, the newest that the index has for the platform. */
  public static Optional<Wheel> of(Version cuda, @Nullable Version torch, Platform platform) {
    List<Wheel> rows =
        ALL.stream()
            .filter(wheel -> wheel.cuda.equals(cuda))
            .filter(wheel -> torch == null || wheel.torch.contains(torch))
            .toList();
    return rows.stream()
        .filter(wheel -> wheel.isPublished(platform))
        .reduce((a, b) -> b)
        .or(() -> rows.stream().reduce((a, b) -> b));
  }

  /** The wheel of the last release before this one on the same index. */
  public static Optional<Wheel> before(Version cuda, Version torch) {
    return ALL.stream()
        .filter(wheel -> wheel.cuda.equals(cuda) && torch.isAbove(wheel.torch.get(0)))
        .reduce((a, b) -> b);
  }

  public boolean isPublished(Platform platform) {
    return !words(platform).contains(NONE);
  }

  /** Empty where there is no wheel. */
  public TargetList<CudaTarget> targets(Platform platform) {
    List<String> words = isPublished(platform) ? words(platform) : List.of();
    return TARGETS.computeIfAbsent(
        List.of(cuda, words),
        any -> TargetList.parse(words, word -> ArchList.cuda(word, Toolkit.of(cuda).orElse(null))));
  }

  private List<String> words(Platform platform) {
    return switch (platform) {
      case X86_64 -> x86;
      case AARCH64 -> arm;
      // Only the Linux builds carry PTX for their newest target.
      case WINDOWS ->
          Stream.concat(x86.stream().map(word -> word.replace("+PTX", "")), windows.stream())
              .toList();
      case OTHER -> List.of(NONE);
    };
  }

  /** Names a wheel, such as {@code torch 2.11+cu128}. */
  public static String title(Version cuda, @Nullable Version torch) {
    return (torch == null ? "torch " : "torch " + torch + "+") + index(cuda);
  }

  /** The name of PyTorch's index, such as {@code cu128}. */
  public static String index(Version cuda) {
    return "cu" + cuda.major() + cuda.minor();
  }

  public Version newestTorch() {
    return torch.get(torch.size() - 1);
  }
}
