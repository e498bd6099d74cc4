package dev.runnerprobe.app;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.finding.Finding;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Repository;
import dev.runnerprobe.github.Runs;
import dev.runnerprobe.github.Timing;
import dev.runnerprobe.github.Workflows;
import dev.runnerprobe.probe.Target;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.Progress;
import dev.runnerprobe.transport.Timeouts;
import dev.runnerprobe.transport.actions.DispatchLoop;
import dev.runnerprobe.transport.actions.DispatchRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists a repository's runners, and probes them by dispatching a workflow. */
public final class ActionsTransport {
  /** Those that every runner is given. Gitea calls them custom too, so they go by name. */
  private static final Pattern AUTOMATIC_LABEL =
      Pattern.compile("(?i)self-hosted|linux|windows|macos|x64|x86|arm|arm64|");

  private static final Finding SUMMARY_ONLY =
      FindingKind.SUMMARY_ONLY.found(
          "The workflow writes to the step summary, which no API returns, and not to the log.",
          null,
          "Write with | tee -a \"$GITHUB_STEP_SUMMARY\", or upload the text and pass --artifact.");

  private final Forge forge;
  private final Repository repository;
  private final Timing timing;
  private final Progress progress;

  ActionsTransport(Forge forge, Repository repository, Timing timing, Progress progress) {
    this.forge = forge;
    this.repository = repository;
    this.timing = timing;
    this.progress = progress;
  }

  /**
   * A capture for each sample of each target, in order. A failure of the forge is a capture too;
   * bad usage is an {@link InputException}, before any dispatch. An interrupt first cancels our
   * runs.
   */
  public List<Capture> probe(RunnerRequest request) throws InterruptedException {
    DispatchPlan.check(request);
    DispatchPlan plan;
    try {
      plan = plan(request, request.timeout());
    } catch (ForgeException e) {
      return request.targets().stream().flatMap(each -> unreachable(each, request, e)).toList();
    }
    boolean unseen = plan.workflow().summaryOnly() && request.artifact() == null;
    if (unseen) {
      progress.note("Warning: " + SUMMARY_ONLY.message());
    }
    Timeouts timeouts = new Timeouts(request.queueTimeout(), request.timeout());
    Map<String, List<Capture>> captures =
        new DispatchLoop(forge.client(), timing, timeouts, progress, request.artifact())
            .probe(plan.requests(), isGitea() || plan.workflow().exclusive()).stream()
                .map(capture -> unseen ? capture.with(SUMMARY_ONLY) : capture)
                .collect(groupingBy(Capture::target));
    Map<String, ForgeException> refused = plan.refused();
    return request.targets().stream()
        .flatMap(
            target -> {
              ForgeException why = refused.get(target.name());
              return why != null
                  ? unreachable(target, request, why)
                  : requireNonNull(captures.get(target.name())).stream();
            })
        .toList();
  }

  /** What {@link #probe} would send. It only reads, and says so where even that fails. */
  public String describe(RunnerRequest request) {
    DispatchPlan.check(request);
    DispatchPlan plan;
    String doubt = "The workflow's file could not be read; it may not be pushed yet.";
    try {
      plan = plan(request, Forge.SHORT_TIMEOUT);
    } catch (ForgeException e) {
      plan =
          DispatchPlan.of(
              request, requireNonNullElse(request.ref(), "its default branch"), null, isGitea());
      doubt = e.explanation();
    } catch (InterruptedException e) {
      throw Forge.interrupted(e);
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

  /**
   * The labels that people gave the listed runners, and why the list is not whole, if it is not.
   */
  public record Labels(List<String> labels, @Nullable ForgeException failure) {}

  public Labels listedLabels(RunnerRequest request) {
    Runs.RunnerList list = forge.ask("list runners", client -> new Runs(client).runnerList());
    return new Labels(
        list.runners().stream()
            .flatMap(runner -> runner.labels().stream())
            .filter(AUTOMATIC_LABEL.asMatchPredicate().negate())
            .distinct()
            .sorted()
            .filter(label -> canSend(request, label))
            .toList(),
        list.failure());
  }

  /** One odd label on a runner must not stop the whole fleet. */
  private boolean canSend(RunnerRequest request, String label) {
    boolean fit = DispatchPlan.canSend(request, label);
    if (!fit) {
      progress.note(
          "Left out the listed label '" + label + "', which has characters that are not sent");
    }
    return fit;
  }

  private boolean isGitea() {
    return repository.server().isGitea();
  }

  private DispatchPlan plan(RunnerRequest request, Duration timeout) throws InterruptedException {
    Workflows workflows = new Workflows(forge.client(timeout));
    String ref = request.ref() != null ? request.ref() : workflows.defaultBranch();
    return DispatchPlan.of(
        request, ref, workflows.source(DispatchPlan.fileName(request), ref), isGitea());
  }

  private static Stream<Capture> unreachable(
      Target target, RunnerRequest request, ForgeException why) {
    return Collections.nCopies(request.samples(), DispatchLoop.unreachable(target.name(), why))
        .stream();
  }
}
