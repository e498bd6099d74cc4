package dev.runnerprobe.transport.actions;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Job;
import dev.runnerprobe.github.Run;
import dev.runnerprobe.github.Runs;
import dev.runnerprobe.github.Timing;
import dev.runnerprobe.github.Workflows;
import dev.runnerprobe.transport.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Dispatches one run, and identifies it among the runs of others. */
final class RunStarter {
  /** Runs show a few seconds after their dispatch; this is ten times that. */
  private static final Duration SEARCH_AFTER_FAILURE = Duration.ofSeconds(30);

  private static final Duration SEARCH = Duration.ofSeconds(90);

  /** Without an id, the first run to show may be another's, with ours still to come. */
  private static final Duration SETTLE = Duration.ofSeconds(5);

  private static final Duration CLOCK_MARGIN = Duration.ofMinutes(1);
  private static final int SENDS = 2;

  /** Every label hangs on a matrix's dispatch, and its id makes the search exact. */
  private static final int MATRIX_SENDS = 5;

  private final Client client;
  private final Workflows workflows;
  private final Runs runs;
  private final Timing timing;
  private final DispatchRequest request;
  private final Progress progress;
  private final ExtraRuns extraRuns;
  private final Set<Long> others = new HashSet<>();
  private Instant since = Instant.EPOCH;
  private Instant sentAt = Instant.EPOCH;
  private boolean outstanding;
  private boolean lastSearchFailed;
  private boolean lostReply;
  private List<Run> candidates = List.of();

  RunStarter(DispatchLoop.Parts parts, DispatchRequest request) {
    this.client = parts.client();
    this.workflows = parts.workflows();
    this.runs = new Runs(client);
    this.timing = parts.timing();
    this.others.addAll(parts.ownRuns());
    this.request = request;
    this.progress = parts.progress();
    this.extraRuns = new ExtraRuns(parts, request.title(), this::withOurId);
  }

  ExtraRuns extraRuns() {
    return extraRuns;
  }

  /** Blocks until our run is known, or throws {@link ForgeException}. */
  Run start(Instant deadline) throws InterruptedException {
    client.awaitWriteTurn();
    since = client.serverNow().minus(CLOCK_MARGIN);
    if (request.id() == null || client.repository().server().isGitea()) {
      // On Gitea our own earlier try, which a newer dispatch cancelled, has the same id.
      listed().forEach(run -> others.add(run.id()));
    }
    for (int sends = 1; ; sends++) {
      ForgeException failure = null;
      try {
        Run named = send();
        if (named != null) {
          extraRuns.named();
          return named;
        }
      } catch (ForgeException e) {
        outstanding = e.isTransient();
        if (!outstanding) {
          throw e;
        }
        failure = e;
      }
      Instant end = timing.after(failure == null ? SEARCH : SEARCH_AFTER_FAILURE);
      Run found = search(Collections.min(List.of(end, deadline)));
      if (found != null) {
        return found;
      }
      if (failure == null || !candidates.isEmpty()) {
        throw candidates.isEmpty() ? notFound() : ambiguous();
      }
      if (sends == (request.matrix() ? MATRIX_SENDS : SENDS) || timing.reached(deadline)) {
        lostReply = true;
        throw failure;
      }
      if (request.id() == null) {
        progress.note(
            request.title()
                + ": dispatching again. If the first dispatch made a run after all, cancel it on the Actions page");
      }
    }
  }

  private List<Run> withOurId() throws InterruptedException {
    String id = requireNonNull(request.id());
    return listed().stream()
        .filter(run -> !others.contains(run.id()) && run.title().contains(id))
        .toList();
  }

  private @Nullable Run send() throws InterruptedException {
    outstanding = true;
    sentAt = timing.now();
    // On Gitea a dispatch cancels the one before it.
    if (request.id() != null && !client.repository().server().isGitea()) {
      extraRuns.sent();
    }
    return workflows.dispatch(request.workflow(), request.ref(), request.inputs());
  }

  /** Whether a dispatch went out that may have made a run. */
  boolean isOutstanding() {
    return outstanding;
  }

  /** Whether a run may be there unseen: the last look failed, or a dispatch's reply was lost. */
  boolean mayHaveLeftRun() {
    return lastSearchFailed || lostReply;
  }

  /** Null where no run has proved to be ours by the end. Throws where the last look failed. */
  @Nullable Run search(Instant end) throws InterruptedException {
    if (request.id() == null) {
      timing.sleepUntil(Collections.min(List.of(settledAt(), end)));
    }
    while (true) {
      try {
        lastSearchFailed = true;
        Run run = look();
        if (run != null || timing.after(pause()).isAfter(end)) {
          return run;
        }
      } catch (ForgeException e) {
        if (!e.isOutage() || timing.after(pause()).isAfter(end)) {
          throw e;
        }
      }
      timing.sleep(pause());
    }
  }

  /** Reading a candidate's jobs is a poll too. */
  private Duration pause() {
    return DispatchLoop.POLL.multipliedBy(1L + candidates.size());
  }

  private Instant settledAt() {
    // Gitea makes the run before it replies.
    return client.repository().server().isGitea() ? sentAt : sentAt.plus(SETTLE);
  }

  /** The runs that were dispatched after this one of ours. */
  List<Run> newerThan(Run ours) throws InterruptedException {
    return listed().stream().filter(run -> run.id() > ours.id()).toList();
  }

  private @Nullable Run look() throws InterruptedException {
    boolean settled = timing.reached(settledAt());
    List<Run> fresh = listed().stream().filter(run -> !others.contains(run.id())).toList();
    lastSearchFailed = false;
    String id = request.id();
    if (id != null) {
      return fresh.stream().filter(run -> run.title().contains(id)).findFirst().orElse(null);
    }
    List<Run> matching = new ArrayList<>();
    List<Run> undecided = new ArrayList<>();
    for (Run run : fresh) {
      boolean foreign = byAnother(run);
      List<Job> jobs = foreign ? List.of() : runs.jobs(run.id());
      if (!request.jobsAmong(jobs).isEmpty()) {
        matching.add(run);
      } else if (foreign || (run.isCompleted() && !jobs.isEmpty()) || wentElsewhere(jobs)) {
        others.add(run.id());
      } else {
        undecided.add(run);
      }
    }
    candidates = Stream.concat(matching.stream(), undecided.stream()).toList();
    if (matching.size() > 1) {
      throw ambiguous();
    }
    // A run that ended with no jobs has no machine to mistake; taking it reports its failure.
    boolean sole =
        candidates.size() == 1 && (undecided.isEmpty() || undecided.get(0).isCompleted());
    return settled && sole ? candidates.get(0) : null;
  }

  /** While a job runs, one that needs it and has our label may be still to come. */
  private boolean wentElsewhere(List<Job> jobs) {
    return request.labelVerbatim()
        && !jobs.isEmpty()
        && jobs.stream().allMatch(RunStarter::asksForOwnMachine);
  }

  private static boolean asksForOwnMachine(Job job) {
    return job.labels().stream().anyMatch(label -> !label.matches("|(ubuntu|windows|macos)-.*"));
  }

  private boolean byAnother(Run run) throws InterruptedException {
    String login = run.actor().isEmpty() ? null : client.login();
    return login != null && !login.equalsIgnoreCase(run.actor());
  }

  private List<Run> listed() throws InterruptedException {
    try {
      return runs.dispatched(request.workflow(), request.ref(), since);
    } catch (ForgeException e) {
      // The dispatch is about to be refused too, and with the better explanation.
      if (e.status() == 404 && !outstanding) {
        return List.of();
      }
      throw e;
    }
  }

  private ForgeException ambiguous() {
    return new ForgeException(
        FindingKind.RUN_AMBIGUOUS,
        "Several runs were dispatched at once, and runnerprobe cannot identify its own. None was read or cancelled.",
        candidates.stream().map(Run::link).collect(joining(", ")),
        "Try again, or give the workflow an input \"id\" and show it in run-name, as the one from"
            + " \"runnerprobe init\" does.");
  }

  private ForgeException notFound() {
    return new ForgeException(
        FindingKind.RUN_NOT_FOUND,
        "The dispatch was accepted, but its run did not appear. It was not sent again.",
        request.id() == null ? null : "looked for a run named with " + request.id(),
        "See the repository's Actions page: the run may be late, or Actions may be disabled.");
  }
}
