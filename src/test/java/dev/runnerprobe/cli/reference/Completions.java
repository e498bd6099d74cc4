package dev.runnerprobe.cli.reference;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import picocli.CommandLine.Model.OptionSpec;

/** Completion scripts. picocli's own offers our choices in upper case, and has none for fish. */
final class Completions {
  private static final String NOTE = "# Generated from the commands: mvn test -Dregenerate\n";

  private Completions() {}

  static String bash(List<Page> pages) {
    StringBuilder values = new StringBuilder();
    StringBuilder words = new StringBuilder();
    Map<String, Set<String>> flagsByChoices = new LinkedHashMap<>();
    for (Page page : pages) {
      page.options().stream()
          .filter(Page::takesValue)
          .forEach(
              option ->
                  flagsByChoices
                      .computeIfAbsent(
                          Page.takesPath(option)
                              ? "return"
                              : "words='" + String.join(" ", Page.choices(option)) + "'",
                          any -> new TreeSet<>())
                      .add(option.longestName()));
      words.append(
          "    '%s') flags='%s' words='%s' ;;\n"
              .formatted(
                  page.name(),
                  page.options().stream().map(OptionSpec::longestName).collect(joining(" ")),
                  page.children().stream()
                      .map(child -> child.command().name())
                      .collect(joining(" "))));
    }
    flagsByChoices.forEach(
        (action, flags) ->
            values.append("    " + String.join(" | ", flags) + ") " + action + " ;;\n"));
    return NOTE
        + """
        # shellcheck shell=bash
        _runnerprobe() {
          local command=runnerprobe word flags words current=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
          # bash splits --format=json at the equals sign.
          [ "$before" != = ] || before=${COMP_WORDS[COMP_CWORD - 2]}
          [ "$current" != = ] || current=
          for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
            case "$command $word" in %s) command="$command $word" ;; esac
          done
          case $command in
        %s  esac
          [[ $current != -* ]] || words=$flags
          case $before in
        %s  esac
          read -r -d '' -a COMPREPLY < <(compgen -W "$words" -- "$current")
          return 0
        }
        complete -o default -F _runnerprobe runnerprobe
        """
            .formatted(
                pages.stream().skip(1).map(page -> "'" + page.name() + "'").collect(joining(" | ")),
                words,
                values);
  }

  static String zsh(List<Page> pages) {
    StringBuilder script = new StringBuilder("#compdef runnerprobe\n" + NOTE);
    for (Page page : pages) {
      script.append("\n" + function(page) + "_words() {\n  local line state\n  _arguments -C");
      for (OptionSpec option : page.options()) {
        List<String> choices = Page.choices(option);
        String action =
            Page.takesPath(option)
                ? "_files"
                : choices.isEmpty() ? " " : "(" + String.join(" ", choices) + ")";
        String meaning = "[" + Page.meaning(option).replaceAll("[\\[\\]:]", "\\\\$0") + "]";
        script.append(
            " \\\n    "
                + quoted(
                    (option.isMultiValue() ? "*" : "")
                        + option.longestName()
                        + (Page.takesValue(option)
                            ? "=" + meaning + ":" + option.paramLabel() + ":" + action
                            : meaning)));
      }
      if (page.children().isEmpty()) {
        script.append(
            page.command().positionalParameters().isEmpty() ? "" : " \\\n    '*:file:_files'");
      } else {
        String children =
            page.children().stream()
                .map(child -> child.command().name() + "\\:\"" + child.purpose() + "\"")
                .collect(joining(" "));
        script
            .append(
                " \\\n    "
                    + quoted("1:command:((" + children + "))")
                    + " \\\n    '*::argument:->rest'\n")
            .append(
                "  [[ $state == rest ]] && (($+functions[%s_$line[1]_words])) && %1$s_$line[1]_words"
                    .formatted(function(page)));
      }
      script.append("\n}\n");
    }
    return script + "\n_runnerprobe_words\n";
  }

  static String fish(List<Page> pages) {
    StringBuilder script = new StringBuilder(NOTE);
    for (Page page : pages) {
      List<String> conditions = new ArrayList<>();
      Stream.of(page.name().split(" "))
          .skip(1)
          .forEach(word -> conditions.add("__fish_seen_subcommand_from " + word));
      if (!page.children().isEmpty()) {
        conditions.add(
            page.children().stream()
                .map(child -> child.command().name())
                .collect(joining(" ", "not __fish_seen_subcommand_from ", "")));
      }
      String lead = "complete -c runnerprobe -n " + quoted(String.join("; and ", conditions));
      page.children()
          .forEach(
              child ->
                  script.append(
                      "%s -f -a %s -d %s\n"
                          .formatted(lead, child.command().name(), quoted(child.purpose()))));
      for (OptionSpec option : page.options()) {
        String value =
            !Page.takesValue(option)
                ? ""
                : Page.takesPath(option)
                    ? " -r"
                    : " -x -a " + quoted(String.join(" ", Page.choices(option)));
        script.append(
            "%s -l %s%s -d %s\n"
                .formatted(
                    lead, option.longestName().substring(2), value, quoted(Page.meaning(option))));
      }
    }
    return script.toString();
  }

  private static String function(Page page) {
    return "_" + page.name().replace(' ', '_');
  }

  private static String quoted(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }
}
