package dev.runnerprobe.render;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.runnerprobe.report.Node;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.text.Escape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A report for CI systems: a suite for each machine, with its answer and each finding as cases. */
final class JunitReport {
  private static final Pattern NOT_XML = Pattern.compile("[\\p{Cs}\\ufffe\\uffff]");

  /** The outcome is the name of the case's child element. */
  private record Case(String name, String outcome, String message, String detail) {}

  private JunitReport() {}

  static String render(Report report) {
    StringBuilder suites = new StringBuilder();
    List<Case> all = new ArrayList<>();
    for (Node node : report.nodes()) {
      List<Case> cases = cases(node);
      all.addAll(cases);
      suites.append("  <testsuite name=\"%s\"%s>\n".formatted(xml(node.target()), counts(cases)));
      cases.forEach(each -> suites.append(element(node, each)));
      suites.append("  </testsuite>\n");
    }
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"runnerprobe\""
        + counts(all)
        + ">\n"
        + suites
        + "</testsuites>\n";
  }

  private static List<Case> cases(Node node) {
    boolean badNews = node.nothingFits() || node.status().equals(Node.ERROR);
    String outcome = node.recommended() != null ? "system-out" : badNews ? "failure" : "error";
    List<Case> cases = new ArrayList<>();
    cases.add(
        new Case(
            "profile",
            outcome,
            Summary.answer(node, name -> name),
            String.join(", ", Summary.machine(node))));
    for (Node.Note note : node.findings()) {
      String detail =
          (note.evidence() == null ? "" : "Seen: " + note.evidence() + ". ") + "Fix: " + note.fix();
      cases.add(
          new Case(
              note.id(),
              note.isError() && node.reached() ? "failure" : "system-out",
              note.severity() + ": " + note.message(),
              detail));
    }
    return cases;
  }

  private static String element(Node node, Case each) {
    String child =
        each.outcome.equals("system-out")
            ? "<system-out>%s\n%s</system-out>".formatted(xml(each.message), xml(each.detail))
            : "<%s message=\"%s\">%s</%1$s>"
                .formatted(each.outcome, xml(each.message), xml(each.detail));
    return "    <testcase classname=\"%s\" name=\"%s\">%s</testcase>\n"
        .formatted(xml(node.target()), xml(each.name), child);
  }

  private static String counts(List<Case> cases) {
    Map<String, Long> outcomes = cases.stream().collect(groupingBy(Case::outcome, counting()));
    return " tests=\""
        + cases.size()
        + "\" failures=\""
        + outcomes.getOrDefault("failure", 0L)
        + "\" errors=\""
        + outcomes.getOrDefault("error", 0L)
        + "\"";
  }

  private static String xml(String text) {
    return NOT_XML
        .matcher(Escape.terminal(text))
        .replaceAll("\ufffd")
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }
}
