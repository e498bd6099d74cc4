package dev.runnerprobe.parse.tools;

import dev.runnerprobe.facts.Host;
import dev.runnerprobe.facts.Reading;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.log.Line;
import dev.runnerprobe.parse.draft.GpuIndex;
import dev.runnerprobe.parse.draft.HostValues;
import dev.runnerprobe.parse.draft.MachineDraft;
import dev.runnerprobe.parse.draft.Mps;
import dev.runnerprobe.parse.draft.Parser;
import dev.runnerprobe.parse.draft.PrintedValues;
import dev.runnerprobe.parse.draft.TextBlock;
import dev.runnerprobe.text.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The table that {@code nvidia-smi} prints by default.
 *
 * <p>It is read as a run of cells between bars, whatever the lines. A cell counts only once the bar
 * that closes it is seen, so a cut never gives half a value.
 */
final class SmiTable implements Parser {
  private static final String BANNER = "NVIDIA-SMI";
  static final List<String> KEYWORDS = List.of(BANNER, "Persistence-M", "Driver-Model", "TCC/WDDM");

  /** A table behind comment signs is part of a script, and shows some other machine. */
  private static final Pattern START = Pattern.compile("(?<!# \\| )NVIDIA-SMI(?: [\\d*]|$)");

  private static final Pattern TOOL = Pattern.compile("^NVIDIA-SMI([\\d.]+)[A-Z]");
  private static final Pattern DRIVER =
      Pattern.compile("^NVIDIA-SMI[\\d.*]+(?:Driver|KMD)Version:([\\d.]+)(?:CUDA|\\|)");
  private static final Pattern CUDA =
      Pattern.compile("^[^|]*?CUDA(?:UMD)?Version:(\\d+\\.(?:\\d+(?=\\|)|\\d(?![\\d*])))");
  private static final Pattern MIG_ROW = Pattern.compile("(\\d{1,3})(?: (?:\\d+|N/A)){3}");
  private static final Pattern PROCESS =
      Pattern.compile("(\\d{1,3}) (?:(?:\\d+|N/A) ){0,2}\\d+ ([CGMO+]{1,5}) (.*)", Pattern.DOTALL);

  private final Consumer<MachineDraft> found;
  private final TextBlock block = new TextBlock(1 << 18, 12);
  private boolean inProcesses;

  SmiTable(Consumer<MachineDraft> found) {
    this.found = found;
  }

  @Override
  public boolean read(Line line) {
    String text = line.text();
    int from = 0;
    if (text.contains(BANNER)) {
      for (Matcher start = START.matcher(text); start.find(); ) {
        if (!block.isEmpty()) {
          block.add(new Line(text.substring(from, start.start()), true), true);
          finish();
        }
        block.add(new Line(BANNER, true), true);
        from = start.start() + BANNER.length();
      }
    }
    boolean tabular = text.indexOf('|') >= 0 || text.contains("---");
    if (block.isEmpty() && (!tabular || text.contains("# | "))) {
      return false;
    }
    boolean more = block.add(line.with(text.substring(from)), tabular);
    boolean closed = inProcesses && text.endsWith("--+");
    inProcesses |= text.contains("rocesses:");
    if (closed || !more) {
      finish();
    }
    return !block.isEmpty();
  }

  @Override
  public void finish() {
    inProcesses = false;
    String text = block.take();
    MachineDraft seen = new MachineDraft(Vendor.NVIDIA);
    boolean banner = text.startsWith(BANNER);
    if (banner) {
      banner(TextBlock.squeeze(text.substring(0, Math.min(text.length(), 200))), seen);
    }
    body(cells(text), seen);
    // Other vendors copy the layout, so without the banner only a name tells whose it is.
    if (banner ? (seen.describes() || seen.driverCuda != null) : seen.namesNvidiaGpu()) {
      found.accept(seen);
    }
  }

  private static void banner(String squeezed, MachineDraft seen) {
    seen.driver = PrintedValues.driver(PrintedValues.find(DRIVER, squeezed), false);
    seen.driverCuda = PrintedValues.majorMinor(PrintedValues.find(CUDA, squeezed));
    // WSL runs a Linux nvidia-smi, numbered in three parts, on the Windows driver of its branch.
    Version tool = Version.parse(PrintedValues.find(TOOL, squeezed));
    Version driver = Version.parse(seen.driver);
    if (tool != null && driver != null && tool.length() == 3 && driver.length() == 2) {
      boolean wsl = tool.major() / 5 == driver.major() / 5 && tool.major() >= 470;
      seen.host = wsl ? HostValues.running(Host.Os.WSL) : seen.host;
    }
  }

  /** The closed cells after the banner's, up to the banner of another tool. */
  private static List<String> cells(String text) {
    List<String> cells = new ArrayList<>();
    int start = text.indexOf('|') + 1;
    for (int end = text.indexOf('|', start); end > 0; end = text.indexOf('|', start)) {
      String cell = text.substring(start, end).strip();
      if (cell.contains("Version:") || cell.contains("-SMI ")) {
        return cells;
      }
      cells.add(cell);
      start = end + 1;
    }
    String rest = text.substring(start).strip();
    cells.add(rest.startsWith("+-") ? rest : "");
    return cells;
  }

  private static void body(List<String> cells, MachineDraft seen) {
    int migs = indexOf(cells, "MIGdevices:");
    int processes = indexOf(cells, "rocesses:");
    int end = Math.min(migs, processes);
    List<String> rows = cells.subList(0, end);
    boolean allRead = SmiRows.read(rows, seen) && rows.stream().noneMatch(TextBlock::hasEllipsis);
    if (!seen.gpus.isEmpty() && allRead && end < cells.size() && seen.numberedFromZero()) {
      seen.extent = MachineDraft.Extent.ALL;
    }
    if (migs < processes) {
      count(cells.subList(migs, processes), MIG_ROW, Reading.MIG_DEVICES, seen);
    }
    List<String> processRows = cells.subList(processes, cells.size());
    count(processRows, PROCESS, Reading.COMPUTE_PROCESSES, seen);
    GpuIndex gpus = new GpuIndex(seen.gpus);
    processRows.stream()
        .map(PROCESS::matcher)
        .filter(Matcher::matches)
        .forEach(
            row ->
                gpus.at(Integer.parseInt(row.group(1)))
                    .forEach(gpu -> Mps.note(row.group(2), row.group(3), gpu)));
  }

  private static int indexOf(List<String> cells, String title) {
    return IntStream.range(0, cells.size())
        .filter(i -> TextBlock.squeeze(cells.get(i)).contains(title))
        .findFirst()
        .orElse(cells.size());
  }

  /** Counts each GPU's rows in one of the lower tables, if that is whole and not wrapped. */
  private static void count(List<String> cells, Pattern row, Reading reading, MachineDraft seen) {
    boolean closed = !cells.isEmpty() && cells.get(cells.size() - 1).startsWith("+-");
    Map<Integer, Integer> counts = new HashMap<>();
    boolean saysNone = false;
    for (String cell : cells) {
      Matcher match = row.matcher(cell);
      saysNone |= cell.startsWith("No running") || cell.startsWith("No MIG");
      if (match.matches()) {
        boolean counted = match.groupCount() == 1 || Mps.computes(match.group(2), match.group(3));
        counts.merge(Integer.valueOf(match.group(1)), counted ? 1 : 0, Integer::sum);
      } else if (cell.contains("***") || (cell.contains("\n") && !cell.startsWith("+-"))) {
        return;
      }
    }
    boolean whole = closed && (reading != Reading.MIG_DEVICES || endsTable(cells) || saysNone);
    if (whole && (saysNone || !counts.isEmpty())) {
      seen.gpus.forEach(gpu -> gpu.put(reading, counts.getOrDefault(gpu.index, 0).toString()));
    }
  }

  /** A rule also parts one GPU's instances from the next's; only a second one ends the table. */
  private static boolean endsTable(List<String> cells) {
    return TextBlock.squeeze(cells.get(cells.size() - 1)).contains("-++-");
  }
}
