package dev.runnerprobe.hardware;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.facts.Vendor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a runner label such as {@code linux-8xh100-80gb} claims. A word that may mean something else
 * claims nothing.
 *
 * @param models any one of them will do
 */
public record LabelClaims(
    List<String> models,
    @Nullable Integer count,
    @Nullable Integer memoryGib,
    @Nullable Vendor vendor,
    boolean namesAccelerator) {

  private static final Pattern SEPARATORS = Pattern.compile("[^A-Z0-9]+");
  private static final Pattern MODEL =
      Pattern.compile(
          "(?:(\\d{1,2})(?:X|(?=[A-Z])))?(?:NVIDIA|TESLA|RTX|GTX)?([A-Z]{1,2}\\d{1,4}[A-Z]??|[1-5]0[5-9]0)(?:TI|SXM\\d?|PCIE|NVL)?(?:X(\\d{1,2}))?");
  private static final Pattern COUNT = Pattern.compile("(\\d{1,2})X?GPUS?");
  private static final Pattern TIMES = Pattern.compile("X(\\d{1,2})|(\\d{1,2})X");
  private static final Pattern MEMORY = Pattern.compile("(\\d{2,3})G(?:I?B)?");
  private static final Pattern ACCELERATOR =
      Pattern.compile(
          ".*GPU.*|(?:\\d*X?|MULTI)(?:NPU|TPU|XPU|HPU|MLU|DCU)S?\\d*|(?:RTX|GTX|DGX|HGX|GFX)\\w*|910[A-C]\\d?"
              + "|TESLA|JETSON|GEFORCE|QUADRO|RADEON|INSTINCT|VOLTA|HOPPER|BLACKWELL");

  /** These name cloud instance types and Apple's processors more often than GPUs. */
  private static final Set<String> AMBIGUOUS = Set.of("A2", "L2", "P4", "P6", "M4", "M6", "T4G");

  /** x64 and x86 are processors. */
  private static final int MOST_GPUS = 16;

  public static LabelClaims of(@Nullable String text) {
    String label = requireNonNullElse(text, "");
    List<String> words = List.of(SEPARATORS.split(label.toUpperCase(Locale.ROOT)));
    List<String> models = new ArrayList<>();
    List<Integer> counts = new ArrayList<>();
    Integer memory = null;
    for (int i = 0; i < words.size(); i++) {
      counts.addAll(numbers(COUNT, words.get(i)));
      Matcher model = MODEL.matcher(words.get(i));
      if (model.matches() && isModel(model.group(2))) {
        String next = i + 1 < words.size() ? words.get(i + 1) : "";
        models.add(model.group(2));
        Stream.of(model.group(1), model.group(3))
            .filter(Objects::nonNull)
            .map(Integer::valueOf)
            .forEach(counts::add);
        counts.addAll(numbers(TIMES, next));
        counts.addAll(numbers(TIMES, i > 0 ? words.get(i - 1) : ""));
        boolean ofHost = i + 2 < words.size() && words.get(i + 2).matches("RAM|MEM|DISK|SSD");
        memory = ofHost ? null : numbers(MEMORY, next).stream().findFirst().orElse(null);
      }
    }
    // Further in, as in cuda-12.8-gpu, such a number may be anything.
    counts.addAll(
        words.size() > 1
            ? numbers(COUNT, words.get(0).matches("\\d+") ? words.get(0) + words.get(1) : "")
            : List.of());
    counts.removeIf(count -> count > MOST_GPUS);
    Vendor vendor = VendorNames.acceleratorIn(label);
    boolean denies =
        words.stream().anyMatch(word -> word.matches("NON?(GPU)?|GPULESS"))
            || (words.contains("CPU") && !words.contains("GPU"));
    boolean names =
        !models.isEmpty()
            || (!denies
                && (vendor != null || words.stream().anyMatch(ACCELERATOR.asMatchPredicate())));
    return new LabelClaims(
        models, counts.size() == 1 ? counts.get(0) : null, memory, vendor, names);
  }

  private static boolean isModel(String word) {
    return !AMBIGUOUS.contains(word)
        && (GpuModels.isModelWord(word) || GpuModels.isModelWord(word + "X"));
  }

  private static List<Integer> numbers(Pattern pattern, String word) {
    Matcher found = pattern.matcher(word);
    return found.matches()
        ? IntStream.rangeClosed(1, found.groupCount())
            .mapToObj(found::group)
            .filter(Objects::nonNull)
            .map(Integer::valueOf)
            .toList()
        : List.of();
  }
}
