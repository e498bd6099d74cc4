package dev.runnerprobe.hardware;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An AMD target id, such as {@code gfx942}, {@code gfx90a:xnack-} or {@code gfx11-generic}.
 *
 * @param features each with its sign; code runs with either setting of a feature that is not named
 */
public record GfxTarget(String processor, List<String> features) {
  /** From the table of generic processors in LLVM's AMDGPU user guide. */
  private static final Map<String, List<String>> GENERIC =
      Map.of(
          "gfx9-generic", List.of("gfx900", "gfx902", "gfx904", "gfx906", "gfx909", "gfx90c"),
          "gfx9-4-generic", List.of("gfx940", "gfx941", "gfx942", "gfx950"),
          "gfx10-1-generic", List.of("gfx1010", "gfx1011", "gfx1012", "gfx1013"),
          "gfx10-3-generic",
              List.of("gfx1030", "gfx1031", "gfx1032", "gfx1033", "gfx1034", "gfx1035", "gfx1036"),
          "gfx11-generic",
              List.of(
                  "gfx1100", "gfx1101", "gfx1102", "gfx1103", "gfx1150", "gfx1151", "gfx1152",
                  "gfx1153"),
          "gfx12-generic", List.of("gfx1200", "gfx1201"));

  private static final Pattern PROCESSOR = Pattern.compile("gfx[0-9a-f]{3,4}");
  private static final Pattern FEATURE = Pattern.compile("(?:xnack|sramecc)[+-]");

  /** Null if the text is not a target id. */
  static @Nullable GfxTarget parse(String text) {
    List<String> parts = List.of(text.split(":", -1));
    GfxTarget target = new GfxTarget(parts.get(0), parts.subList(1, parts.size()));
    boolean valid =
        (GENERIC.containsKey(target.processor) || PROCESSOR.matcher(target.processor).matches())
            && target.features.stream().allMatch(FEATURE.asMatchPredicate());
    return valid ? target : null;
  }

  /** Whether it is for this processor, features aside. Processors have no order. */
  public boolean suits(String gfx) {
    return processor.equals(gfx) || GENERIC.getOrDefault(processor, List.of()).contains(gfx);
  }

  /** Whether it runs on a GPU whose features are set so. */
  public boolean allows(List<String> settings) {
    return settings.containsAll(features);
  }

  @Override
  public String toString() {
    return features.isEmpty() ? processor : processor + ":" + String.join(":", features);
  }
}
