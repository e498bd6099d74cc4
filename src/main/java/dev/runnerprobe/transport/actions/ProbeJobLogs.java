package dev.runnerprobe.transport.actions;

import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.Downloads;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Job;
import dev.runnerprobe.github.Run;
import dev.runnerprobe.github.Timing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the logs of a matrix's jobs as they end. A late log does not delay the others. */
final class ProbeJobLogs {
  /** With more logs than this to read, the run's zip is asked for first. */
  private static final int ZIP_ABOVE = 20;

  /** Tries, not time, since a rate limit may pause everything. These last about 45 s. */
  private static final int MISSING_TRIES = 9;

  private static final int PARTIAL_TRIES = 6;

  /** The log of a job that broke off may never get its end. */
  private static final int FAILED_JOB_TRIES = 3;

  private static final Pattern LABEL =
      Pattern.compile("(?m)== section target\\R(?:\\S+ )?\\| label: (.*)$");
  private static final Pattern RUNNER = Pattern.compile("(?m)^(?:\\S+ )?Runner name: '(.*)'$");

  /**
   * What came of a job's log.
   *
   * @param text empty where there is none to report
   */
  record Result(String text, List<Finding> findings, Instant readAt) {}

  /** A log that is still wanted. */
  private static final class Wanted {
    final ProbeJob leg;
    final Job job;
    int tries;
    Instant next = Instant.EPOCH;
    String partial = "";

    Wanted(ProbeJob leg, Job job) {
      this.leg = leg;
      this.job = job;
    }
  }

  private final Map<Long, Result> results = new HashMap<>();
  private final Map<Long, Wanted> open = new LinkedHashMap<>();
  private final Downloads downloads;
  private final Timing timing;
  private boolean zipTried;
  private boolean busy;

  ProbeJobLogs(Client client, Timing timing) {
    this.downloads = new Downloads(client);
    this.timing = timing;
  }

  /** Null while the job's log is still to come. */
  @Nullable Result of(Job job) {
    return results.get(job.id());
  }

  long count() {
    return results.values().stream().filter(result -> !result.text().isEmpty()).count();
  }

  /** Whether the last {@link #collect} asked the server for anything. */
  boolean wasBusy() {
    return busy;
  }

  /** Tries each log that is due, and says whether every ended job now has a result. */
  boolean collect(Run run, Map<ProbeJob, List<Job>> jobs) throws InterruptedException {
    jobs.forEach(
        (leg, own) ->
            own.stream()
                .filter(job -> job.isCompleted() && job.started() && of(job) == null)
                .forEach(job -> open.putIfAbsent(job.id(), new Wanted(leg, job))));
    if (run.isCompleted() && open.size() > ZIP_ABOVE && !zipTried) {
      zipTried = true;
      downloads.runLogs(run.id()).forEach(this::takeFromZip);
    }
    List<Wanted> due = open.values().stream().filter(each -> timing.reached(each.next)).toList();
    busy = !due.isEmpty();
    for (int from = 0; from < due.size(); from += Downloads.AT_ONCE) {
      List<Wanted> some = due.subList(from, Math.min(due.size(), from + Downloads.AT_ONCE));
      Map<Long, Downloads.Text> quick =
          downloads.logsAtOnce(some.stream().map(each -> each.job.id()).toList());
      for (Wanted wanted : some) {
        attempt(wanted, quick.get(wanted.job.id()));
      }
    }
    return open.isEmpty();
  }

  /** The zip's file names are cut and hold no job id, so a log must itself say whose it is. */
  private void takeFromZip(String log) {
    String label = first(LABEL, log);
    String runner = first(RUNNER, log);
    if (runner != null && OutputReader.hasEnd(log)) {
      open.values().stream()
          .filter(each -> each.leg.echo().equals(label) && runner.equals(each.job.runnerName()))
          .findFirst()
          .ifPresent(wanted -> accept(wanted, new Downloads.Text(log, false)));
    }
  }

  private void attempt(Wanted wanted, Downloads.@Nullable Text fetched)
      throws InterruptedException {
    String evidence = "the log is empty";
    try {
      Downloads.Text log = fetched != null ? fetched : downloads.log(wanted.job.id());
      Finding refusal = OutputReader.refusal(wanted.job, log.content(), true);
      if (refusal != null) {
        refuse(wanted, refusal);
        return;
      }
      if (log.cut() || OutputReader.hasEnd(log.content())) {
        accept(wanted, log);
        return;
      }
      wanted.partial = log.content().isBlank() ? wanted.partial : log.content();
    } catch (ForgeException e) {
      if (e.status() != 404 && !e.isOutage() && wanted.partial.isEmpty()) {
        refuse(wanted, e.finding());
        return;
      }
      evidence = e.finding().evidence();
    }
    wanted.next = timing.after(Duration.ofMillis(Math.min(500L << wanted.tries++, 8000)));
    int enough = wanted.job.conclusion().equals("success") ? PARTIAL_TRIES : FAILED_JOB_TRIES;
    if (!wanted.partial.isEmpty() && wanted.tries >= enough) {
      accept(wanted, new Downloads.Text(wanted.partial, false));
    } else if (wanted.tries == MISSING_TRIES) {
      refuse(wanted, OutputReader.missing(wanted.job, evidence).finding());
    }
  }

  private void accept(Wanted wanted, Downloads.Text log) {
    String label = first(LABEL, log.content());
    // The runner masks whatever looks like one of its secrets.
    if (label != null && !label.contains("***") && !label.equalsIgnoreCase(wanted.leg.echo())) {
      refuse(
          wanted,
          FindingKind.WRONG_LABEL.found(
              "The job's log belongs to another target, so it was not used.",
              "it names " + label,
              "Run \"runnerprobe init\" and push, to restore the workflow."));
      return;
    }
    List<Finding> findings = new ArrayList<>();
    if (!wanted.job.conclusion().equals("success")) {
      findings.add(RunFindings.jobFailed(wanted.job.conclusion()));
    }
    if (log.cut()) {
      findings.add(RunFindings.cut("log"));
    }
    settle(wanted, new Result(log.content(), findings, timing.now()));
  }

  private void refuse(Wanted wanted, Finding why) {
    settle(wanted, new Result("", List.of(why), timing.now()));
  }

  private void settle(Wanted wanted, Result result) {
    open.remove(wanted.job.id());
    results.put(wanted.job.id(), result);
  }

  private static @Nullable String first(Pattern pattern, String log) {
    Matcher found = pattern.matcher(log);
    return found.find() ? found.group(1) : null;
  }
}
