package dev.runnerprobe.render;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.report.Drift;
import dev.runnerprobe.text.Escape;
import java.util.List;
import java.util.function.UnaryOperator;

/** Drift, in words. */
public final class DriftText {
  private DriftText() {}

  /** A comment that lists the drift. */
  public static String comment(List<Drift> drift) {
    long targets = drift.stream().map(Drift::qualifiedName).distinct().count();
    return "### "
        + (targets == 1 ? "A machine has" : targets + " machines have")
        + " changed\n\n"
        + drift.stream()
            .map(
                change ->
                    "- "
                        + Escape.code(change.qualifiedName())
                        + ": "
                        + change(change, Escape::code))
            .collect(joining("\n"));
  }

  /** Such as {@code driver 570.86.15 → 580.95.05}. {@code style} sets the values. */
  public static String change(Drift drift, UnaryOperator<String> style) {
    String before = drift.before() == null ? "none" : style.apply(drift.before());
    String after = drift.after() == null ? "none" : style.apply(drift.after());
    if (drift.what().equals(Drift.ERROR)) {
      return drift.before() == null ? "new error " + after : "the error " + before + " is gone";
    }
    return drift.what().replace("gpu_", "GPU ").replace("recommended", "profile")
        + " "
        + before
        + " → "
        + after;
  }
}
