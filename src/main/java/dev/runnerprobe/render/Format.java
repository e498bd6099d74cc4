package dev.runnerprobe.render;

import dev.runnerprobe.report.ReportJson;
import dev.runnerprobe.report.Result;

/** The forms of a report. */
public enum Format {
  TEXT,
  MARKDOWN,
  JSON,
  JUNIT;

  /** The report, for a file or a pipe. */
  public String render(Result result) {
    return render(result, Screen.NONE);
  }

  public String render(Result result, Screen screen) {
    return switch (this) {
      case TEXT -> View.of(result).text(screen);
      case MARKDOWN -> View.of(result).markdownText();
      case JSON -> ReportJson.write(result.toReport());
      case JUNIT -> JunitReport.render(result);
    };
  }
}
