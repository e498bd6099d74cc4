package dev.runnerprobe.hardware;

import dev.runnerprobe.hardware.CudaTarget.Kind;
import dev.runnerprobe.hardware.CudaTarget.Scope;
import dev.runnerprobe.text.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the words of a list of GPU architectures, as PyTorch, nvcc, CMake and hipcc spell them. */
public final class ArchList {
  private static final String PTX = "+PTX";
  private static final Pattern TORCH = Pattern.compile("(\\d{1,2})\\.(\\d)([af]?)(\\+PTX)?");
  private static final Pattern NVCC = Pattern.compile("(sm|compute)_(\\d{1,2})(\\d)([af]?)");
  private static final Pattern CMAKE = Pattern.compile("(\\d{1,2})(\\d)([af]?)(-real|-virtual)?");

  /** From torch.utils.cpp_extension. */
  private static final Map<String, String> NAMES =
      Map.ofEntries(
          Map.entry("Kepler+Tesla", "3.7"),
          Map.entry("Kepler", "3.5+PTX"),
          Map.entry("Maxwell+Tegra", "5.3"),
          Map.entry("Maxwell", "5.0 5.2+PTX"),
          Map.entry("Pascal", "6.0 6.1+PTX"),
          Map.entry("Volta+Tegra", "7.2"),
          Map.entry("Volta", "7.0+PTX"),
          Map.entry("Turing", "7.5+PTX"),
          Map.entry("Ampere+Tegra", "8.7"),
          Map.entry("Ampere", "8.0 8.6+PTX"),
          Map.entry("Ada", "8.9+PTX"),
          Map.entry("Hopper", "9.0+PTX"),
          Map.entry("Blackwell+Tegra", "11.0"),
          Map.entry("Blackwell", "10.0 10.3 12.0 12.1+PTX"),
          Map.entry("Rubin", "10.7+PTX"));

  private static final String ALL = "all";
  private static final String ALL_MAJOR = "all-major";

  /** Words whose targets depend on the toolkit, or on the machine that compiles. */
  private static final Set<String> KEYWORDS = Set.of(ALL, ALL_MAJOR, "native");

  private ArchList() {}

  public static boolean isTarget(String word) {
    return KEYWORDS.contains(word) || !cuda(word, null).isEmpty() || !gfx(word).isEmpty();
  }

  /** Whether the words spell out every target, so that {@code native} and the like are absent. */
  public static boolean isExplicit(List<String> words) {
    return words.stream().noneMatch(KEYWORDS::contains);
  }

  /** Whether, given the toolkit, the words tell every NVIDIA target. */
  public static boolean isComplete(List<String> words, @Nullable Toolkit toolkit) {
    return words.stream()
        .noneMatch(word -> KEYWORDS.contains(word) && cuda(word, toolkit).isEmpty());
  }

  /**
   * The NVIDIA code that a word represents; empty if it names none, or none that we can tell.
   *
   * @param toolkit the one that compiles it, which decides the PTX version
   */
  public static List<CudaTarget> cuda(String word, @Nullable Toolkit toolkit) {
    Version ptx = toolkit == null ? null : toolkit.ptx();
    Matcher torch = TORCH.matcher(word);
    if (torch.matches()) {
      return code(binary(torch, 1), true, torch.group(4) != null, ptx);
    }
    Matcher nvcc = NVCC.matcher(word);
    if (nvcc.matches()) {
      boolean real = nvcc.group(1).equals("sm");
      return code(binary(nvcc, 2), real, !real, ptx);
    }
    Matcher cmake = CMAKE.matcher(word);
    if (cmake.matches()) {
      String only = cmake.group(4);
      return code(binary(cmake, 1), !"-virtual".equals(only), !"-real".equals(only), ptx);
    }
    if (toolkit != null && (word.equals(ALL) || word.equals(ALL_MAJOR))) {
      return all(toolkit, word.equals(ALL_MAJOR));
    }
    String targets = NAMES.get(word.endsWith(PTX) ? word.replace(PTX, "") : word);
    if (targets == null) {
      return List.of();
    }
    String spelt = word.endsWith(PTX) && !targets.endsWith(PTX) ? targets + PTX : targets;
    return Stream.of(spelt.split(" ")).flatMap(each -> cuda(each, toolkit).stream()).toList();
  }

  /** The AMD target that a word names, or none. */
  public static List<GfxTarget> gfx(String word) {
    return Stream.ofNullable(GfxTarget.parse(word)).toList();
  }

  /** The groups from {@code first} on are the major, the minor and the suffix. */
  private static CudaTarget binary(Matcher word, int first) {
    return new CudaTarget(
        Version.of(word.group(first) + "." + word.group(first + 1)),
        Scope.of(word.group(first + 2)),
        Kind.BINARY,
        null);
  }

  private static List<CudaTarget> code(
      CudaTarget binary, boolean real, boolean virtual, @Nullable Version ptx) {
    if (!virtual) {
      return List.of(binary);
    }
    return real ? List.of(binary, binary.asPtx(ptx)) : List.of(binary.asPtx(ptx));
  }

  /**
   * Both keywords add PTX for the highest major. The major targets include the toolkit's oldest.
   */
  private static List<CudaTarget> all(Toolkit toolkit, boolean majorOnly) {
    List<CudaTarget> every = toolkit.targets();
    List<CudaTarget> majors =
        every.stream()
            .filter(target -> target.capability().minor() == 0 || target.equals(every.get(0)))
            .toList();
    List<CudaTarget> targets = new ArrayList<>(majorOnly ? majors : every);
    targets.add(majors.get(majors.size() - 1).asPtx(toolkit.ptx()));
    return targets;
  }
}
