package dev.runnerprobe.publish;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Issues;
import dev.runnerprobe.github.Issues.Issue;
import dev.runnerprobe.github.Timing;
import dev.runnerprobe.render.DriftText;
import dev.runnerprobe.report.Drift;
import dev.runnerprobe.report.FleetState;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.report.StateCodec;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The one issue that shows a fleet and holds its state. Every failure is a {@link ForgeException}.
 */
public final class Dashboard {
  private static final String TITLE = "GPU runner dashboard";

  private final Client client;
  private final Issues issues;
  private final Timing timing;
  private String author;
  private @Nullable Issue issue;
  private @Nullable FleetState state;

  private Dashboard(Client client, Timing timing, String author) {
    this.client = client;
    this.issues = new Issues(client);
    this.timing = timing;
    this.author = author;
  }

  /**
   * Reads the dashboard, if there is one yet. Only an issue that this token's user opened counts.
   */
  public static Dashboard open(Client client, Timing timing) throws InterruptedException {
    Dashboard dashboard = new Dashboard(client, timing, StickyComment.writer(client));
    Issue issue = dashboard.find();
    if (issue == null && client.login() == null && !client.repository().server().isGitea()) {
      String app = dashboard.issues.appLogin();
      if (app != null && !app.equals(dashboard.author)) {
        dashboard.author = app;
        issue = dashboard.find();
      }
    }
    dashboard.issue = issue;
    dashboard.state = issue == null ? null : new DashboardBody(issue.body()).state();
    return dashboard;
  }

  public FleetState state() {
    return requireNonNullElse(state, FleetState.EMPTY);
  }

  /** Whether an edit has damaged or removed the state. */
  public boolean lostItsState() {
    return issue != null && state == null;
  }

  /**
   * Brings the issue up to date and returns its address. Only drift comments on it or reopens it.
   */
  public String publish(Report report) throws InterruptedException {
    FleetState next = state().after(report);
    // The report's own drift may be against a baseline that never moves on.
    List<Drift> drift =
        requireNonNullElse((state == null ? report : state.compare(report)).drift(), List.of());
    Issue current = issue == null ? create(new DashboardBody("").renewed(report, next)) : issue;
    if (!drift.isEmpty()) {
      // Before the state moves on, so that a failure loses no news. The next run would then find
      // the same drift from the same state, and so edit this comment.
      String key = "drift " + StateCodec.encode(state()) + drift;
      try {
        new StickyComment(client, timing).post(current.number(), key, DriftText.comment(drift));
      } catch (ForgeException e) {
        // The table can still be true, as on a locked issue.
        issues.edit(
            current.number(), new DashboardBody(current.body()).renewed(report, state()), false);
        throw e;
      }
    }
    if (issue != null) {
      issues.edit(
          issue.number(),
          new DashboardBody(issue.body()).renewed(report, next),
          !issue.open() && !drift.isEmpty());
    }
    return current.url();
  }

  /** By its marks; failing that, by its title, since an edit may have removed them. */
  private @Nullable Issue find() throws InterruptedException {
    Predicate<Issue> marked = each -> new DashboardBody(each.body()).isMarked();
    List<Issue> own = issues.by(author, marked);
    return own.stream()
        .filter(marked)
        .findFirst()
        .or(() -> own.stream().filter(each -> each.title().equals(TITLE)).findFirst())
        .orElse(null);
  }

  private Issue create(String body) throws InterruptedException {
    return Creation.once(
        timing, () -> issues.create(TITLE, body), () -> Optional.ofNullable(find()));
  }
}
