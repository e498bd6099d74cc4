package dev.runnerprobe.transport.actions;

import dev.runnerprobe.facts.Origin;
import dev.runnerprobe.facts.TransportKind;
import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Job;
import dev.runnerprobe.github.Run;
import dev.runnerprobe.github.Runs;
import dev.runnerprobe.github.Timing;
import dev.runnerprobe.probe.Target;
import dev.runnerprobe.text.Durations;
import dev.runnerprobe.transport.Capture;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows one dispatch to its captures, and cancels a run that it leaves. */
abstract class RunWatcher {
  /** A new run may be a 404, and a finished one may show stale jobs, for this long. */
  static final Duration LAG = Duration.ofSeconds(20);

  /** Time for diagnosis, logs and cancelling once the wait itself is over. */
  static final Duration CLEAN_UP_TIME = Duration.ofSeconds(20);

  /** Between polls of a server that charges for them. */
  private static final Duration PAID_POLL_GAP = Duration.ofSeconds(4);

  /** The changes that queued, in progress and completed account for. */
  private static final int EXPECTED_CHANGES = 3;

  final DispatchLoop.Parts parts;
  final Client client;
  final Runs runs;
  final Timing timing;
  final DispatchRequest request;
  final Instant deadline;
  private RunStarter starter;
  private @Nullable Run run;
  private @Nullable ForgeException refusal;
  private Instant queuedAt;
  private Instant lastSeen;
  private Instant nextRefresh = Instant.EPOCH;
  private int paidPolls;

  RunWatcher(DispatchLoop.Parts parts, DispatchRequest request) {
    this.parts = parts;
    this.client = parts.client();
    this.runs = new Runs(client);
    this.timing = parts.timing();
    this.request = request;
    this.deadline = timing.deadline(parts.timeouts().total());
    this.starter = new RunStarter(parts, request);
    this.queuedAt = timing.now();
    this.lastSeen = queuedAt;
  }

  /** Takes one look at the run. Null while there is more to wait for. */
  abstract @Nullable List<Capture> poll(Run known) throws InterruptedException;

  /** The captures of all legs, where those with no answer yet have none for this reason. */
  abstract List<Capture> rest(Finding why);

  String label() {
    return request.title();
  }

  /**
   * Dispatches or polls once. Null while there is more to wait for, then a capture for each leg.
   */
  @Nullable List<Capture> advance() throws InterruptedException {
    client.waitNoLongerThan(deadline);
    try {
      if (run == null) {
        dispatch();
        return null;
      }
      starter.extraRuns().cancelSome(run);
      List<Capture> captures = poll(run);
      return captures == null || run == null
          ? captures
          : with(starter.extraRuns().cancelAll(run), captures);
    } catch (ForgeException e) {
      if (run != null && mayPass(e) && !timing.reached(deadline)) {
        parts.progress().state(label(), "waiting for the server");
        return null;
      }
      refusal = run == null ? e : null;
      List<Capture> captures = rest(e.finding());
      return run == null && starter.mayHaveLeftRun()
          ? unansweredWith(RunFindings.MAY_BE_LEFT, captures)
          : leave(captures);
    }
  }

  /** Why no run was made, where another label's dispatch would fail in the same way. */
  @Nullable ForgeException commonRefusal() {
    return refusal != null && refusal.holdsForAnyLabel() ? refusal : null;
  }

  private boolean mayPass(ForgeException e) {
    return e.isOutage() || (e.status() == 404 && !timing.reached(lastSeen.plus(LAG)));
  }

  private void dispatch() throws InterruptedException {
    run = starter.start(deadline);
    parts.ownRuns().add(run.id());
    queuedAt = timing.now();
    lastSeen = queuedAt;
    parts.progress().note(label() + ": dispatched " + run.link());
  }

  /** Has the next {@link #advance} make a new run. */
  void startOver() {
    run = null;
    starter = new RunStarter(parts, request);
  }

  List<Run> newerThan(Run ours) throws InterruptedException {
    return starter.newerThan(ours);
  }

  /**
   * Reads the run again, unless that is too soon: a server may change the run with every job, or
   * send no ETag, and each such poll costs quota.
   */
  Run refresh(Run known) throws InterruptedException {
    if (known.isCompleted() || !(timing.reached(nextRefresh) || timing.reached(deadline))) {
      return known;
    }
    long before = client.quota().spent();
    run = runs.get(known.id());
    lastSeen = timing.now();
    if (client.quota().spent() > before && ++paidPolls > EXPECTED_CHANGES) {
      nextRefresh = timing.after(PAID_POLL_GAP);
    }
    return run;
  }

  Instant queueEnd() {
    return queuedAt.plus(parts.timeouts().queue());
  }

  /** Says why no runner took the target's job. */
  Finding diagnose(Run queued, List<Job> jobs, Target target, List<String> labels)
      throws InterruptedException {
    Duration waited = Duration.between(queuedAt, timing.now());
    client.waitNoLongerThan(timing.after(CLEAN_UP_TIME));
    // Gitea calls a queued run "waiting" in places; it holds none for approval here.
    String status = client.repository().server().isGitea() ? "queued" : queued.status();
    if (jobs.isEmpty() && status.equals("queued")) {
      return FindingKind.JOB_NOT_RUN.found(
          "The run has no jobs after " + Durations.format(waited) + ", so no runner received one.",
          null,
          "Open the run's page. GitHub starts no workflow that is invalid or over 500 KB, and none during an outage.");
    }
    return parts.diagnosis().of(status, labels, target.group(), waited);
  }

  /** Cancels the run if it is still open, and says so in the captures where that fails. */
  List<Capture> leave(List<Capture> captures) throws InterruptedException {
    return unansweredWith(leave(), captures);
  }

  /** Cancels the run if it is still open, and returns a finding where that fails. */
  @Nullable Finding leave() throws InterruptedException {
    client.waitNoLongerThan(timing.after(CLEAN_UP_TIME));
    return cancel();
  }

  private static List<Capture> with(@Nullable Finding finding, List<Capture> captures) {
    return captures.stream().map(each -> finding == null ? each : each.with(finding)).toList();
  }

  static List<Capture> unansweredWith(@Nullable Finding finding, List<Capture> captures) {
    return captures.stream()
        .map(
            each -> finding == null || each instanceof Capture.Answered ? each : each.with(finding))
        .toList();
  }

  /** After an interrupt: cancels our run, first looking for it until {@code end} if need be. */
  void cancelOnInterrupt(Instant end) throws InterruptedException {
    if (run == null && starter.isOutstanding()) {
      String why = "It had not appeared yet.";
      try {
        run = starter.search(end);
      } catch (ForgeException e) {
        why = e.finding().message();
      }
      if (run == null) {
        parts.progress().note(label() + ": a run may be left; see the Actions page. " + why);
      }
    }
    cancel();
    if (run != null) {
      starter.extraRuns().cancelListed(run);
    }
  }

  boolean hasRun() {
    return run != null;
  }

  /** Says what it did, and returns a finding where the run is still open. */
  private @Nullable Finding cancel() throws InterruptedException {
    Run open = run;
    if (open == null || open.isCompleted()) {
      return null;
    }
    String why;
    try {
      Runs.Cancellation result = runs.cancel(open.id());
      if (result != Runs.Cancellation.UNSUPPORTED) {
        String did = result == Runs.Cancellation.ACCEPTED ? "cancelled " : "already ended: ";
        parts.progress().note(label() + ": " + did + open.link());
        return null;
      }
      why = "Gitea's API cannot cancel a run; the workflow's next dispatch on this ref will.";
    } catch (ForgeException e) {
      why = e.explanation();
    }
    parts.progress().note(label() + ": could not cancel " + open.link() + ". " + why);
    return FindingKind.RUN_LEFT.found(
        "The probe's run could not be cancelled.", why, "Cancel it on its page: " + open.link());
  }

  Capture unanswered(Target target, Finding why) {
    return new Capture.NoAnswer(origin(target, null), List.of(why));
  }

  Origin origin(Target target, @Nullable String runner) {
    String url = run == null ? null : run.url();
    return new Origin(target.name(), TransportKind.ACTIONS, runner, url, null, null);
  }
}
