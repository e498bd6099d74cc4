package dev.runnerprobe.parse.tools;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.facts.Host;
import dev.runnerprobe.facts.Reading;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.parse.draft.GpuDraft;
import dev.runnerprobe.parse.draft.GpuNames;
import dev.runnerprobe.parse.draft.HostValues;
import dev.runnerprobe.parse.draft.MachineDraft;
import dev.runnerprobe.parse.draft.PrintedValues;
import dev.runnerprobe.parse.draft.TextBlock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The GPU rows of {@code nvidia-smi}'s table: two or three lines of three cells each. */
final class SmiRows {
  private static final String ERROR = "ERR!";
  private static final Pattern HEAD =
      Pattern.compile(
          "(\\d{1,3})(\\s.{1,100}?)(?:\\s(On|Off|N/A|WDDM|TCC|MCDM|ERR!))?", Pattern.DOTALL);
  private static final Pattern PLACE =
      Pattern.compile(
          "(" + PrintedValues.BUS + "|N/A|ERR!|[\\w:.]*\\*{3}[\\w:.*]*)(?:On|Off|N/A|ERR!)");
  private static final Pattern POWER = Pattern.compile("(?:\\d+W|N/A|ERR!)/(?:(\\d+)W|N/A|ERR!)$");
  private static final Pattern TEMPERATURE = Pattern.compile("^(?:\\d+%|N/A|ERR!)(-?\\d+)C");
  private static final Pattern MEMORY = Pattern.compile("(\\d+Mi?B)/(\\d+Mi?B)");
  private static final Map<String, String> COMPUTE_MODES =
      Map.of(
          "Default", "Default",
          "E.Process", "Exclusive_Process",
          "E.Thread", "Exclusive_Thread",
          "Prohibited", "Prohibited");
  private static final Set<String> WINDOWS_MODELS = Set.of("WDDM", "TCC", "MCDM");

  private SmiRows() {}

  /** Adds the GPUs, and returns whether every row could be read. */
  static boolean read(List<String> cells, MachineDraft seen) {
    int rows = 0;
    int places = 0;
    for (int i = 0; i < cells.size(); i++) {
      rows += POWER.matcher(tail(cells.get(i))).find() ? 1 : 0;
      Matcher head = HEAD.matcher(cells.get(i));
      Matcher place = PLACE.matcher(cell(cells, i + 1));
      places += place.matches() ? 1 : 0;
      if (place.matches() && head.matches()) {
        GpuDraft gpu = seen.addGpu(Integer.parseInt(head.group(1)));
        gpu.busId = PrintedValues.busId(place.group(1));
        head(head, gpu, seen);
        List<String> row = row(cells, i);
        rest(row, gpu);
        if (row.stream().anyMatch(cell -> cell.contains(ERROR))) {
          seen.show(Symptom.Kind.GPU_ERROR_STATE, evidence(row));
        }
      }
    }
    return Math.max(rows, places) <= seen.gpus.size();
  }

  private static void head(Matcher head, GpuDraft gpu, MachineDraft seen) {
    String mode = requireNonNullElse(head.group(3), "");
    boolean wrapped = head.group(2).contains("\n");
    gpu.name = wrapped || head.group(2).endsWith("*") ? null : GpuNames.of(head.group(2));
    gpu.put(Reading.PERSISTENCE_MODE, mode.replace("On", "Enabled").replace("Off", "Disabled"));
    if (WINDOWS_MODELS.contains(mode)) {
      seen.host = HostValues.running(Host.Os.WINDOWS);
    }
  }

  /** The cells from a row's first up to its rule or the next row. */
  private static List<String> row(List<String> cells, int start) {
    int end = start + 2;
    while (end < cells.size()
        && end < start + 16
        && !cells.get(end).contains("---")
        && !PLACE.matcher(cell(cells, end + 1)).matches()) {
      end++;
    }
    return cells.subList(start, end);
  }

  private static void rest(List<String> row, GpuDraft gpu) {
    String ecc = cell(row, 2);
    gpu.put(Reading.ECC_UNCORRECTED, ecc);
    if (ecc.equals("Off") || ecc.equals("On") || PrintedValues.number(ecc) != null) {
      gpu.put(Reading.ECC_MODE, ecc.equals("Off") ? "Disabled" : "Enabled");
    }
    for (int i = 3; i < row.size(); i++) {
      Matcher power = POWER.matcher(tail(row.get(i)));
      Matcher memory = MEMORY.matcher(cell(row, i));
      if (power.find()) {
        gpu.put(Reading.POWER_LIMIT, power.group(1));
        gpu.put(Reading.TEMPERATURE, PrintedValues.find(TEMPERATURE, cell(row, i)));
      } else if (memory.matches() && gpu.totalMib == null) {
        gpu.usedMib = PrintedValues.mib(memory.group(1));
        gpu.totalMib = PrintedValues.mib(memory.group(2));
      }
      String cell = cell(row, i);
      gpu.put(Reading.MIG_MODE, cell);
      COMPUTE_MODES.forEach(
          (shown, mode) -> gpu.put(Reading.COMPUTE_MODE, cell.endsWith(shown) ? mode : null));
    }
  }

  private static String evidence(List<String> row) {
    return row.stream().filter(cell -> !cell.isEmpty()).collect(joining(" | ")).replace('\n', ' ');
  }

  private static String cell(List<String> cells, int index) {
    boolean usable = index < cells.size() && cells.get(index).length() < 100;
    return usable ? TextBlock.squeeze(cells.get(index)) : "";
  }

  private static String tail(String cell) {
    return TextBlock.squeeze(cell.substring(Math.max(0, cell.length() - 30)));
  }
}
