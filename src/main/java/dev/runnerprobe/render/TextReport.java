package dev.runnerprobe.render;

import static dev.runnerprobe.text.Escape.terminal;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.report.Drift;
import dev.runnerprobe.report.Node;
import dev.runnerprobe.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A report for a terminal, a log or a plain file. */
final class TextReport {
  private static final int NARROWEST_TEXT = 30;
  private static final int WIDEST_NAME = 24;

  private enum Style {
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

  TextReport(Screen screen) {
    this.screen = screen;
  }

  String render(Report report) {
    for (Node node : report.nodes()) {
      text.append(text.isEmpty() ? "" : "\n");
      node(node);
    }
    drift(requireNonNullElse(report.drift(), List.of()));
    Summary.source(report)
        .ifPresent(
            source -> {
              text.append('\n');
              line("", Style.PLAIN, source, Style.DIM);
            });
    return text.toString();
  }

  private void drift(List<Drift> drift) {
    if (!drift.isEmpty()) {
      text.append('\n');
      line("", Style.PLAIN, "Drift", Style.BOLD);
      drift.forEach(
          change ->
              line(
                  "  ! ",
                  Style.DOUBTFUL,
                  change.target() + ": " + DriftText.change(change, value -> value),
                  Style.PLAIN));
    }
  }

  private void node(Node node) {
    line(
        "",
        Style.PLAIN,
        Stream.concat(Stream.of(node.target()), Summary.machine(node).stream())
            .collect(joining(" · ")),
        Style.BOLD);
    text.append('\n');
    line("  ", Style.PLAIN, Summary.answer(node, name -> name), Style.BOLD);
    profiles(Summary.shown(node));
    text.append(node.findings().isEmpty() ? "" : "\n");
    node.findings().forEach(this::finding);
    List<String> footnotes = new ArrayList<>(Summary.footnotes(node));
    if (node.runUrl() != null) {
      footnotes.add("Run: " + node.runUrl());
    }
    text.append(footnotes.isEmpty() ? "" : "\n");
    footnotes.forEach(note -> line("  ", Style.PLAIN, note, Style.DIM));
  }

  private void profiles(List<Node.ProfileFit> profiles) {
    int names =
        Math.min(
            WIDEST_NAME,
            profiles.stream().mapToInt(profile -> profile.name().length()).max().orElse(0));
    int fits = profiles.stream().mapToInt(profile -> profile.fit().length()).max().orElse(0);
    text.append(profiles.isEmpty() ? "" : "\n");
    for (Node.ProfileFit profile : profiles) {
      String columns =
          padded(terminal(profile.name()), names) + padded(terminal(profile.fit()), fits);
      switch (profile.fit()) {
        case "native", "forward-compat" ->
            line("  ✓ " + columns, Style.GOOD, Summary.reason(profile), Style.PLAIN);
        case "minor-compat" ->
            line("  ~ " + columns, Style.DOUBTFUL, Summary.reason(profile), Style.PLAIN);
        case "incompatible" ->
            line("  ✗ " + columns, Style.BAD, Summary.reason(profile), Style.PLAIN);
        default -> line("  ? " + columns, Style.DOUBTFUL, Summary.reason(profile), Style.PLAIN);
      }
    }
  }

  private void finding(Node.Note note) {
    String message = note.message() + " [" + note.id() + "]";
    if (!note.isError() && !note.isWarning()) {
      line("  i ", Style.DIM, message, Style.PLAIN);
      return;
    }
    line(
        note.isError() ? "  ✗ " : "  ! ",
        note.isError() ? Style.BAD : Style.DOUBTFUL,
        message,
        Style.PLAIN);
    if (note.evidence() != null && !note.message().contains(note.evidence())) {
      line("    Seen: ", Style.DIM, note.evidence(), Style.PLAIN);
    }
    line("    Fix:  ", Style.DIM, note.fix(), Style.PLAIN);
  }

  /** Writes the words after their lead, wrapped so that they stay in a column. */
  private void line(String lead, Style leadStyle, String words, Style style) {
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

  private String styled(String words, Style style) {
    return screen.colour() && style != Style.PLAIN
        ? "\u001b[" + style.code + "m" + words + "\u001b[0m"
        : words;
  }

  private static String padded(String word, int width) {
    return word + " ".repeat(Math.max(0, width - word.length()) + 2);
  }
}
