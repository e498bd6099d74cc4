package dev.runnerprobe.cli.reference;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What the manual and the completions say of one command. */
record Page(CommandSpec command) {
  /** The command, then all that are under it. */
  static List<Page> all(CommandLine line) {
    Page top = new Page(line.getCommandSpec());
    return Stream.concat(
            Stream.of(top),
            top.children().stream().flatMap(child -> all(child.command.commandLine()).stream()))
        .toList();
  }

  List<Page> children() {
    return command.subcommands().values().stream()
        .map(CommandLine::getCommandSpec)
        .filter(child -> !child.usageMessage().hidden())
        .map(Page::new)
        .toList();
  }

  String name() {
    return command.qualifiedName();
  }

  String purpose() {
    return String.join(" ", command.usageMessage().description());
  }

  String synopsis() {
    return new CommandLine.Help(
            command, CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
        .synopsis(0)
        .strip()
        .replaceAll("\\s+", " ");
  }

  String footer() {
    return String.join("\n", command.usageMessage().footer()).formatted().strip();
  }

  List<OptionSpec> options() {
    return command.options().stream().filter(option -> !option.hidden()).toList();
  }

  /** Each parameter and flag as it is typed, and what it means. */
  Map<String, String> arguments() {
    Map<String, String> rows = new LinkedHashMap<>();
    command.positionalParameters().forEach(each -> rows.put(each.paramLabel(), meaning(each)));
    for (OptionSpec option : options()) {
      String value = takesValue(option) ? " " + option.paramLabel() : "";
      rows.put(String.join(", ", option.names()) + value, meaning(option));
    }
    return rows;
  }

  static boolean takesValue(OptionSpec option) {
    return option.arity().max() > 0;
  }

  static boolean takesPath(ArgSpec argument) {
    return argument.paramLabel().matches("FILE|DIR|PATH|REPORT");
  }

  /** Empty where the value is free. */
  static List<String> choices(OptionSpec option) {
    return option.type().isEnum()
        ? Stream.of(option.type().getEnumConstants())
            .map(each -> each.toString().toLowerCase(Locale.ROOT))
            .toList()
        : List.of();
  }

  static String meaning(ArgSpec argument) {
    return String.join(" ", argument.description());
  }
}
