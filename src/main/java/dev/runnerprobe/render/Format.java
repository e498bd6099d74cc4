package dev.runnerprobe.render;

import dev.runnerprobe.report.Report;
import dev.runnerprobe.report.ReportJson;
import org.jspecify.annotations.Nullable;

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
    View view = view(report);
    return switch (this) {
      case TEXT -> view == null ? new TextReport(screen).render(report) : view.text(screen);
      case MARKDOWN -> view == null ? MarkdownReport.render(report) : view.markdownText();
      case JSON -> ReportJson.write(report);
      case JUNIT -> JunitReport.render(report);
    };
  }

  /** Null for a report on machines. */
  private static @Nullable View view(Report report) {
    if (report.run() != null) {
      return report.workflow() == null ? new RunReport(report) : new LocalRunReport(report);
    }
    if (report.workflow() != null) {
      return new PlanReport(report);
    }
    return report.mappings() == null ? null : new AuditReport(report);
  }
}
