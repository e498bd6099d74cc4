package dev.runnerprobe.facts;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.text.Line;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code nvidia-smi --query-gpu=... --format=csv}. The columns come from the header, or without one
 * from the command line above the rows, or failing that from the form of the cells.
 */
final class SmiCsv implements Parser {
  private static final String PROBE_NODE_TITLE = "=== GPU memory (total / used / free, MiB) ===";
  static final List<String> CUES =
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

  private static final int LONGEST = 20_000;

  private final Consumer<Sighting> found;
  private List<String> fields = List.of();
  private Sighting seen = new Sighting(null);
  private boolean whole;

  /** The last row, held back until the next line shows that it did not wrap. */
  private @Nullable Line pending;

  SmiCsv(Consumer<Sighting> found) {
    this.found = found;
  }

  @Override
  public boolean read(Line line) {
    String text = line.text();
    List<String> header = text.length() > LONGEST ? List.of() : header(text);
    if (fields.isEmpty() && header.isEmpty() && !text.contains(", ")) {
      return false;
    }
    if (!fields.isEmpty() && header.isEmpty() && CsvRow.fits(fields, line)) {
      commit(false);
      pending = line;
      return true;
    }
    boolean announced = !fields.isEmpty() && pending == null && !whole;
    boolean remainder = header.isEmpty() && REMAINDER.matcher(text).matches();
    whole &= !remainder || !(line.open() || text.contains(",") || lastCellIsFree());
    whole &= !Passage.hasEllipsis(text);
    boolean afterTable = !fields.isEmpty();
    commit(remainder && (lastCellIsName() || !Character.isLetter(text.charAt(0))));
    finish();
    fields = header;
    whole = !announced && !SELECTION.matcher(text).find();
    // What follows a header without fitting it is a scrap of a wrapped row.
    if (header.isEmpty() && !afterTable && text.length() < LONGEST) {
      fields = CsvRow.guessFields(text);
      pending = fields.isEmpty() ? null : line;
      // Nothing shows where such rows began.
      whole = false;
    }
    return !fields.isEmpty();
  }

  @Override
  public void finish() {
    commit(false);
    report();
    fields = List.of();
  }

  private void report() {
    boolean named = seen.namesNvidiaGpu();
    boolean foreign = seen.gpus.stream().anyMatch(gpu -> gpu.name != null);
    boolean nvidia = named || seen.driver != null || fields.contains("compute_cap");
    boolean measured = fields.stream().anyMatch(field -> field.startsWith("memory."));
    // Other vendors' tools take the same query.
    if (!seen.gpus.isEmpty() && (nvidia || (measured && !foreign))) {
      seen.vendor = nvidia ? Machine.NVIDIA : null;
      seen.extent =
          whole && seen.numberedFromZero() ? Sighting.Extent.VISIBLE : Sighting.Extent.PART;
      seen.toolOrder = whole || fields.contains("index");
      found.accept(seen);
    }
    seen = new Sighting(null);
  }

  private void commit(boolean wrapped) {
    if (pending == null) {
      return;
    }
    GpuDraft gpu = new GpuDraft(seen.gpus.size());
    Sighting row = new Sighting(null);
    CsvRow.read(fields, new Line(pending.text(), pending.open() || wrapped), gpu, row);
    pending = null;
    boolean identified = fields.contains("index") || gpu.busId != null || gpu.uuid != null;
    // With --loop the same GPUs come again and again.
    if (seen.gpus.stream().anyMatch(known -> known.index == gpu.index || known.isSameDevice(gpu))
        || !Values.agree(seen.driver, row.driver)) {
      report();
      gpu.index = fields.contains("index") ? gpu.index : 0;
    } else if (!seen.gpus.isEmpty() && !identified && fields.contains("timestamp")) {
      whole = false;
      return;
    }
    seen.driver = Values.either(seen.driver, row.driver);
    row.symptoms.forEach(symptom -> seen.show(symptom.kind(), symptom.evidence()));
    seen.addGpu(gpu.index).absorb(gpu);
    whole &= seen.gpus.size() < Sighting.MOST_GPUS;
  }

  private boolean lastCellIsName() {
    return !fields.isEmpty() && CsvRow.isName(fields.get(fields.size() - 1));
  }

  private boolean lastCellIsFree() {
    return pending != null && lastCellIsName();
  }

  /** The columns that the line announces; none if it is no header. */
  private static List<String> header(String text) {
    if (text.equals(PROBE_NODE_TITLE)) {
      return List.of("index", "name", "memory.total", "memory.used", "memory.free");
    }
    String asked = text.contains("--query-gpu") ? Values.find(COMMAND, text) : null;
    List<String> fields = new ArrayList<>();
    for (String cell : requireNonNullElse(asked, text).split(",", -1)) {
      Matcher field = FIELD.matcher(cell.strip());
      if (!field.matches()) {
        return List.of();
      }
      fields.add(field.group(1));
    }
    return fields.stream().anyMatch(CsvRow::isKnown) ? fields : List.of();
  }
}
