package dev.runnerprobe.transport.actions;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Repository;
import dev.runnerprobe.github.Timing;
import dev.runnerprobe.github.Workflows;
import dev.runnerprobe.probe.Target;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.Progress;
import dev.runnerprobe.transport.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reaches self-hosted runners by dispatching a workflow. */
public final class ActionsTransport implements Transport {

  private static final Finding SUMMARY_ONLY =
      FindingKind.SUMMARY_ONLY.found(
          "The workflow writes to the step summary, which no API returns, and not to the log.",
          null,
          "Write with | tee -a \"$GITHUB_STEP_SUMMARY\", or upload the text and pass --artifact.");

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
      return request.targets().stream().flatMap(each -> unreachable(each, e)).toList();
    }
    boolean unseen = plan.workflow().summaryOnly() && request.artifact() == null;
    if (unseen) {
      progress.note("Warning: " + SUMMARY_ONLY.message());
    }

    Map<String, List<Capture>> captures =
        new DispatchLoop(client, timing, request.timeouts(), progress, request.artifact())
            .probe(plan.requests(), isGitea() || plan.workflow().exclusive()).stream()
                .map(capture -> unseen ? capture.with(SUMMARY_ONLY) : capture)
                .collect(groupingBy(capture -> capture.origin().target()));
    Map<String, ForgeException> refused = plan.refused();
    return request.targets().stream()
        .flatMap(
            target -> {
              ForgeException why = refused.get(target.name());
              return why != null
                  ? unreachable(target, why)
                  : requireNonNull(captures.get(target.name())).stream();
            })
        .toList();
  }

  /** Only reads, and says so where even that fails. */
  @Override
  public String describe() throws InterruptedException {
    verify();
    DispatchPlan plan;
    String doubt = "The workflow's file could not be read; it may not be pushed yet.";
    try {
      plan = plan(clients.client(Client.SHORT_TIMEOUT));
    } catch (ForgeException e) {
      plan =
          DispatchPlan.of(
              request, requireNonNullElse(request.ref(), "its default branch"), null, isGitea());
      doubt = e.explanation();
    }
    List<String> lines = new ArrayList<>();
    for (DispatchRequest dispatch : plan.requests()) {
      lines.add(
          "Would dispatch %s in %s at %s, through %s"
              .formatted(dispatch.workflow(), repository, dispatch.ref(), repository.server()));
      dispatch.inputs().forEach((name, value) -> lines.add("  " + name + "=" + value));
    }
    plan.refused()
        .forEach(
            (name, why) -> lines.add("Would send nothing to " + name + ". " + why.explanation()));
    if (!plan.read()) {
      lines.add("These inputs are assumed. " + doubt);
    }
    if (plan.workflow().summaryOnly() && request.artifact() == null) {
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
    return DispatchPlan.of(
        request, ref, workflows.source(DispatchPlan.fileName(request), ref), isGitea());
  }

  private Stream<Capture> unreachable(Target target, ForgeException why) {
    return Collections.nCopies(request.samples(), DispatchLoop.unreachable(target.name(), why))
        .stream();
  }
}
