package dev.runnerprobe.audit;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The labels of a {@code runs-on} that choose among self-hosted machines, in lower case. */
public record LabelSet(List<String> labels) {
  private static final Pattern AUTOMATIC =
      Pattern.compile("self-hosted|linux|windows|macos|x64|x86|x86_64|amd64|arm|arm64|aarch64|");
  private static final Pattern HOSTED =
      Pattern.compile(
          "(ubuntu|windows|macos)-(latest|slim|\\d[\\d.]*)(-(arm|arm64|intel|large|xlarge|vs\\d+|\\d+-?cores?))*");
  private static final Pattern BROAD = Pattern.compile("gpus?|nvidia|cuda|docker|ubuntu");

  public static LabelSet of(List<String> runsOn) {
    return new LabelSet(
        runsOn.stream()
            .map(label -> label.strip().toLowerCase(Locale.ROOT))
            .filter(
                label -> !AUTOMATIC.matcher(label).matches() && !HOSTED.matcher(label).matches())
            .distinct()
            .sorted()
            .toList());
  }

  /** A target with several labels has commas between them. */
  public static LabelSet ofTarget(String target) {
    return of(List.of(target.split(",")));
  }

  public boolean isEmpty() {
    return labels.isEmpty();
  }

  /** Without words such as "gpu", where a narrower label stands beside them. */
  LabelSet narrow() {
    List<String> narrow = labels.stream().filter(label -> !BROAD.matcher(label).matches()).toList();
    return narrow.isEmpty() ? this : new LabelSet(narrow);
  }

  @Override
  public String toString() {
    return String.join(",", labels);
  }
}
