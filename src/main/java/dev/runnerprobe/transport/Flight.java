package dev.runnerprobe.transport;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Job;
import dev.runnerprobe.github.Run;
import dev.runnerprobe.github.Runs;
import dev.runnerprobe.github.Timing;
import dev.runnerprobe.text.Durations;
import dev.runnerprobe.transport.Capture.Outcome;
import dev.runnerprobe.transport.Capture.Remark;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Follows one label from its dispatch to its capture. It polls the run, not the jobs: those change
 * with every step, and each change costs a request.
 */
final class Flight {
  /** A new run may be a 404, and a finished one may show stale jobs, for this long. */
  private static final Duration LAG = Duration.ofSeconds(20);

  /** Time for diagnosis, logs and cancelling once the wait itself is over. */
  private static final Duration WIND_UP = Duration.ofSeconds(20);

  /** On Gitea each dispatch cancels the one before it. */
  private static final int DISPATCHES = 3;

  private static final Duration GIVE_WAY_QUEUED = Duration.ofSeconds(10);
  private static final Duration GIVE_WAY_RUNNING = Duration.ofMinutes(2);

  private static final Remark MAY_BE_LEFT =
      new Remark(
          "run-left",
          "The dispatch may have made a run, but runs could not be listed.",
          null,
          "See the repository's Actions page before you dispatch again.");

  private final ActionsTransport.Parts parts;
  private final Client client;
  private final Runs runs;
  private final Timing timing;
  private final Order order;
  private final Instant deadline;
  private Launch launch;
  private @Nullable Run run;
  private Instant queuedAt;
  private Instant nextQueueCheck = Instant.MAX;
  private Instant lastSeen;
  private @Nullable Instant endedAt;
  private int dispatches;

  Flight(ActionsTransport.Parts parts, Order order) {
    this.parts = parts;
    this.client = parts.client();
    this.runs = new Runs(client);
    this.timing = parts.timing();
    this.order = order;
    this.deadline = timing.after(parts.patience().total());
    this.launch = new Launch(client, parts.workflows(), timing, order);
    this.queuedAt = timing.now();
    this.lastSeen = queuedAt;
  }

  String label() {
    return order.label();
  }

  /** Dispatches or polls once. Null while there is more to wait for. */
  @Nullable Capture advance() throws InterruptedException {
    client.waitNoLongerThan(deadline);
    try {
      if (run == null) {
        dispatch();
        return null;
      }
      return poll(run);
    } catch (ForgeException e) {
      if (run != null && mayPass(e) && !timing.reached(deadline)) {
        parts.progress().state(label(), "waiting for the server");
        return null;
      }
      Remark why = ActionsTransport.remark(e);
      return run == null && launch.isBlind()
          ? capture(Outcome.UNREACHABLE, "", null, List.of(why, MAY_BE_LEFT))
          : giveUp(why);
    }
  }

  private boolean mayPass(ForgeException e) {
    return e.isOutage() || (e.status() == 404 && !timing.reached(lastSeen.plus(LAG)));
  }

  private void dispatch() throws InterruptedException {
    dispatches++;
    run = launch.start(deadline);
    queuedAt = timing.now();
    nextQueueCheck = queuedAt.plus(parts.patience().queue());
    lastSeen = queuedAt;
    parts.progress().note(label() + ": dispatched " + run.link());
  }

  private @Nullable Capture poll(Run known) throws InterruptedException {
    Run now = known.isCompleted() ? known : runs.get(known.id());
    run = now;
    lastSeen = timing.now();
    if (now.isCompleted()) {
      return land(now);
    }
    parts.progress().state(label(), now.status().replace('_', ' '));
    boolean late = timing.reached(deadline);
    if (!late && !timing.reached(nextQueueCheck)) {
      return null;
    }
    List<Job> all = runs.jobs(now.id());
    List<Job> ours = order.jobsOfOurRun(all);
    boolean stillToCome = ours.isEmpty() && all.stream().anyMatch(Job::started);
    if (!stillToCome && ours.stream().noneMatch(Job::started)) {
      return giveUp(diagnose(now, ours));
    }
    nextQueueCheck = stillToCome ? timing.after(LAG) : Instant.MAX;
    if (late && !ours.isEmpty() && ours.stream().allMatch(Job::isCompleted)) {
      cancel();
      return read(now, ours);
    }
    return late ? giveUp(timedOut()) : null;
  }

  private Remark diagnose(Run queued, List<Job> ours) throws InterruptedException {
    Duration waited = Duration.between(queuedAt, timing.now());
    List<String> labels =
        ours.isEmpty() || ours.get(0).labels().isEmpty() ? List.of(label()) : ours.get(0).labels();
    client.waitNoLongerThan(timing.after(WIND_UP));
    // Gitea calls a queued run "waiting" in places; it holds none for approval here.
    String status = client.repository().server().isGitea() ? "queued" : queued.status();
    return QueueDiagnosis.of(status, labels, runs.runners(), waited);
  }

  private Remark timedOut() {
    return new Remark(
        "run-timeout",
        "The run did not end within " + Durations.format(parts.patience().total()) + ".",
        null,
        "Open the run's page to see where it hangs, or raise --timeout.");
  }

  private @Nullable Capture land(Run ended) throws InterruptedException {
    client.waitNoLongerThan(Collections.max(List.of(deadline, timing.after(WIND_UP))));
    if (client.repository().server().isGitea()
        && ended.conclusion().equals("cancelled")
        && !launch.newerThan(ended).isEmpty()) {
      return tryAgain(ended);
    }
    endedAt = requireNonNullElse(endedAt, timing.now());
    List<Job> all = runs.jobs(ended.id());
    boolean stale =
        all.isEmpty()
            ? ended.conclusion().equals("success")
            : !all.stream().allMatch(Job::isCompleted);
    if (stale && !timing.reached(endedAt.plus(LAG))) {
      return null;
    }
    List<Job> ours = order.jobsOfOurRun(all);
    if (ours.isEmpty() && !all.isEmpty()) {
      return giveUp(
          new Remark(
              "wrong-label",
              "No job of the run asked for " + label() + ", so its log is not that machine's.",
              "its jobs asked for " + all.stream().map(Job::labels).toList(),
              "Make the workflow's runs-on use its label input."));
    }
    return read(ended, ours);
  }

  private Capture read(Run ended, List<Job> ours) throws InterruptedException {
    List<Job> started = ours.stream().filter(Job::started).toList();
    if (started.isEmpty()) {
      String conclusion = ours.isEmpty() ? ended.conclusion() : ours.get(0).conclusion();
      return capture(Outcome.UNREACHABLE, "", null, List.of(neverRan(conclusion)));
    }
    // Logs of several machines must not be read as one machine's.
    String runner = started.get(0).runnerName();
    List<Job> jobs = started.stream().filter(j -> Objects.equals(j.runnerName(), runner)).toList();
    List<Remark> remarks = new ArrayList<>();
    if (jobs.size() < started.size()) {
      remarks.add(
          new Remark(
              "several-runners",
              "The run's jobs went to several runners; only the first one's log was read.",
              runner,
              "Give each machine a label of its own."));
    }
    jobs.stream()
        .map(Job::conclusion)
        .filter(conclusion -> !conclusion.equals("success"))
        .findFirst()
        .ifPresent(conclusion -> remarks.add(brokeOff(conclusion)));
    try {
      String text = parts.output().read(order, ended, jobs, remarks);
      return capture(Outcome.ANSWERED, text, runner, remarks);
    } catch (ForgeException e) {
      remarks.add(0, ActionsTransport.remark(e));
      return capture(Outcome.UNREACHABLE, "", runner, remarks);
    }
  }

  private static Remark brokeOff(String conclusion) {
    return new Remark(
        "job-failed",
        "The probe job did not succeed, so its log may be cut short.",
        "conclusion " + conclusion,
        "Open the run's page to see why.");
  }

  private static Remark neverRan(String conclusion) {
    String fix =
        switch (conclusion) {
          case "cancelled" ->
              "A person, or a newer run in its concurrency group, cancelled it: dispatch again.";
          case "skipped" -> "Check the job's \"if\" and the jobs that it needs.";
          case "action_required" -> "Approve the run on its page, then dispatch again.";
          default -> "Open the run's page: the workflow may be invalid, or barred by a policy.";
        };
    return new Remark(
        "job-not-run",
        "The run ended (" + conclusion + ") before a runner took the job.",
        null,
        fix);
  }

  private @Nullable Capture tryAgain(Run cancelled) throws InterruptedException {
    if (dispatches < DISPATCHES) {
      parts.progress().note(label() + ": a newer dispatch cancelled our run; trying again");
      giveWay(cancelled);
    }
    if (dispatches == DISPATCHES || timing.reached(deadline)) {
      return giveUp(
          new Remark(
              "run-superseded",
              "Newer dispatches of the workflow cancelled our run, as Gitea does on one ref.",
              "dispatches: " + dispatches,
              "Try when nobody else is probing, or use a branch of your own with --ref."));
    }
    run = null;
    endedAt = null;
    launch = new Launch(client, parts.workflows(), timing, order);
    return null;
  }

  /** Dispatching at once would cancel the newer run, whose owner would then cancel ours. */
  private void giveWay(Run cancelled) throws InterruptedException {
    Instant start = timing.now();
    while (!timing.reached(deadline)) {
      // The random part keeps two who wait for the same run from dispatching together.
      timing.sleep(ActionsTransport.POLL.plusMillis(new Random().nextInt(1000)));
      List<Run> open = launch.newerThan(cancelled).stream().filter(r -> !r.isCompleted()).toList();
      boolean running = open.stream().anyMatch(other -> other.status().equals("in_progress"));
      if (open.isEmpty()
          || timing.reached(start.plus(running ? GIVE_WAY_RUNNING : GIVE_WAY_QUEUED))) {
        return;
      }
    }
  }

  private Capture giveUp(Remark remark) throws InterruptedException {
    client.waitNoLongerThan(timing.after(WIND_UP));
    List<Remark> remarks = new ArrayList<>(List.of(remark));
    Remark left = cancel();
    if (left != null) {
      remarks.add(left);
    }
    boolean busy = remark.id().equals(QueueDiagnosis.BUSY);
    return capture(busy ? Outcome.BUSY : Outcome.UNREACHABLE, "", null, remarks);
  }

  /** After an interrupt: cancels our run, first looking for it until {@code end} if need be. */
  void abandon(Instant end) throws InterruptedException {
    if (run == null && launch.isOutstanding()) {
      String why = "It had not appeared yet.";
      try {
        run = launch.search(end);
      } catch (ForgeException e) {
        why = e.cause();
      }
      if (run == null) {
        parts.progress().note(label() + ": a run may be left; see the Actions page. " + why);
      }
    }
    cancel();
  }

  boolean hasRun() {
    return run != null;
  }

  /** Says what it did, and returns a remark where the run goes on. */
  private @Nullable Remark cancel() throws InterruptedException {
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
    return new Remark(
        "run-left",
        "Our run could not be cancelled.",
        why,
        "Cancel it on its page: " + open.link());
  }

  private Capture capture(
      Outcome outcome, String text, @Nullable String runner, List<Remark> remarks) {
    String url = run == null ? null : run.url();
    return new Capture(
        label(), ActionsTransport.NAME, outcome, text, runner, url, List.copyOf(remarks));
  }
}
