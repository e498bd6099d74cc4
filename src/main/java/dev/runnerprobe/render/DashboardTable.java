package dev.runnerprobe.render;

import static dev.runnerprobe.text.Escape.code;
import static dev.runnerprobe.text.Escape.markdown;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.report.FleetState;
import dev.runnerprobe.report.MachineEntry;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.report.Snapshot;
import dev.runnerprobe.text.Escape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The dashboard's Markdown: a count, then one row for each machine, problems first. */
public final class DashboardTable {
  private static final String NOT_PROBED = "not probed";
  private static final List<String> WORST_FIRST =
      List.of(
          MachineEntry.ERROR,
          MachineEntry.UNREACHABLE,
          MachineEntry.WARNING,
          MachineEntry.BUSY,
          MachineEntry.OK,
          NOT_PROBED);

  private record Row(String status, String text) {}

  private DashboardTable() {}

  /** Where the text would be longer than {@code room}, the last rows are left out. */
  public static String render(Result.Machines report, FleetState state, int room) {
    List<Row> rows = rows(report, state);
    String counts =
        rows.stream()
            .collect(groupingBy(Row::status, LinkedHashMap::new, counting()))
            .entrySet()
            .stream()
            .map(count -> count.getValue() + " " + markdown(count.getKey()))
            .collect(joining(", "));
    StringBuilder text =
        new StringBuilder(
            "**"
                + counts
                + "** at "
                + Wording.time(Report.timeStamp(report.generatedAt()))
                + "\n\n");
    text.append("| Label | Status | Profile | Machine | Findings |\n|---|---|---|---|---|\n");
    int reserve = omitted(rows.size()).length();
    int shown = 0;
    while (shown < rows.size() && text.length() + rows.get(shown).text.length() + reserve < room) {
      text.append(rows.get(shown++).text).append('\n');
    }
    text.append(shown < rows.size() ? omitted(rows.size() - shown) : "");
    return text.length() > room ? "" : text.toString();
  }

  private static String omitted(int rows) {
    return "\n_" + rows + " more rows do not fit in an issue. They are still watched._\n";
  }

  private static List<Row> rows(Result.Machines report, FleetState state) {
    List<Row> rows = new ArrayList<>();
    Set<String> probed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (MachineEntry node :
        report.nodes().stream()
            .sorted(Comparator.comparing(MachineEntry::qualifiedName))
            .toList()) {
      probed.add(node.qualifiedName());
      String findings = findings(node);
      String status =
          MarkdownReport.link(MarkdownReport.status(node.overallStatus()), node.runUrl())
              .orElse(MarkdownReport.status(node.overallStatus()));
      Snapshot known = state.targets().get(node.qualifiedName());
      if (known != null && FleetState.isOutdated(node, known, report)) {
        String overallStatus = known.errors().isEmpty() ? MachineEntry.OK : MachineEntry.ERROR;
        rows.add(
            new Row(
                overallStatus,
                remembered(node.qualifiedName(), MarkdownReport.status(overallStatus), known, "")));
        continue;
      }
      rows.add(
          new Row(
              node.overallStatus(),
              node.reached() || known == null
                  ? MarkdownReport.row(
                      code(node.qualifiedName()),
                      status,
                      profile(node.recommended()),
                      markdown(String.join(" · ", Wording.machine(node)))
                          .replace(" · driver ", "<br>driver "),
                      findings)
                  : remembered(node.qualifiedName(), status, known, findings)));
    }
    state
        .targets()
        .forEach(
            (target, known) -> {
              if (!probed.contains(target)) {
                rows.add(new Row(NOT_PROBED, remembered(target, NOT_PROBED, known, "")));
              }
            });
    rows.sort(Comparator.comparing(row -> WORST_FIRST.indexOf(row.status)));
    return rows;
  }

  private static String findings(MachineEntry node) {
    String ids =
        node.findings().stream()
            .filter(note -> note.isError() || note.isWarning())
            .map(note -> code(note.id()))
            .distinct()
            .collect(joining(" "));
    return node.hasFailedCheck() ? ("its Job failed " + ids).strip() : ids;
  }

  private static String remembered(String target, String status, Snapshot known, String findings) {
    String errors = known.errors().stream().map(Escape::code).collect(joining(" "));
    return MarkdownReport.row(
        code(target),
        status,
        profile(known.recommended()),
        markdown(Wording.lastKnown(known)),
        (findings + " " + errors).strip());
  }

  private static String profile(@Nullable String name) {
    return name == null ? "" : code(name);
  }
}
