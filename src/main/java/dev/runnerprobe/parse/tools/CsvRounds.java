package dev.runnerprobe.parse.tools;

import dev.runnerprobe.parse.draft.GpuDraft;
import dev.runnerprobe.parse.draft.PrintedValues;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Rows of {@code nvidia-smi --query-gpu} with no index, bus id or UUID. With {@code --loop} the
 * tool prints one header and then the same GPUs again and again, so like rows need not be many
 * GPUs.
 */
final class CsvRounds {
  /** People query these to follow them over time. */
  private static final Pattern VARYING =
      Pattern.compile(
          "timestamp|pstate|(?:utilization|temperature|fan|clocks|power[. ]draw)(?:[. ][\\w. ]*)?");

  /** How many like GPUs machines are commonly built with. */
  private static final Set<Integer> USUAL_COUNTS = Set.of(1, 2, 4, 8);

  private CsvRounds() {}

  static boolean varies(String field) {
    return VARYING.matcher(field).matches();
  }

  /** Whether so many rows of these fields are one round, where the command is not shown. */
  static boolean isOneRound(List<String> fields, int rows) {
    return USUAL_COUNTS.contains(rows) && fields.stream().noneMatch(CsvRounds::varies);
  }

  /** The fewest GPUs that can have given these rows. */
  static int shortest(List<GpuDraft> rows) {
    return IntStream.range(1, rows.size())
        .filter(length -> repeats(rows, length))
        .findFirst()
        .orElse(rows.size());
  }

  private static boolean repeats(List<GpuDraft> rows, int length) {
    return IntStream.range(length, rows.size())
        .allMatch(i -> isAlike(rows.get(i), rows.get(i % length)));
  }

  private static boolean isAlike(GpuDraft one, GpuDraft other) {
    return PrintedValues.agree(one.name, other.name)
        && PrintedValues.agree(one.totalMib, other.totalMib)
        && PrintedValues.agree(one.capability, other.capability);
  }

  /** Keeps the first round, less the values that later rows give differently. */
  static void keepFirst(List<GpuDraft> rows, int length) {
    for (int i = length; i < rows.size(); i++) {
      GpuDraft first = rows.get(i % length);
      GpuDraft later = rows.get(i);
      first.usedMib = PrintedValues.agree(first.usedMib, later.usedMib) ? first.usedMib : null;
      first.freeMib = PrintedValues.agree(first.freeMib, later.freeMib) ? first.freeMib : null;
      first
          .readings
          .entrySet()
          .removeIf(
              each -> !PrintedValues.agree(each.getValue(), later.readings.get(each.getKey())));
    }
    rows.subList(length, rows.size()).clear();
  }
}
