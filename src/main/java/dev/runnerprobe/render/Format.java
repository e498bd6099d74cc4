package dev.runnerprobe.render;

import dev.runnerprobe.report.Report;
import dev.runnerprobe.report.ReportJson;

/** The forms of a report. */
public enum Format {
  TEXT,
  MARKDOWN,
  JSON,
  JUNIT;

  /** The report, for a file or a pipe. */
  public String render(Report report) {
    return render(report, Screen.NONE);
  }

  public String render(Report report, Screen screen) {
    if (this == JSON || this == JUNIT) {
      return this == JSON ? ReportJson.write(report) : JunitReport.render(report);
    }
    if (report.run() != null && report.workflow() != null) {
      return this == TEXT
          ? new LocalRunReport(report).text(screen)
          : new LocalRunReport(report).markdownText();
    }
    if (report.run() != null) {
      return this == TEXT
          ? new RunReport(report).text(screen)
          : new RunReport(report).markdownText();
    }
    if (report.workflow() != null) {
      return this == TEXT
          ? new PlanReport(report).text(screen)
          : new PlanReport(report).markdownText();
    }
    if (report.mappings() != null) {
      return this == TEXT
          ? new AuditReport(report).text(screen)
          : new AuditReport(report).markdownText();
    }
    return this == TEXT ? new TextReport(screen).render(report) : MarkdownReport.render(report);
  }
}
