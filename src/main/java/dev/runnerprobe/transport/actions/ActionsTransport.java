package dev.runnerprobe.transport.actions;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Repository;
import dev.runnerprobe.github.Runner;
import dev.runnerprobe.github.Runs;
import dev.runnerprobe.github.Timing;
import dev.runnerprobe.github.Workflows;
import dev.runnerprobe.probe.ProbeWorkflow;
import dev.runnerprobe.probe.Target;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.Progress;
import dev.runnerprobe.transport.Timeouts;
import dev.runnerprobe.transport.Transport;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Reaches self-hosted runners by dispatching a workflow. */
public final class ActionsTransport implements Transport {

  private static final Finding SUMMARY_ONLY =
      FindingKind.SUMMARY_ONLY.found(
          "The workflow writes to the step summary, which no API returns, and not to the log.",
          null,
          "Write with | tee -a \"$GITHUB_STEP_SUMMARY\", or upload the text and pass --artifact.");

  /** The runner list is optional, so a fault of the forge is not waited out for long. */
  private static final Duration LIST_TIMEOUT = Duration.ofSeconds(10);

  /** Gitea lists a runner as busy for 10 s after its last job. */
  private static final Duration GITEA_STILL_BUSY = Duration.ofSeconds(11);

  /** An idle runner takes a job at once or never, so later rounds do not wait long for one. */
  private static final Duration LATER_QUEUE = Duration.ofMinutes(1);

  /** Runners poll every 2 s. Jobs sent at a steady pace could all go to the same one. */
  private static final int MOST_PAUSE_MILLIS = 2000;

  /** Signs in when it is first called. */
  public interface ClientSource {
    /** The client, which from now on waits out faults and rate limits for this long. */
    Client client(Duration timeout) throws InterruptedException;
  }

  private final RunnerRequest request;
  private final ClientSource clients;
  private final Repository repository;
  private final Timing timing;
  private final Progress progress;

  public ActionsTransport(
      RunnerRequest request,
      ClientSource clients,
      Repository repository,
      Timing timing,
      Progress progress) {
    this.request = request;
    this.clients = clients;
    this.repository = repository;
    this.timing = timing;
    this.progress = progress;
  }

  @Override
  public void verify() {
    DispatchPlan.check(request);
  }

  /** A failure of the forge gives captures too. They are in the order of the targets. */
  @Override
  public List<Capture> run() throws InterruptedException {
    Client client;
    DispatchPlan plan;
    try {
      client = clients.client(request.timeouts().total());
      plan = plan(client);
    } catch (ForgeException e) {
      return request.targets().stream()
          .map(each -> DispatchLoop.unreachable(each.name(), e))
          .toList();
    }
    boolean unseen = plan.hasUnreadableOutput();
    if (unseen) {
      progress.note("Warning: " + SUMMARY_ONLY.message());
    }

    List<Target> targets = sendable(plan);
    PoolProbe probe = new PoolProbe(request.only(targets), plan, pools(plan));
    Set<Long> ownRuns = new HashSet<>();
    runRounds(probe, plan, client, ownRuns);
    RecentJobs recent =
        probe.unlisted().isEmpty() || !request.everyRunner() || timing.limit().isOver()
            ? new RecentJobs(List.of())
            : RecentJobs.read(clients.client(LIST_TIMEOUT), ownRuns);
    List<Capture> captures = new ArrayList<>();
    for (Target target : request.targets()) {
      ForgeException why = plan.refusal(target);
      if (why != null) {
        captures.add(DispatchLoop.unreachable(target.name(), why));
      } else {
        probe
            .result(target, recent)
            .forEach(each -> captures.add(unseen ? each.with(SUMMARY_ONLY) : each));
      }
    }
    return captures;
  }

  private void runRounds(PoolProbe probe, DispatchPlan plan, Client client, Set<Long> ownRuns)
      throws InterruptedException {
    Timeouts timeouts = request.timeouts();
    Instant firstListed = timing.now();
    PoolProbe.Round round = probe.next();
    while (!round.jobs().isEmpty()) {
      probe.accept(
          round,
          new DispatchLoop(client, timing, timeouts, progress, request.artifact(), ownRuns)
              .probe(plan.requests(round.jobs(), round.hold()), plan.oneByOne()));
      if (timing.limit().isOver() || !probe.wasAnswered()) {
        return;
      }
      if (isGitea() && probe.lacks(Runner::busy)) {
        timing.sleepUntil(timing.limit().cap(firstListed.plus(GITEA_STILL_BUSY)));
      }
      if (probe.lacks(runner -> true)) {
        probe.update(pools(plan));
      }
      timeouts = timeouts.withQueueAtMost(LATER_QUEUE);
      round = probe.next();
      if (!plan.runsJobsAtOnce() && !round.jobs().isEmpty()) {
        timing.sleep(Duration.ofMillis(ThreadLocalRandom.current().nextInt(MOST_PAUSE_MILLIS)));
      }
    }
  }

  private List<Target> sendable(DispatchPlan plan) {
    return request.targets().stream().filter(target -> plan.refusal(target) == null).toList();
  }

  private RunnerPools pools(DispatchPlan plan) throws InterruptedException {
    return plan.sendsLabelsAsTheyAre() && plan.stale() == null
        ? new RunnerPools(new Runs(clients.client(LIST_TIMEOUT)).runnersThatMayServe())
        : RunnerPools.UNKNOWN;
  }

  /** Only reads, and says so where even that fails. */
  @Override
  public String describe() throws InterruptedException {
    verify();
    DispatchPlan plan;
    RunnerPools pools = RunnerPools.UNKNOWN;
    String doubt = "The workflow's file could not be read; it may not be pushed yet.";
    try {
      plan = plan(clients.client(Client.SHORT_TIMEOUT));
      pools = pools(plan);
    } catch (ForgeException e) {
      plan =
          DispatchPlan.of(
              request, requireNonNullElse(request.ref(), "its default branch"), null, isGitea());
      doubt = e.explanation();
    }
    List<String> lines = new ArrayList<>();
    PoolProbe.Round round = new PoolProbe(request.only(sendable(plan)), plan, pools).next();
    for (DispatchRequest dispatch : plan.requests(round.jobs(), round.hold())) {
      lines.add(
          "Would dispatch %s in %s at %s, through %s"
              .formatted(dispatch.workflow(), repository, dispatch.ref(), repository.server()));
      dispatch.inputs().forEach((name, value) -> lines.add("  " + name + "=" + value));
    }
    for (Target target : request.targets()) {
      ForgeException why = plan.refusal(target);
      if (why != null) {
        lines.add("Would send nothing to " + target.name() + ". " + why.explanation());
      }
    }
    if (!plan.read()) {
      lines.add("These inputs are assumed. " + doubt);
    }
    if (plan.hasUnreadableOutput()) {
      lines.add(SUMMARY_ONLY.message() + " " + SUMMARY_ONLY.fix());
    }
    return lines.stream().map(Escape::terminal).collect(joining("\n", "", "\n"));
  }

  private boolean isGitea() {
    return repository.server().isGitea();
  }

  private DispatchPlan plan(Client client) throws InterruptedException {
    Workflows workflows = new Workflows(client);
    String ref = request.ref() != null ? request.ref() : workflows.defaultBranch();
    String file = DispatchPlan.fileName(request);
    String source = workflows.source(file, ref);
    DispatchPlan plan = DispatchPlan.of(request, ref, source, isGitea());
    if (!isGitea()
        || source == null
        || !file.equals(ProbeWorkflow.FILE_NAME)
        || request.artifact() != null) {
      return plan;
    }
    String pool = workflows.source(ProbeWorkflow.POOL_FILE_NAME, ref);
    return pool != null && pool.replace("\r\n", "\n").equals(ProbeWorkflow.forPool(source))
        ? plan.withPoolWorkflow()
        : plan;
  }
}
