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
    return switch (this) {
      case TEXT -> new TextReport(screen).render(report);
      case MARKDOWN -> MarkdownReport.render(report);
      case JSON -> ReportJson.write(report);
      case JUNIT -> JunitReport.render(report);
    };
  }
}
