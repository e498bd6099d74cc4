package dev.runnerprobe.parse.tools;

import dev.runnerprobe.log.Line;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of a {@link Spreadsheet} that a tool printed, and their values as it prints them. */
final class SheetColumns {
  private static final Pattern TITLE = Pattern.compile("(.*?)(?: ?[\\[(]([\\w%/ ]+)[\\])])?");
  private static final Pattern HOST =
      Pattern.compile("(?i)(?:host|node|machine|server|runner)(?:[ _]?name)?");
  private static final Pattern GROUPED = Pattern.compile("\\d{1,3}(?:[,. ']\\d{3})+(?: MiB)?");
  private static final Pattern DECIMAL_COMMA = Pattern.compile("^(\\d+),(\\d+(?: W)?)$");
  private static final Pattern ZERO_FRACTION = Pattern.compile("^(\\d+)\\.0+$");

  /** A separator or a quote that {@code nvidia-smi} never prints. */
  private static final Pattern SAVED = Pattern.compile("[\";\\t]|,(?! |$)");

  private static final String ROCM_FIRST = "device";
  private static final Pattern ROCM_OWN = Pattern.compile("device,[A-Z][^\"]*[^\",]");

  /** For each column its field; null for one that someone added. */
  private final List<@Nullable String> fields;

  private final boolean rocm;
  private String lastCell = "";

  private SheetColumns(List<@Nullable String> fields, boolean rocm) {
    this.fields = fields;
    this.rocm = rocm;
  }

  /** A quick test that keeps other lines from the CSV parser. */
  static boolean mayBeHeader(String line, char separator) {
    return line.indexOf('=') < 0
        && Stream.of(line.replace("\"", "").split(String.valueOf(separator), 0))
            .anyMatch(
                cell ->
                    cell.strip().equalsIgnoreCase(ROCM_FIRST)
                        || SmiCsvRow.isKnown(String.valueOf(field(cell.strip()))));
  }

  /** Null if the line is not a tool's header. */
  static @Nullable SheetColumns of(String line, List<String> titles) {
    List<@Nullable String> fields = new ArrayList<>();
    if (titles.contains(ROCM_FIRST) && RocmSmiData.hasOwnField("," + String.join(",", titles))) {
      titles.forEach(title -> fields.add(title.isEmpty() ? null : title));
      // The tool itself quotes no comma, so its own lines must not be split here.
      return ROCM_OWN.matcher(line.strip()).matches() ? null : new SheetColumns(fields, true);
    }
    for (String title : titles) {
      String field = field(title);
      // The first row was joined to the header.
      if (field == null
          && title.matches("\\S*[._].* .*")
          && SmiCsvRow.isKnown(title.split(" ", 2)[0])) {
        return null;
      }
      fields.add(fields.contains(field) ? null : field);
    }
    // A command line names fields too, and prose may have one such word.
    boolean header =
        !line.contains("--query")
            && fields.stream().filter(Objects::nonNull).count() > 1
            && fields.stream().anyMatch(field -> field != null && SmiCsvRow.isKnown(field));
    return header ? new SheetColumns(fields, false) : null;
  }

  private static @Nullable String field(String title) {
    Matcher parts = TITLE.matcher(title);
    if (title.length() > 100 || !parts.matches()) {
      return null;
    }
    String field = SmiCsvRow.fieldTitled(parts.group(1));
    if (field == null) {
      String name = parts.group(1).toLowerCase(Locale.ROOT);
      return HOST.matcher(name).matches()
          ? SmiCsvRow.HOST
          : CsvRounds.varies(name) ? name.replace(' ', '.') : null;
    }
    boolean converted =
        parts.group(2) != null && !parts.group(2).replace(" ", "").equalsIgnoreCase("MiB");
    return field.startsWith("memory.") && converted ? field + ".converted" : field;
  }

  String header() {
    return joined(kept());
  }

  private List<String> kept() {
    return fields.stream().flatMap(Stream::ofNullable).toList();
  }

  /** Null if the line is not a row of this table. */
  @Nullable Line row(Line line, List<String> cells) {
    boolean saved = SAVED.matcher(line.text()).find();
    List<String> values = new ArrayList<>();
    for (int i = 0; i < Math.max(fields.size(), cells.size()); i++) {
      String field = i < fields.size() ? fields.get(i) : null;
      if (i >= cells.size()
          ? (field != null || !saved)
          : (i >= fields.size() && !cells.get(i).isEmpty())) {
        return null;
      }
      if (field != null) {
        values.add(rocm ? rocmValue(field, cells.get(i)) : value(field, cells.get(i), saved));
      }
    }
    // Many spreadsheets end a file without a line break. A log that was cut ends so too.
    String last = cells.get(cells.size() - 1);
    boolean whole = saved || last.equals(lastCell) || fields.get(fields.size() - 1) == null;
    lastCell = last;
    Line row = new Line(joined(values), line.open() && !whole);
    return saved || rocm || SmiCsvRow.fits(kept(), row) ? row : null;
  }

  private String joined(List<String> cells) {
    if (!rocm) {
      return String.join(", ", cells);
    }
    List<String> ordered = new ArrayList<>(cells);
    ordered.add(0, ordered.remove(kept().indexOf(ROCM_FIRST)));
    return String.join(",", ordered);
  }

  private static String rocmValue(String field, String cell) {
    return field.endsWith("(B)") && GROUPED.matcher(cell).matches()
        ? cell.replaceAll("\\D", "")
        : cell.replaceAll(",(?! )", ", ");
  }

  /** Undoes what a spreadsheet does to a cell that it takes for a number. */
  private static String value(String field, String cell, boolean saved) {
    String text = cell.startsWith("'") ? cell.substring(1) : cell;
    if (field.startsWith("memory.") && GROUPED.matcher(text).matches()) {
      return text.replaceAll("[,. '](?=\\d)", "");
    }
    text = DECIMAL_COMMA.matcher(text).replaceFirst("$1.$2").replace(',', ' ');
    if (text.isEmpty()) {
      return saved ? "[N/A]" : text;
    }
    return switch (field) {
      case "compute_cap" -> saved && text.matches("\\d{1,2}") ? text + ".0" : text;
      case "driver_version" -> saved && text.matches("\\d{3}\\.\\d") ? text + "0" : text;
      default -> ZERO_FRACTION.matcher(text).replaceFirst("$1");
    };
  }
}
