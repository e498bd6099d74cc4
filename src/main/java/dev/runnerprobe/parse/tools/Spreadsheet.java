package dev.runnerprobe.parse.tools;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.runnerprobe.log.KeywordFilter;
import dev.runnerprobe.log.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a tool's CSV that a spreadsheet saved back into the lines that the tool printed. The header
 * gives the separator. All other lines pass unchanged.
 */
public final class Spreadsheet {
  /**
   * How the titles "name", "index", "device" and "Driver Version" end in a header. The whole words
   * are common in logs, and a keyword is looked up by its first three characters.
   */
  public static final List<String> KEYWORDS =
      Stream.concat(
              Stream.of("Name,", "NAME,", "ex,", "EX,", "Version,"),
              Stream.of("me", "ME", "ex", "EX", "ce", "Version")
                  .flatMap(end -> Stream.of(";", "\t", "\",", "\";", "\"\t").map(end::concat)))
          .toList();

  private static final KeywordFilter ANY_KEYWORD =
      new KeywordFilter(List.of(KEYWORDS, SmiCsv.KEYWORDS, RocmSmiData.CSV_KEYWORDS));
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t');
  private static final Pattern EMPTY_ROW = Pattern.compile("[\\s,;\"]*+");
  private static final int LONGEST = 20_000;
  private static final int MOST_LINES_IN_A_CELL = 10;

  private final Consumer<Line> out;
  private @Nullable SheetColumns columns;
  private char separator;

  /** The lines of a row whose quoted cell is still open. */
  private final List<Line> held = new ArrayList<>();

  public Spreadsheet(Consumer<Line> out) {
    this.out = out;
  }

  public void read(Line line) {
    String text = line.text();
    if (held.isEmpty()
        && text.length() < LONGEST
        && ANY_KEYWORD.in(text) != 0
        && readHeader(line)) {
      return;
    }
    if (columns == null) {
      out.accept(line);
    } else if (!held.isEmpty() || !EMPTY_ROW.matcher(text).matches()) {
      readRow(columns, line);
    }
  }

  public boolean isIdle() {
    return columns == null;
  }

  public void finish() {
    columns = null;
    held.forEach(out);
    held.clear();
  }

  private boolean readHeader(Line line) {
    for (char each : SEPARATORS) {
      SheetColumns found =
          line.text().indexOf(each) < 0 || !SheetColumns.mayBeHeader(line.text(), each)
              ? null
              : SheetColumns.of(line.text(), cells(line.text(), each));
      if (found != null) {
        columns = found;
        separator = each;
        out.accept(line.with(found.header()));
        return true;
      }
    }
    return false;
  }

  private void readRow(SheetColumns table, Line line) {
    held.add(line);
    String text = String.join(" ", held.stream().map(Line::text).toList());
    boolean bounded = text.length() < LONGEST && held.size() <= MOST_LINES_IN_A_CELL;
    List<String> cells = bounded ? cells(text, separator) : List.of();
    if (bounded && cells.isEmpty()) {
      return;
    }
    Line row = table.row(line.with(text), cells);
    if (row == null) {
      if (separator != ',' && text.indexOf(separator) >= 0) {
        // A row that cannot be read leaves the list incomplete.
        out.accept(new Line("...", false));
      }
      finish();
    } else {
      held.clear();
      out.accept(row);
    }
  }

  /** None where the quotes do not pair up. */
  private static List<String> cells(String row, char separator) {
    if (row.indexOf('"') < 0) {
      return Stream.of(row.split(String.valueOf(separator), -1)).map(String::strip).toList();
    }
    List<String> cells = new ArrayList<>();
    try (CsvParser parser =
        new CsvFactory().createParser(row.replace(separator + " \"", separator + "\""))) {
      parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token.isScalarValue()) {
          cells.add(parser.getText().strip());
        }
      }
      return cells;
    } catch (IOException unpaired) {
      return List.of();
    }
  }
}
