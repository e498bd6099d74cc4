package dev.runnerprobe.cli.reference;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.testing.ManualPage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The commands' help as man pages and as Markdown. */
final class Manual {
  private Manual() {}

  static String man(Page page) {
    String title = page.name().replace(' ', '-');
    StringBuilder roff =
        new StringBuilder(".\\\" Generated from the commands: mvn test -Dregenerate\n");
    roff.append(
            ".TH \"%s\" 1 \"\" runnerprobe \"runnerprobe manual\"\n.ad l\n.nh\n"
                .formatted(title.toUpperCase(Locale.ROOT)))
        .append(".SH NAME\n" + escaped(title + " - " + page.purpose()) + "\n")
        .append(".SH SYNOPSIS\n" + escaped(page.synopsis()) + "\n");
    Map<String, String> children = new LinkedHashMap<>();
    page.children().forEach(child -> children.put(child.command().name(), child.purpose()));
    roff.append(section("COMMANDS", children)).append(section("OPTIONS", page.arguments()));
    if (!page.footer().isEmpty()) {
      String[] parts = page.footer().split("\\n*Examples:\\n");
      roff.append(
              parts[0].isEmpty()
                  ? ""
                  : ".SH NOTES\n" + escaped(parts[0]).replace("\n\n", "\n.PP\n") + "\n")
          .append(
              parts.length == 1
                  ? ""
                  : ".SH EXAMPLES\n.nf\n" + escaped(parts[1].stripIndent()) + "\n.fi\n");
    }
    roff.append(section("EXIT STATUS", page.command().root().usageMessage().exitCodeList()));
    Stream<String> others =
        Stream.concat(
            Stream.ofNullable(page.command().parent()).map(parent -> parent.qualifiedName()),
            page.children().stream().map(Page::name));
    return roff
        + ".SH SEE ALSO\n"
        + others
            .map(name -> ".BR " + escaped(name.replace(' ', '-')) + " (1)")
            .collect(joining(",\n"))
        + "\n";
  }

  /** Flags that mean the same in several commands are listed once. */
  static String markdown(List<Page> pages) {
    List<Page> leaves = pages.stream().filter(page -> page.children().isEmpty()).toList();
    Map<Map.Entry<String, String>, List<String>> takers = new LinkedHashMap<>();
    for (Page page : leaves) {
      page.arguments()
          .forEach(
              (flag, meaning) ->
                  takers
                      .computeIfAbsent(Map.entry(flag, meaning), any -> new ArrayList<>())
                      .add(shortName(page)));
    }
    takers.values().removeIf(names -> names.size() == 1);
    StringBuilder text =
        new StringBuilder(
            "# Commands\n\n<!-- Generated from the commands: mvn test -Dregenerate -->\n\n");
    text.append(
            "Results go to standard output, and progress to standard error. Times read `90s`, `10m` or `1h`.\n\n")
        .append("| Exit | Meaning |\n|---|---|\n");
    pages
        .get(0)
        .command()
        .usageMessage()
        .exitCodeList()
        .forEach((code, meaning) -> text.append(row(code, meaning)));
    for (Page page : leaves) {
      text.append(
          "\n## %s\n\n%s\n\n```text\n%s\n\n%s\n```\n"
              .formatted(shortName(page), page.purpose(), page.synopsis(), page.footer()));
      String own =
          page.arguments().entrySet().stream()
              .filter(entry -> !takers.containsKey(entry))
              .map(entry -> row("`" + entry.getKey() + "`", entry.getValue()))
              .collect(joining());
      text.append(own.isEmpty() ? "" : "\n| Argument | Meaning |\n|---|---|\n" + own);
    }
    text.append("\n## Shared flags\n\n| Flag | Meaning | Commands |\n|---|---|---|\n");
    takers.forEach(
        (flag, names) ->
            text.append(
                row("`" + flag.getKey() + "`", flag.getValue(), commandsThatTake(names, leaves))));
    return text.toString();
  }

  private static String commandsThatTake(List<String> names, List<Page> leaves) {
    List<String> others =
        leaves.stream().map(Manual::shortName).filter(name -> !names.contains(name)).toList();
    if (others.isEmpty()) {
      return "all";
    }
    return others.size() < names.size()
        ? "all but " + String.join(", ", others)
        : String.join(", ", names);
  }

  private static String shortName(Page page) {
    return page.name().substring(page.name().indexOf(' ') + 1);
  }

  private static String row(String... cells) {
    return ManualPage.row(List.of(cells));
  }

  private static String section(String title, Map<String, String> rows) {
    return rows.isEmpty()
        ? ""
        : rows.entrySet().stream()
            .map(
                row ->
                    ".TP\n\\fB" + escaped(row.getKey()) + "\\fR\n" + escaped(row.getValue()) + "\n")
            .collect(joining("", ".SH " + title + "\n", ""));
  }

  private static String escaped(String text) {
    return text.replace("\\", "\\e")
        .replace("-", "\\-")
        .replace("'", "\\(aq")
        .replaceAll("(?m)^\\.", "\\\\&.");
  }
}
