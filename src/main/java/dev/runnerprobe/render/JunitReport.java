package dev.runnerprobe.render;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.report.CheckResult;
import dev.runnerprobe.report.Failure;
import dev.runnerprobe.report.FileNote;
import dev.runnerprobe.report.JobEntry;
import dev.runnerprobe.report.MachineEntry;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.text.Escape;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A report for CI systems: a suite for each machine, with its answer and each finding as cases. */
final class JunitReport {
  private static final Pattern NOT_XML = Pattern.compile("[\\p{Cs}\\ufffe\\uffff]");

  /** The outcome is the name of the case's child element. */
  private record Case(
      String name, String outcome, String message, List<String> details, @Nullable Long millis) {
    Case(String name, String outcome, String message, String detail) {
      this(name, outcome, message, List.of(detail), null);
    }
  }

  private record Suite(String name, List<Case> cases) {}

  private JunitReport() {}

  static String render(Report report) {
    StringBuilder suites = new StringBuilder();
    List<Case> all = new ArrayList<>();
    for (Suite suite : suites(report)) {
      all.addAll(suite.cases);
      suites.append(
          "  <testsuite name=\"%s\"%s>\n".formatted(xml(suite.name), counts(suite.cases)));
      suite.cases.forEach(each -> suites.append(element(suite.name, each)));
      suites.append("  </testsuite>\n");
    }
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"runnerprobe\""
        + counts(all)
        + ">\n"
        + suites
        + "</testsuites>\n";
  }

  private static List<Suite> suites(Report report) {
    List<Suite> suites = new ArrayList<>();
    report.nodes().forEach(node -> suites.add(new Suite(report.nameOf(node), cases(node))));
    if (report.jobs() != null) {
      suites.add(new Suite("jobs", report.jobs().stream().map(JunitReport::of).toList()));
    }
    if (report.findings() != null) {
      suites.add(new Suite("findings", report.fileNotes().stream().map(JunitReport::of).toList()));
    }
    return suites;
  }

  private static Case of(JobEntry job) {
    String conclusion = requireNonNullElse(job.conclusion(), "not run");
    String outcome =
        job.cause() != null && !job.isTolerated()
            ? "failure"
            : conclusion.equals("success") || job.isTolerated() ? "system-out" : "skipped";
    Failure failure = job.failure();
    if (failure != null) {
      return new Case(
          job.name(),
          outcome,
          job.cause() + ": " + failure.message(),
          RunReport.sentence(job)
              + failure.lines().stream().map(line -> " Seen: " + line).collect(joining())
              + LocalRunReport.details(job));
    }
    return new Case(
        job.name(),
        outcome,
        conclusion,
        job.cause() == null ? LocalRunReport.details(job).strip() : "cause: " + job.cause());
  }

  private static Case of(FileNote note) {
    return new Case(
        note.id() + " " + FileNotes.place(note),
        note.isError() ? "failure" : "system-out",
        note.severity() + ": " + note.message(),
        requireNonNullElse(note.fix(), ""));
  }

  /** A check that lacks an answer is an error, so that no CI system shows it as green. */
  private static Case of(CheckResult check, boolean unanswered) {
    String otherwise = unanswered ? "error" : "skipped";
    return new Case(
        check.id() + CheckList.name(check),
        check.passed() ? "system-out" : check.failed() ? "failure" : otherwise,
        requireNonNullElse(check.reason(), check.status()),
        CheckList.details(check),
        check.durationMs());
  }

  private static List<Case> cases(MachineEntry node) {
    boolean badNews = node.nothingFits() || node.status().equals(MachineEntry.ERROR);
    String outcome = node.recommended() != null ? "system-out" : badNews ? "failure" : "error";
    List<Case> cases = new ArrayList<>();
    if (node.checks() == null) {
      cases.add(
          new Case(
              "profile",
              outcome,
              Wording.answer(node, name -> name),
              String.join(", ", Wording.machine(node))));
    } else {
      node.checks()
          .forEach(check -> cases.add(of(check, !node.reached() || node.hasUnfinishedChecks())));
    }
    for (MachineEntry.Note note : node.findings()) {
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

  private static String element(String suite, Case each) {
    String detail = each.details.stream().map(JunitReport::xml).collect(joining("\n"));
    String time = each.millis == null ? "" : " time=\"" + BigDecimal.valueOf(each.millis, 3) + "\"";
    String child =
        each.outcome.equals("system-out")
            ? "<system-out>%s\n%s</system-out>".formatted(xml(each.message), detail)
            : "<%s message=\"%s\">%s</%1$s>".formatted(each.outcome, xml(each.message), detail);
    return "    <testcase classname=\"%s\" name=\"%s\"%s>%s</testcase>\n"
        .formatted(xml(suite), xml(each.name), time, child);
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
