package dev.runnerprobe.github;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Reads, cancels and re-runs a repository's runs. */
public final class Runs {
  private final Client client;
  private final Repository repository;

  /** What came of asking to cancel. */
  public enum Cancellation {
    ACCEPTED,
    ALREADY_ENDED,
    UNSUPPORTED
  }

  public Runs(Client client) {
    this.client = client;
    this.repository = client.repository();
  }

  /** A workflow's dispatched runs on a ref. Gitea gives its newest, whatever {@code since} says. */
  public List<Run> dispatched(String file, String ref, Instant since) throws InterruptedException {
    boolean gitea = repository.server().isGitea();
    HttpUrl.Builder url =
        (gitea
                ? repository.url("actions", "runs")
                : repository.url("actions", "workflows", file, "runs"))
            .newBuilder()
            .addQueryParameter("event", "workflow_dispatch");
    List<JsonNode> found = new ArrayList<>();
    if (gitea) {
      url.addQueryParameter("page", "1").addQueryParameter("limit", "50");
      found.addAll(client.list(Purpose.RUNS, url.build(), "workflow_runs", 1));
    } else {
      url.addQueryParameter("created", ">=" + since.truncatedTo(ChronoUnit.SECONDS));
      found.addAll(client.list(Purpose.RUNS, paged(url.build()), "workflow_runs"));
    }
    String branch = ref.replaceFirst("^refs/(heads|tags)/", "");
    return found.stream()
        .map(Run::of)
        .filter(run -> !gitea || run.path().startsWith(file + "@"))
        .filter(run -> run.branch().isEmpty() || List.of(branch, ref).contains(run.branch()))
        .toList();
  }

  /**
   * The newest runs of any workflow that may have a job in progress. A queued run can have one too.
   */
  public List<Run> open() throws InterruptedException {
    List<Run> open = new ArrayList<>();
    for (String status : List.of("in_progress", "queued")) {
      HttpUrl url =
          repository
              .url("actions", "runs")
              .newBuilder()
              .addQueryParameter("status", status)
              .addQueryParameter("page", "1")
              .build();
      client
          .get(Purpose.RUNS, url)
          .json()
          .path("workflow_runs")
          .forEach(run -> open.add(Run.of(run)));
    }
    return open;
  }

  /** One page of the newest runs, of any workflow. */
  public List<Run> newest() throws InterruptedException {
    HttpUrl url =
        paged(repository.url("actions", "runs"))
            .newBuilder()
            .addQueryParameter("page", "1")
            .build();
    return client.list(Purpose.RUNS, url, "workflow_runs", 1).stream().map(Run::of).toList();
  }

  public Run get(long id) throws InterruptedException {
    Run run = Run.of(client.get(Purpose.RUNS, repository.url("actions", "runs", id)).json());
    if (run.id() != id) {
      throw client.unreadable(Purpose.RUNS);
    }
    return run;
  }

  /** The latest attempt's jobs. A new run may have none yet, or be a 404. */
  public List<Job> jobs(long run) throws InterruptedException {
    try {
      HttpUrl url = paged(repository.url("actions", "runs", run, "jobs"));
      return client.list(Purpose.RUNS, url, "jobs").stream().map(Job::of).toList();
    } catch (ForgeException e) {
      if (e.status() == 404) {
        return List.of();
      }
      throw e;
    }
  }

  public Cancellation cancel(long run) throws InterruptedException {
    try {
      postCancel(run, "cancel");
    } catch (ForgeException e) {
      if (e.status() == 404 && repository.server().isGitea()) {
        return Cancellation.UNSUPPORTED;
      }
      if (e.status() != 409) {
        throw e;
      }
      if (get(run).isCompleted()) {
        return Cancellation.ALREADY_ENDED;
      }
      postCancel(run, "force-cancel");
    }
    return Cancellation.ACCEPTED;
  }

  /** Runs a job again, and those that need it. Its run must have ended. */
  public void rerunJob(long job) throws InterruptedException {
    client.write(
        Purpose.RERUN, "POST", repository.url("actions", "jobs", job, "rerun"), null, false);
  }

  /** The same for all of a run's jobs that failed or were cancelled. */
  public void rerunFailedJobs(long run) throws InterruptedException {
    client.write(
        Purpose.RERUN,
        "POST",
        repository.url("actions", "runs", run, "rerun-failed-jobs"),
        null,
        false);
  }

  private void postCancel(long run, String verb) throws InterruptedException {
    HttpUrl url = repository.url("actions", "runs", run, verb);
    client.write(Purpose.CANCEL, "POST", url, null, true);
  }

  /**
   * The runners of a repository and of its organization.
   *
   * @param failure why some may be missing. It is a denial only where all lists are closed to the
   *     token
   */
  public record RunnerList(List<Runner> runners, @Nullable ForgeException failure) {}

  /** Only runners that belong to the repository or its organization. */
  public RunnerList runnerList() throws InterruptedException {
    return runnerList(List.of());
  }

  /**
   * With Gitea's runners that serve the whole server or all of a user's repositories. Those lists
   * may show other repositories' runners too, so they say who is behind a label, but add no label.
   */
  public RunnerList runnersThatMayServe() throws InterruptedException {
    Server server = repository.server();
    return runnerList(
        server.isGitea()
            ? List.of(
                server.url("user", "actions", "runners"), server.url("admin", "actions", "runners"))
            : List.of());
  }

  private RunnerList runnerList(List<HttpUrl> more) throws InterruptedException {
    List<HttpUrl> lists = new ArrayList<>(more);
    lists.add(0, repository.url("actions", "runners"));
    lists.add(1, repository.server().url("orgs", repository.owner(), "actions", "runners"));
    List<Runner> runners = new ArrayList<>();
    List<ForgeException> failures = new ArrayList<>();
    for (HttpUrl url : lists) {
      try {
        client.list(Purpose.RUNNERS, paged(url), "runners").stream()
            .map(each -> Runner.of(each, url.equals(lists.get(1))))
            .filter(each -> runners.stream().noneMatch(each::isSame))
            .forEach(runners::add);
      } catch (ForgeException e) {
        failures.add(e);
      }
    }
    return new RunnerList(
        List.copyOf(runners),
        failures.stream()
            .filter(failure -> !failure.isDenied())
            .findFirst()
            .orElse(failures.size() == lists.size() ? failures.get(0) : null));
  }

  /** Null where the lists show none, and may not be whole. */
  public @Nullable List<Runner> runners() throws InterruptedException {
    RunnerList list = runnersThatMayServe();
    return list.runners().isEmpty() && list.failure() != null ? null : list.runners();
  }

  static HttpUrl paged(HttpUrl url) {
    return url.newBuilder().addQueryParameter("per_page", "100").build();
  }
}
