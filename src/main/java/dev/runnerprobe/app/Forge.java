package dev.runnerprobe.app;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Proxies;
import dev.runnerprobe.github.Repository;
import dev.runnerprobe.github.Runner;
import dev.runnerprobe.github.Runs;
import dev.runnerprobe.github.Sleeper;
import dev.runnerprobe.github.Timing;
import dev.runnerprobe.github.Token;
import dev.runnerprobe.github.Workflows;
import dev.runnerprobe.probe.Target;
import dev.runnerprobe.publish.Dashboard;
import dev.runnerprobe.publish.StickyComment;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.transport.ActionsTransport;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.Capture.Remark;
import dev.runnerprobe.transport.Order;
import dev.runnerprobe.transport.Patience;
import dev.runnerprobe.transport.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A repository on GitHub or Gitea, as the use cases see it. */
final class Forge {
  /** How long a comment or a dry run waits out faults and rate limits. */
  private static final Duration ERRAND = Duration.ofMinutes(5);

  /** Those that every runner is given. Gitea calls them custom too, so they go by name. */
  private static final Pattern AUTOMATIC_LABEL =
      Pattern.compile("(?i)self-hosted|linux|windows|macos|x64|x86|arm|arm64|");

  private static final Remark SUMMARY_ONLY =
      new Remark(
          "summary-only",
          "The workflow writes to the step summary, which no API returns, and not to the log.",
          null,
          "Write with | tee -a \"$GITHUB_STEP_SUMMARY\", or upload the text and pass --artifact.");

  private final Repository repository;
  private final boolean serverGiven;
  private final Surroundings surroundings;
  private final Timing timing;
  private final Progress progress;
  private @Nullable Client connected;

  private Forge(
      Repository repository, boolean serverGiven, Surroundings surroundings, Sleeper sleeper) {
    this.repository = repository;
    this.serverGiven = serverGiven;
    this.surroundings = surroundings;
    this.timing = new Timing(surroundings.clock(), sleeper);
    this.progress =
        new Progress(surroundings.err(), surroundings.errIsTerminal(), surroundings.clock());
  }

  /** Throws {@link InputException} for a bad option or no repository. No token is needed yet. */
  static Forge connect(ForgeOptions options, Surroundings surroundings) {
    return connect(options, surroundings, Sleeper.REAL);
  }

  static Forge connect(ForgeOptions options, Surroundings surroundings, Sleeper sleeper) {
    RepositoryFinder finder = new RepositoryFinder(options, surroundings);
    try {
      Repository repository = finder.find();
      return new Forge(repository, finder.wasGiven(repository.server()), surroundings, sleeper);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** The forge of a run. Its address names the repository, if it is one. */
  static Forge connect(RunAddress run, ForgeOptions options, Surroundings surroundings)
      throws InterruptedException {
    RepositoryFinder finder = new RepositoryFinder(options, surroundings);
    Repository repository = run.home() == null ? finder.find() : finder.at(run.home());
    return new Forge(repository, finder.wasGiven(repository.server()), surroundings, Sleeper.REAL);
  }

  /** Reads something from the forge. */
  interface Query<T> {
    T from(Client client) throws InterruptedException;
  }

  /** Throws {@link NoAnswerException} where the forge fails. */
  <T> T ask(String aim, Query<T> query) {
    return errand(aim, () -> query.from(client()));
  }

  /** True too where that cannot be told, so that posting it says what is wrong. */
  boolean hasComment(int number, String key) throws InterruptedException {
    try {
      return new StickyComment(client(), timing).exists(number, key);
    } catch (ForgeException e) {
      return true;
    }
  }

  /**
   * A capture for each sample of each target, in order. A failure of the forge is a capture too;
   * bad usage is an {@link InputException}, before any dispatch. An interrupt first cancels our
   * runs.
   */
  List<Capture> probe(RunnerRequest request) throws InterruptedException {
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
    Patience patience = new Patience(request.queueTimeout(), request.timeout());
    Map<String, List<Capture>> captures =
        new ActionsTransport(client(), timing, patience, progress, request.artifact())
            .probe(plan.orders(), isGitea() || plan.workflow().exclusive()).stream()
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
  String describe(RunnerRequest request) {
    DispatchPlan.check(request);
    DispatchPlan plan;
    String doubt = "The workflow's file could not be read; it may not be pushed yet.";
    try {
      plan = plan(request, ERRAND);
    } catch (ForgeException e) {
      plan =
          DispatchPlan.of(
              request, requireNonNullElse(request.ref(), "its default branch"), null, isGitea());
      doubt = e.explanation();
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
    List<String> lines = new ArrayList<>();
    for (Order order : plan.orders()) {
      lines.add(
          "Would dispatch %s in %s at %s, through %s"
              .formatted(order.workflow(), repository, order.ref(), repository.server()));
      order.inputs().forEach((name, value) -> lines.add("  " + name + "=" + value));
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
   * Keeps one comment for each key up to date, and returns its address.
   *
   * @throws NoAnswerException if it cannot be posted
   */
  String comment(int number, String key, String markdown) {
    return errand(
        "comment on " + repository + "#" + number,
        () -> new StickyComment(client(), timing).post(number, key, markdown));
  }

  /** Throws {@link NoAnswerException} if it cannot be read. */
  Dashboard dashboard() {
    return errand("read the dashboard", () -> Dashboard.open(client(), timing));
  }

  /** Returns the dashboard's address, or throws {@link NoAnswerException}. */
  String publish(Dashboard dashboard, Report report) {
    return errand("update the dashboard", () -> dashboard.publish(report));
  }

  /** The labels that people gave the listed runners; none where the token may not list them. */
  List<String> listedLabels(RunnerRequest request) {
    List<Runner> runners =
        errand(
            "list runners",
            () -> requireNonNullElse(new Runs(client()).runners(), List.<Runner>of()));
    return runners.stream()
        .flatMap(runner -> runner.labels().stream())
        .filter(AUTOMATIC_LABEL.asMatchPredicate().negate())
        .distinct()
        .sorted()
        .filter(label -> canSend(request, label))
        .toList();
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

  private interface Errand<T> {
    T run() throws InterruptedException;
  }

  private <T> T errand(String aim, Errand<T> errand) {
    try {
      client().waitNoLongerThan(timing.after(ERRAND));
      return errand.run();
    } catch (ForgeException e) {
      throw new NoAnswerException("cannot " + aim + ": " + e.explanation(), e);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private DispatchPlan plan(RunnerRequest request, Duration patience) throws InterruptedException {
    client().waitNoLongerThan(timing.after(patience));
    Workflows workflows = new Workflows(client());
    String ref = request.ref() != null ? request.ref() : workflows.defaultBranch();
    return DispatchPlan.of(
        request, ref, workflows.source(DispatchPlan.fileName(request), ref), isGitea());
  }

  private Client client() throws InterruptedException {
    if (connected == null) {
      Token token = TokenFinder.find(repository.server(), serverGiven, surroundings);
      connected =
          new Client(
              repository, token, new Proxies(surroundings.environment()), timing, progress::note);
    }
    return connected;
  }

  private static Stream<Capture> unreachable(
      Target target, RunnerRequest request, ForgeException why) {
    return Collections.nCopies(request.samples(), ActionsTransport.unreachable(target.name(), why))
        .stream();
  }

  private static NoAnswerException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new NoAnswerException("interrupted", cause);
  }
}
