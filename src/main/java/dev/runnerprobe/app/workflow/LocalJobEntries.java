package dev.runnerprobe.app.workflow;

import dev.runnerprobe.diagnosis.Cause;
import dev.runnerprobe.diagnosis.CausePattern;
import dev.runnerprobe.diagnosis.Diagnoser;
import dev.runnerprobe.diagnosis.Diagnosis;
import dev.runnerprobe.diagnosis.FailedJob;
import dev.runnerprobe.diagnosis.ScannedLog;
import dev.runnerprobe.engine.JobResult;
import dev.runnerprobe.report.Failure;
import dev.runnerprobe.report.FetchedCommit;
import dev.runnerprobe.report.JobEntry;
import dev.runnerprobe.report.LocalJob;
import dev.runnerprobe.report.LocalWork;
import dev.runnerprobe.report.RanJob;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Gives each job of a local run its entry, and a cause if it failed. */
final class LocalJobEntries {
  private LocalJobEntries() {}

  static LocalJob entry(JobResult job, List<CausePattern> patterns) {
    JobResult.Heading heading = job.heading();
    JobResult.Work work = job.work();
    Diagnosis why = job.failure() == null ? null : diagnose(job.failure(), patterns);
    RanJob ran =
        new RanJob(
            heading.id(),
            heading.name(),
            heading.labels(),
            heading.needs(),
            job.conclusion().id(),
            why == null ? null : why.cause().id(),
            new JobEntry.Ran(
                "completed", null, null, null, work == null ? null : work.took().toSeconds()),
            why == null
                ? null
                : new Failure(
                    why.step(), why.rule(), why.message(), why.fix(), why.lines(), why.tests()),
            work != null && job.tolerated());
    return new LocalJob(
        ran,
        work == null
            ? new LocalWork(
                false, List.of(), Map.of(), null, List.of(), List.of(), List.of(), List.of())
            : work(work, job.tolerated()));
  }

  private static Diagnosis diagnose(JobResult.Failure failure, List<CausePattern> patterns) {
    String step = failure.step();
    return switch (failure.kind()) {
      case LOG -> fromLog(failure, patterns);
      case EMPTY_WORKSPACE -> withCheckoutHint(fromLog(failure, patterns));
      case NO_TOKEN ->
          new Diagnosis(
              Cause.OTHER,
              "no-token",
              "The action needs a token, and github.token is empty in a local run.",
              "Pass --secret GITHUB_TOKEN to let it act as you, or leave it out with --skip-action.",
              step,
              fromLog(failure, patterns).lines());
      case WORKFLOW ->
          new Diagnosis(
              Cause.OTHER,
              "workflow-error",
              "The workflow asks for something that cannot be done.",
              "Correct the workflow or its script.",
              step,
              List.of(cut(failure.text())));
      case TIME_LIMIT ->
          new Diagnosis(
              Cause.UNKNOWN,
              "timed-out",
              "The job ran past a time limit.",
              "Check this machine with runnerprobe dispatch --local; if it is healthy, look for a step that hangs, or raise timeout-minutes.",
              step,
              List.of(failure.text()));
    };
  }

  private static Diagnosis fromLog(JobResult.Failure failure, List<CausePattern> patterns) {
    List<FailedJob.Step> steps =
        Stream.ofNullable(failure.step())
            .map(step -> new FailedJob.Step(step, "completed", "failure", null, null))
            .toList();
    FailedJob job = new FailedJob(false, steps, List.of());
    return Diagnoser.of(job, new ScannedLog(job, patterns, masked -> masked).read(failure.text()));
  }

  /** The missing file may as well be the machine's, so the cause stays as the log has it. */
  private static Diagnosis withCheckoutHint(Diagnosis why) {
    if (why.cause() != Cause.UNKNOWN && why.cause() != Cause.OTHER) {
      return why;
    }
    String hint =
        "The job's workspace is empty: if the step needs your files, put actions/checkout before it. ";
    return new Diagnosis(
        why.cause(),
        why.rule(),
        why.message(),
        hint + why.fix(),
        why.step(),
        why.lines(),
        why.tests());
  }

  private static String cut(String line) {
    return line.length() <= 500 ? line : line.substring(0, 500) + "…";
  }

  private static LocalWork work(JobResult.Work work, boolean tolerated) {
    return new LocalWork(
        tolerated,
        work.steps().stream()
            .map(
                step ->
                    new LocalWork.Step(
                        step.id(),
                        step.name(),
                        step.outcome().id(),
                        step.conclusion().id(),
                        step.took().toMillis() / 1000.0))
            .toList(),
        work.outputs(),
        work.summary().isEmpty() ? null : work.summary(),
        work.notes().stream().map(LocalJobEntries::note).toList(),
        work.skippedActions(),
        work.fetched().entrySet().stream()
            .map(each -> new FetchedCommit(each.getKey(), each.getValue()))
            .toList(),
        work.containers().stream()
            .map(each -> new LocalWork.Container(each.service(), each.image(), each.used()))
            .toList());
  }

  private static LocalWork.Note note(JobResult.Note note) {
    String line = note.properties().getOrDefault("line", "");
    return new LocalWork.Note(
        note.level(),
        note.message(),
        note.properties().get("title"),
        note.properties().get("file"),
        line.matches("\\d{1,9}") ? Integer.valueOf(line) : null);
  }
}
