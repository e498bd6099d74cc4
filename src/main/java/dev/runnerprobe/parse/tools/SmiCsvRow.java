package dev.runnerprobe.parse.tools;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.facts.Reading;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.log.Line;
import dev.runnerprobe.parse.draft.GpuDraft;
import dev.runnerprobe.parse.draft.GpuNames;
import dev.runnerprobe.parse.draft.MachineDraft;
import dev.runnerprobe.parse.draft.PrintedValues;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One row of {@code nvidia-smi --query-gpu}. */
public final class SmiCsvRow {
  /** A column that people add to tell machines apart. */
  static final String HOST = "hostname";

  private static final Map<String, Reading> READINGS = new HashMap<>();

  /** Each field that is read, by its letters and digits. */
  private static final Map<String, String> TITLES = new HashMap<>();

  private static final Pattern PUNCTUATION = Pattern.compile("[\\s._-]+");
  private static final Pattern LOAD =
      Pattern.compile("[\\d.]+ (?:%|W|MHz)|\\d{4}/\\d\\d/\\d\\d .*");
  private static final Pattern STAND_IN =
      Pattern.compile("\\[.*\\]|N/A|ERR!|Unknown Error|.*\\*{3}.*");
  private static final Pattern MEMORY = Pattern.compile("(\\d{1,9})( MiB)?");
  private static final Pattern TROUBLE = Pattern.compile("ERR!|\\[?GPU requires reset\\]?");
  private static final Pattern NAME = Pattern.compile("[A-Za-z][^:=|]{0,80}");
  private static final Map<String, Pattern> FORMS =
      Map.of(
          "index", Pattern.compile("\\d{1,3}"),
          "name", NAME,
          "gpu_name", NAME,
          "driver_version", Pattern.compile("\\d+\\.[\\d.]+"),
          "compute_cap", Pattern.compile("\\d+\\.\\d+"),
          "pci.bus_id", Pattern.compile(PrintedValues.BUS),
          "memory.total", MEMORY,
          "memory.used", MEMORY,
          "memory.free", MEMORY);

  static {
    for (Reading reading : Reading.values()) {
      reading.fields().forEach(field -> READINGS.put(field, reading));
    }
    Stream.of(
            FORMS.keySet(),
            READINGS.keySet(),
            List.of("count", "uuid", "gpu_uuid", "gpu_bus_id", "kmd_version"))
        .flatMap(Collection::stream)
        .forEach(field -> TITLES.put(letters(field), field));
  }

  private SmiCsvRow() {}

  static boolean isKnown(String field) {
    return FORMS.containsKey(field) || READINGS.containsKey(field);
  }

  /** The field that a title such as "Driver Version" represents, if it is one that is read. */
  static @Nullable String fieldTitled(String title) {
    return TITLES.get(letters(title));
  }

  private static String letters(String title) {
    return PUNCTUATION.matcher(title).replaceAll("").toLowerCase(Locale.ROOT);
  }

  static boolean isName(String field) {
    return field.equals("name") || field.equals("gpu_name");
  }

  /**
   * The fields of a row that has no header, as far as its cells' forms tell; none if it is not a
   * row. A size alone may be the total, the used or the free memory, so it is left unread.
   */
  static List<String> guessFields(String row) {
    List<String> cells = List.of(row.split(", ", -1));
    boolean units =
        cells.stream().anyMatch(cell -> cell.endsWith(" MiB") && MEMORY.matcher(cell).matches());
    List<String> fields = new ArrayList<>();
    for (String cell : cells) {
      if (GpuNames.looksNvidia(cell)) {
        fields.add("name");
      }
      // Without units, watts look like a driver in two parts.
      else if (PrintedValues.driver(cell, !units) != null) {
        fields.add("driver_version");
      } else if (cell.contains(",") || cell.length() > 45) {
        return List.of();
      } else {
        fields.add(guessField(cell));
      }
    }
    boolean sure =
        Collections.frequency(fields, "name") == 1 && (units || fields.contains("driver_version"));
    return sure && Collections.frequency(fields, "driver_version") < 2 ? fields : List.of();
  }

  private static String guessField(String cell) {
    if (PrintedValues.busId(cell) != null) {
      return "pci.bus_id";
    }
    if (PrintedValues.uuid(cell) != null) {
      return "uuid";
    }
    return LOAD.matcher(cell).matches() ? "utilization" : "";
  }

  /** Whether the line has a cell of the right form for each field. */
  public static boolean fits(List<String> fields, Line line) {
    String[] cells = line.text().split(",", fields.size() + 1);
    if (cells.length != fields.size()) {
      return false;
    }
    for (int i = 0; i < cells.length; i++) {
      String cell = cells[i].strip();
      Pattern form = FORMS.get(fields.get(i));
      boolean excused =
          (line.open() && i > 0 && i == cells.length - 1)
              || (STAND_IN.matcher(cell).matches() && !fields.get(i).equals("index"));
      if (form != null && !excused && !form.matcher(cell).matches()) {
        return false;
      }
    }
    // Any line of text has the form of a lone name.
    return cells.length > 1
        || (isName(fields.get(0))
            ? GpuNames.looksNvidia(cells[0])
            : FORMS.containsKey(fields.get(0)));
  }

  /** Reads a line that {@link #fits}; the driver and any symptom go to {@code seen}. */
  public static void read(List<String> fields, Line line, GpuDraft gpu, MachineDraft seen) {
    String[] cells = line.text().split(",", -1);
    for (int i = 0; i < cells.length; i++) {
      String field = fields.get(i);
      String cell = cells[i].strip();
      boolean cut = line.open() && i == cells.length - 1;
      cell(field, cell, cut, gpu, seen);
      // A healthy GPU gives "Unknown Error" for some fields, but not for these.
      boolean vital = isName(field) || field.equals("memory.total");
      if (TROUBLE.matcher(cell).matches() || (vital && cell.contains("Unknown Error"))) {
        seen.show(Symptom.Kind.GPU_ERROR_STATE, field + ": " + cell);
      } else if (cell.contains("GPU is lost")) {
        seen.show(Symptom.Kind.GPU_LOST, field + ": " + cell);
      }
    }
  }

  private static void cell(
      String field, String cell, boolean cut, GpuDraft gpu, MachineDraft seen) {
    switch (field) {
      case "index" ->
          gpu.index = cut ? gpu.index : requireNonNullElse(PrintedValues.integer(cell), 0);
      case "name", "gpu_name" -> gpu.name = cut ? null : GpuNames.of(cell);
      case "driver_version", "kmd_version" ->
          seen.driver = PrintedValues.either(PrintedValues.driver(cell, cut), seen.driver);
      case "pci.bus_id", "gpu_bus_id" -> gpu.busId = PrintedValues.busId(cell);
      case "uuid", "gpu_uuid" -> gpu.uuid = PrintedValues.uuid(cell);
      case HOST -> seen.hostName = cut ? null : GpuNames.of(cell);
      case "compute_cap" -> gpu.capability = PrintedValues.majorMinor(cell);
      case "memory.total" -> gpu.totalMib = memory(cell, cut);
      case "memory.used" -> gpu.usedMib = memory(cell, cut);
      case "memory.free" -> gpu.freeMib = memory(cell, cut);
      default -> {
        Reading reading = READINGS.get(field);
        if (reading != null && !cut) {
          gpu.put(reading, cell);
        }
      }
    }
  }

  private static @Nullable Long memory(String cell, boolean cut) {
    Matcher size = MEMORY.matcher(cell);
    return size.matches() && (!cut || size.group(2) != null) ? Long.valueOf(size.group(1)) : null;
  }
}
