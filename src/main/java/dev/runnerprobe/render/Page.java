package dev.runnerprobe.render;

import static dev.runnerprobe.text.Escape.terminal;

import dev.runnerprobe.report.MachineEntry;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Text for a screen. Whatever it is given stays text. */
final class Page {
  private static final int NARROWEST_TEXT = 30;
  private static final int WIDEST_COLUMN = 56;

  enum Style {
    PLAIN(""),
    BOLD("1"),
    DIM("2"),
    GOOD("32"),
    DOUBTFUL("33"),
    BAD("31");

    private final String code;

    Style(String code) {
      this.code = code;
    }
  }

  private final Screen screen;
  private final StringBuilder text = new StringBuilder();

  Page(Screen screen) {
    this.screen = screen;
  }

  /** An empty line, unless there is one already or nothing above. */
  void gap() {
    if (!text.isEmpty() && text.charAt(text.length() - 2) != '\n') {
      text.append('\n');
    }
  }

  void line(String words, Style style) {
    line("", Style.PLAIN, words, style);
  }

  /**
   * Writes the words after their lead, wrapped so that they stay in a column. The lead is not
   * escaped.
   */
  void line(String lead, Style leadStyle, String words, Style style) {
    text.append(styled(lead, leadStyle));
    int indent = lead.length();
    if (screen.columns() - indent < NARROWEST_TEXT && !lead.isBlank()) {
      indent = 6;
      text.append('\n').append(" ".repeat(indent));
    }
    int room = Math.max(NARROWEST_TEXT, screen.columns() - indent);
    String rest = terminal(words);
    while (rest.length() > room) {
      int space = rest.lastIndexOf(' ', room);
      int cut = space > 0 ? space : rest.indexOf(' ', room);
      if (cut < 0) {
        break;
      }
      text.append(styled(rest.substring(0, cut), style)).append('\n').append(" ".repeat(indent));
      rest = terminal(rest.substring(cut + 1));
    }
    text.append(styled(rest, style)).append('\n');
  }

  /** A line that is not wrapped, as of a table. The lead is not escaped. */
  void verbatim(String lead, String words) {
    text.append(styled(lead, Style.DIM)).append(terminal(words)).append('\n');
  }

  /** A finding: its message, and for a problem its evidence and fix. */
  void finding(String severity, String message, @Nullable String evidence, @Nullable String fix) {
    boolean error = severity.equals(MachineEntry.ERROR);
    if (!error && !severity.equals(MachineEntry.WARNING)) {
      line("  i ", Style.DIM, message, Style.PLAIN);
      return;
    }
    line(error ? "  ✗ " : "  ! ", error ? Style.BAD : Style.DOUBTFUL, message, Style.PLAIN);
    if (evidence != null && !message.contains(evidence)) {
      line("    Seen: ", Style.DIM, evidence, Style.PLAIN);
    }
    if (fix != null) {
      line("    Fix:  ", Style.DIM, fix, Style.PLAIN);
    }
  }

  /** Escapes one field of each row, and pads it to a column's width. */
  static <T> Function<T, String> column(List<T> rows, Function<T, String> field) {
    int width =
        rows.stream()
            .mapToInt(row -> field.apply(row).length())
            .filter(length -> length <= WIDEST_COLUMN)
            .max()
            .orElse(0);
    return row ->
        terminal(field.apply(row)) + " ".repeat(Math.max(0, width - field.apply(row).length()) + 2);
  }

  private String styled(String words, Style style) {
    return screen.colour() && style != Style.PLAIN
        ? "\u001b[" + style.code + "m" + words + "\u001b[0m"
        : words;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
