package dev.runnerprobe.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README, or a page under docs. */
public record ManualPage(Path file) {
  public static final ManualPage README = new ManualPage(Path.of("README.md"));

  /** In the output that a page shows, this line stands for lines that are left out. */
  private static final String GAP = "[…]\n";

  public static ManualPage of(String name) {
    return new ManualPage(Path.of("docs", name));
  }

  /** The README first. */
  public static List<ManualPage> all() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("docs"))) {
      return Stream.concat(
              Stream.of(README),
              files.filter(file -> file.toString().endsWith(".md")).map(ManualPage::new))
          .toList();
    }
  }

  public String text() throws IOException {
    return Files.readString(file);
  }

  /** The bodies of the fenced blocks whose language matches the pattern. */
  public List<String> blocks(String language) throws IOException {
    return Pattern.compile("(?s)```(?:" + language + ")\\n(.*?)```")
        .matcher(text())
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  /** Holds the tables that have this head to their rows, in order, as {@link Golden} does. */
  public void checkTables(String head, Stream<Stream<List<String>>> tables) throws IOException {
    Iterator<String> bodies =
        tables.map(rows -> rows.map(ManualPage::row).collect(joining())).iterator();
    String renewed =
        Pattern.compile("(" + Pattern.quote(head) + "\n\\|[-|]+\n)(?:\\|.*\n)*")
            .matcher(text())
            .replaceAll(table -> Matcher.quoteReplacement(table.group(1) + bodies.next()));
    assertThat(bodies).as("tables that %s lacks", file).isExhausted();
    Golden.check(file, renewed);
  }

  public static String row(List<String> cells) {
    return cells.stream()
        .map(cell -> cell.replace("|", "\\|"))
        .collect(joining(" | ", "| ", " |\n"));
  }

  /**
   * Runs a command on a terminal of 100 columns, and holds to it what the page shows under {@code $
   * runnerprobe COMMAND}.
   */
  public void checkOutput(Clock clock, Path folder, Map<String, String> environment, String command)
      throws IOException {
    Matcher shown =
        Pattern.compile("(?ms)^\\$ runnerprobe " + Pattern.quote(command) + "\n(.*?)^(?:\\$ |```)")
            .matcher(text());
    assertThat(shown.find()).as("%s shows: %s", file, command).isTrue();
    Map<String, String> terminal = new HashMap<>(environment);
    terminal.putAll(Map.of("COLUMNS", "100", "NO_COLOR", "1"));
    assertThat(Run.run(clock, folder, terminal, "", true, command.split(" ")).out())
        .matches(
            Stream.of(shown.group(1).split(Pattern.quote(GAP), -1))
                .map(Pattern::quote)
                .collect(joining("(?:.*\n)+")));
  }
}
