package dev.runnerprobe.app.report;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.LogFiles;
import dev.runnerprobe.app.ReportSender;
import dev.runnerprobe.app.report.SavedJob.End;
import dev.runnerprobe.diagnosis.Diagnosis;
import dev.runnerprobe.report.Failure;
import dev.runnerprobe.report.JobEntry;
import dev.runnerprobe.report.RanJob;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.report.RunInfo;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says why the jobs of saved logs failed, with no forge. */
public final class DiagnoseLogs {
  private final CommandContext context;

  public DiagnoseLogs(CommandContext context) {
    this.context = context;
  }

  /** Returns the exit code. */
  public int run(List<String> files) {
    ReportSender sender = context.sender();
    LogFiles logs = new LogFiles(context, files);
    List<RanJob> jobs =
        logs.readEach((file, bytes) -> jobs(file, bytes, files.size() == 1)).stream()
            .flatMap(List::stream)
            .toList();
    if (jobs.isEmpty()) {
      return logs.exitCode();
    }
    String conclusion =
        Stream.of("failure", "cancelled")
            .filter(worst -> jobs.stream().anyMatch(job -> worst.equals(job.conclusion())))
            .findFirst()
            .orElse("success");
    RunInfo run = new RunInfo("", "", "", null, null, null, "completed", conclusion, true);
    int code = sender.send(new Result.RemoteRun(context.clock().instant(), run, jobs), "report");
    return Math.max(logs.exitCode(), code);
  }

  private List<RanJob> jobs(String file, InputStream bytes, boolean onlyFile) {
    Runnable done = context.progress().during("reading " + file);
    List<SavedJob> jobs;
    try {
      jobs =
          SavedJob.readAll(
              file, bytes, context.settings().causes(), context.masks().longOnly()::apply);
    } finally {
      done.run();
    }
    boolean showsEnds = jobs.stream().anyMatch(job -> job.end() != End.NOT_SHOWN);
    boolean alone = onlyFile && jobs.size() == 1;
    return jobs.stream()
        .map(job -> entry(file, job, conclusion(job.end(), showsEnds, alone), onlyFile))
        .toList();
  }

  /** Whoever gives a part of a log, or one job that was stopped, asks why it failed. */
  private static @Nullable String conclusion(End end, boolean fileShowsEnds, boolean alone) {
    return switch (end) {
      case PASSED -> "success";
      case FAILED -> "failure";
      case CANCELLED -> alone ? "failure" : "cancelled";
      case NOT_SHOWN, NOT_TEXT -> fileShowsEnds ? null : "failure";
    };
  }

  private static RanJob entry(
      String file, SavedJob job, @Nullable String conclusion, boolean onlyFile) {
    Diagnosis why = "failure".equals(conclusion) ? job.why() : null;
    String id = job.name().isEmpty() ? file : file + ": " + job.name();
    return new RanJob(
        id,
        onlyFile && !job.name().isEmpty() ? job.name() : id,
        null,
        null,
        conclusion,
        why == null ? null : why.cause().id(),
        new JobEntry.Ran("completed", job.runner(), null, null, null),
        why == null
            ? null
            : new Failure(
                why.step(), why.rule(), why.message(), why.fix(), why.lines(), why.tests()),
        false);
  }
}
