package dev.runnerprobe.hardware;

import dev.runnerprobe.facts.Machine;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The accelerator vendors that profile names and labels can name. */
public final class Vendors {
  /** Each line has a vendor, then the other words that mean it. */
  private static final List<List<String>> WORDS =
      Stream.of(
              "ascend cann",
              "cambricon neuware mlu",
              "enflame tops gcu",
              "hygon dtk dcu",
              "iluvatar corex",
              "kunlunxin",
              "metax maca",
              "mthreads musa",
              "spacemit",
              "sunrise",
              "thead ppu",
              "tsingmicro",
              "biren",
              "habana gaudi",
              "intel xpu",
              "amd rocm",
              "nvidia cuda cu")
          .map(line -> List.of(line.split(" ")))
          .toList();

  private static final Pattern NOT_LETTERS = Pattern.compile("[^a-z]+");

  private Vendors() {}

  /**
   * The vendor that a name such as {@code ascend-cann850} or {@code cu128} speaks of. NVIDIA comes
   * last, since other stacks borrow its words.
   */
  public static @Nullable String namedIn(String name) {
    List<String> words =
        List.of(NOT_LETTERS.split(name.toLowerCase(Locale.ROOT).replace("amd64", "")));
    return WORDS.stream()
        .filter(line -> !Collections.disjoint(line, words))
        .min(Comparator.comparing(line -> isAlsoACpuMaker(line) && !words.contains(line.get(1))))
        .map(line -> line.get(0))
        .orElse(null);
  }

  /** As {@link #namedIn}, but a bare "amd" or "intel" is taken for the processor. */
  static @Nullable String acceleratorIn(String label) {
    return namedIn(label.replaceAll("(?i)(?<![a-z])(amd|intel)(?![a-z])", ""));
  }

  /** In {@code intel-cuda128} the first word names the processor. */
  private static boolean isAlsoACpuMaker(List<String> line) {
    return line.get(0).equals("intel") || line.get(0).equals(Machine.AMD);
  }
}
