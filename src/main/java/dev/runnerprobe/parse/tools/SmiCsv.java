package dev.runnerprobe.parse.tools;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.log.Line;
import dev.runnerprobe.parse.draft.GpuDraft;
import dev.runnerprobe.parse.draft.MachineDraft;
import dev.runnerprobe.parse.draft.Parser;
import dev.runnerprobe.parse.draft.PrintedValues;
import dev.runnerprobe.parse.draft.TextBlock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code nvidia-smi --query-gpu=... --format=csv}. The columns come from the header, or without one
 * from the command line above the rows, or failing that from the form of the cells.
 */
final class SmiCsv implements Parser {
  private static final String PROBE_NODE_TITLE = "=== GPU memory (total / used / free, MiB) ===";
  static final List<String> KEYWORDS =
      List.of(
          "--query-gpu",
          "NVIDIA ",
          "Tesla ",
          "GeForce ",
          "Quadro ",
          "name,",
          ", name",
          "memory.total",
          "memory.used",
          "memory.free",
          "driver_version",
          "compute_cap",
          "pci.bus_id",
          "temperature.gpu",
          "ecc.errors",
          PROBE_NODE_TITLE);

  private static final Pattern COMMAND =
      Pattern.compile("nvidia-smi(?:\\.exe)? .{0,100}?--query-gpu[= ][\"']?([\\w.,]++)");
  private static final Pattern FIELD = Pattern.compile("([a-z][\\w.]*+)(?: \\[[\\w%/]+\\])?");
  private static final Pattern SELECTION = Pattern.compile(" (?:-i|--id)[ =\\d]|\\|");

  /** What the rest of a wrapped row looks like. */
  private static final Pattern REMAINDER = Pattern.compile("[\\w .*()/%\\[\\]-]{1,40}(?:,.*)?");

  private static final Pattern LOOP =
      Pattern.compile(" (?:-l(?:ms)?|--loop(?:-ms)?)(?:[ =\\d]|$)|\\b(?:watch|do) .*nvidia-smi");

  private static final int LONGEST = 20_000;

  /** What the line above the rows shows of the command. */
  private enum Command {
    UNSEEN,
    ONCE,
    LOOP
  }

  private final Consumer<MachineDraft> found;
  private List<String> fields = List.of();
  private MachineDraft seen = new MachineDraft(null);
  private final Set<String> ids = new HashSet<>();
  private Command command = Command.UNSEEN;
  private boolean whole;

  /** Whether a row without a header begins with its number, as all before it did. */
  private boolean numbered;

  /** The machine's GPUs by the field {@code count}, else 0. */
  private int count;

  /** The last row, held back until the next line shows that it did not wrap. */
  private @Nullable Line pending;

  SmiCsv(Consumer<MachineDraft> found) {
    this.found = found;
  }

  @Override
  public boolean read(Line line) {
    String text = line.text();
    List<String> header = text.length() > LONGEST ? List.of() : header(text);
    if (fields.isEmpty() && header.isEmpty() && !text.contains(", ")) {
      return false;
    }
    if (!fields.isEmpty() && header.isEmpty() && SmiCsvRow.fits(fields, line)) {
      commit(false);
      pending = line;
      return true;
    }
    boolean belowCommand = !fields.isEmpty() && pending == null;
    boolean selected = belowCommand && !whole;
    boolean remainder = header.isEmpty() && REMAINDER.matcher(text).matches();
    whole &=
        !remainder || !(line.open() || text.contains(",") || (pending != null && lastCellIsName()));
    whole &= !TextBlock.hasEllipsis(text) && !(header.isEmpty() && isUnreadRow(text));
    boolean afterTable = !fields.isEmpty();
    commit(remainder && (lastCellIsName() || !Character.isLetter(text.charAt(0))));
    finish();
    fields = header;
    command =
        text.contains("--query-gpu") ? command(text) : belowCommand ? command : Command.UNSEEN;
    whole = !selected && !SELECTION.matcher(text).find();
    numbered = false;
    // What follows a header without fitting it is a scrap of a wrapped row.
    if (header.isEmpty() && !afterTable && text.length() < LONGEST) {
      fields = SmiCsvRow.guessFields(text);
      pending = fields.isEmpty() ? null : line;
      // Nothing shows where such rows began.
      whole = false;
      numbered = true;
    }
    return !fields.isEmpty();
  }

  @Override
  public void finish() {
    commit(false);
    report();
    fields = List.of();
  }

  private static Command command(String line) {
    return line.length() < LONGEST && LOOP.matcher(line).find() ? Command.LOOP : Command.ONCE;
  }

  private boolean isUnreadRow(String text) {
    return fields.size() > 2 && text.split(",", -1).length == fields.size();
  }

  private void report() {
    boolean named = seen.namesNvidiaGpu();
    boolean foreign = seen.gpus.stream().anyMatch(gpu -> gpu.name != null);
    boolean nvidia = named || seen.driver != null || fields.contains("compute_cap");
    boolean measured = fields.stream().anyMatch(field -> field.startsWith("memory."));
    // Other vendors' tools take the same query.
    if (!seen.gpus.isEmpty() && (nvidia || (measured && !foreign))) {
      boolean counted = !ids.isEmpty() || numbered || dropRepeats();
      boolean all = whole && counted && seen.numberedFromZero() && seen.gpus.size() >= count;
      seen.vendor = nvidia ? Vendor.NVIDIA : null;
      seen.extent = all ? MachineDraft.Extent.VISIBLE : MachineDraft.Extent.PART;
      seen.toolOrder = whole || fields.contains("index");
      found.accept(seen);
    }
    seen = new MachineDraft(null);
    ids.clear();
    count = 0;
  }

  /** Keeps the rows that must be GPUs of their own, and returns whether no other is one. */
  private boolean dropRepeats() {
    int rows = seen.gpus.size();
    int length = count > 0 ? Math.min(count, rows) : CsvRounds.shortest(seen.gpus);
    if (command == Command.ONCE
        || (command == Command.UNSEEN
            && (length == rows || (count == 0 && CsvRounds.isOneRound(fields, rows))))) {
      return true;
    }
    CsvRounds.keepFirst(seen.gpus, length);
    seen.symptoms.removeIf(symptom -> symptom.kind() == Symptom.Kind.TOO_MANY_GPUS);
    return count > 0;
  }

  private void commit(boolean wrapped) {
    if (pending == null) {
      return;
    }
    String text = pending.text();
    GpuDraft gpu = new GpuDraft(seen.gpus.size());
    MachineDraft row = new MachineDraft(null);
    SmiCsvRow.read(fields, new Line(text, pending.open() || wrapped), gpu, row);
    pending = null;
    List<String> own =
        Stream.of(fields.contains("index") ? String.valueOf(gpu.index) : null, gpu.busId, gpu.uuid)
            .filter(Objects::nonNull)
            .toList();
    // With --loop the same GPUs come again and again.
    if (own.stream().anyMatch(ids::contains)
        || (numbered && gpu.index > 0 && text.startsWith("0, "))
        || !PrintedValues.agree(seen.driver, row.driver)
        || !PrintedValues.agree(seen.hostName, row.hostName)) {
      report();
      gpu.index = fields.contains("index") ? gpu.index : 0;
    }
    numbered &= text.startsWith(gpu.index + ", ");
    if (seen.gpus.size() < MachineDraft.MOST_GPUS) {
      ids.addAll(own);
    }
    if (fields.contains("count")) {
      String stated = text.split(",", -1)[fields.indexOf("count")].strip();
      count = requireNonNullElse(PrintedValues.integer(stated), count);
    }
    seen.driver = PrintedValues.either(seen.driver, row.driver);
    seen.hostName = PrintedValues.either(seen.hostName, row.hostName);
    row.symptoms.forEach(symptom -> seen.show(symptom.kind(), symptom.evidence()));
    seen.addGpu(gpu.index).absorb(gpu);
  }

  private boolean lastCellIsName() {
    return !fields.isEmpty() && SmiCsvRow.isName(fields.get(fields.size() - 1));
  }

  /** The columns that the line announces; none if it is not a header. */
  private static List<String> header(String text) {
    if (text.equals(PROBE_NODE_TITLE)) {
      return List.of("index", "name", "memory.total", "memory.used", "memory.free");
    }
    String asked = text.contains("--query-gpu") ? PrintedValues.find(COMMAND, text) : null;
    List<String> fields = new ArrayList<>();
    for (String cell : requireNonNullElse(asked, text).split(",", -1)) {
      Matcher field = FIELD.matcher(cell.strip());
      if (!field.matches()) {
        return List.of();
      }
      fields.add(field.group(1));
    }
    return fields.stream().anyMatch(SmiCsvRow::isKnown) ? fields : List.of();
  }
}
