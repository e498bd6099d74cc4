package dev.runnerprobe.cli;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Help;
import picocli.CommandLine.Help.Column;
import picocli.CommandLine.Help.TextTable;
import picocli.CommandLine.IHelpSectionRenderer;

/** The commands in the help, grouped by the user's job as the manual is. */
final class CommandList implements IHelpSectionRenderer {
  private static final List<Map.Entry<String, List<String>>> GROUPS =
      List.of(
          Map.entry("Set up", List.of("init", "dispatch", "analyze")),
          Map.entry("Choose a build", List.of("fit", "inspect", "audit")),
          Map.entry("Watch the fleet", List.of("fleet", "check")),
          Map.entry("Red runs", List.of("report", "history", "heal", "quarantine", "release")),
          Map.entry("Run workflows", List.of("workflow")));

  @Override
  public String render(Help help) {
    StringBuilder text = new StringBuilder();
    int longest = help.subcommands().keySet().stream().mapToInt(String::length).max().orElse(0);
    int width = help.commandSpec().usageMessage().width();
    for (Map.Entry<String, List<String>> group : GROUPS) {
      TextTable table =
          TextTable.forColumns(
              help.colorScheme(),
              new Column(longest + 2, 2, Column.Overflow.SPAN),
              new Column(width - longest - 2, 2, Column.Overflow.WRAP));
      table.indentWrappedLines = 0;
      for (String name : group.getValue()) {
        Stream.ofNullable(help.subcommands().get(name))
            .forEach(
                command ->
                    table.addRowValues(
                        name, command.commandSpec().usageMessage().description()[0]));
      }
      text.append(help.createHeading("%n" + group.getKey() + ":%n")).append(table);
    }
    return text.toString();
  }
}
