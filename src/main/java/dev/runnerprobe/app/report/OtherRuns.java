package dev.runnerprobe.app.report;

import dev.runnerprobe.github.Client;
import dev.runnerprobe.github.ForgeException;
import dev.runnerprobe.github.Job;
import dev.runnerprobe.github.RunHistory;
import dev.runnerprobe.github.RunHistory.Attempt;
import dev.runnerprobe.github.RunHistory.Listed;
import dev.runnerprobe.github.Workflows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The few runs that a red one is compared with. */
record OtherRuns(List<Attempt> sameCommit, @Nullable Attempt defaultBranch) {
  static final OtherRuns NONE = new OtherRuns(List.of(), null);

  private static final int MOST_OF_COMMIT = 2;

  /** For all their retries and rate limits together. */
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  /** With fewer requests left, they are kept for the comment. */
  private static final int LEAST_QUOTA = 50;

  private interface Search {
    List<Attempt> find() throws InterruptedException;
  }

  static OtherRuns of(Client client, Attempt red) throws InterruptedException {
    if (red.commit().isEmpty()
        || red.event().isEmpty()
        || client.quota().remaining() < LEAST_QUOTA) {
      return NONE;
    }
    client.waitNoLongerThan(TIMEOUT);
    RunHistory history = new RunHistory(client);
    List<Attempt> sameCommit = new ArrayList<>(orNone(() -> attemptBefore(history, red)));
    sameCommit.addAll(orNone(() -> ofCommit(history, red)));
    List<Attempt> base =
        orNone(() -> lastOfBranch(history, red, new Workflows(client).defaultBranch()));
    return new OtherRuns(sameCommit, base.isEmpty() ? null : base.get(0));
  }

  /** They only add to a report, so what the forge fails to give is left out. */
  private static List<Attempt> orNone(Search search) throws InterruptedException {
    try {
      return search.find();
    } catch (ForgeException e) {
      return List.of();
    }
  }

  private static List<Attempt> attemptBefore(RunHistory history, Attempt red)
      throws InterruptedException {
    return red.number() > 1 && !history.isGitea()
        ? List.of(history.attempt(red.run().id(), red.number() - 1))
        : List.of();
  }

  private static List<Attempt> ofCommit(RunHistory history, Attempt red)
      throws InterruptedException {
    List<Attempt> found = new ArrayList<>();
    for (Listed run : history.runsOfCommit(red)) {
      if (found.size() < MOST_OF_COMMIT && testsTheSameCode(run, red)) {
        found.add(history.attempt(run.id(), 0));
      }
    }
    return found;
  }

  /**
   * A push tests the commit and a pull request its merge, a job may do less on another branch, and
   * the inputs of other events may choose the code.
   */
  private static boolean testsTheSameCode(Listed run, Attempt red) {
    return run.id() == red.run().id()
        ? run.attempt() > red.number()
        : run.event().equals(red.event())
            && run.event().matches("push|pull_request|schedule")
            && run.branch().equals(red.run().branch());
  }

  private static List<Attempt> lastOfBranch(RunHistory history, Attempt red, String branch)
      throws InterruptedException {
    Optional<Listed> last =
        history.runsBefore(red, branch).stream()
            // Other events run on the default branch with a pull request's code.
            .filter(run -> run.event().matches("push|schedule"))
            .filter(run -> !run.commit().equals(red.commit()))
            .filter(run -> run.conclusion().matches("success|failure"))
            .findFirst();
    return last.isEmpty() ? List.of() : List.of(history.attempt(last.get().id(), 0));
  }

  /** Null where no job has that name, or several have. */
  static @Nullable Job named(String name, Attempt attempt) {
    List<Job> found = attempt.jobs().stream().filter(job -> job.name().equals(name)).toList();
    return found.size() == 1 ? found.get(0) : null;
  }
}
