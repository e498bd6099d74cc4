package dev.runnerprobe.github;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Reads and cancels a repository's runs. */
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
      client.get(Purpose.RUNS, url.build()).json().path("workflow_runs").forEach(found::add);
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

  /** The newest runs of any workflow that may have a job at work. A queued run can have one too. */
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
      post(run, "cancel");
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
      post(run, "force-cancel");
    }
    return Cancellation.ACCEPTED;
  }

  private void post(long run, String verb) throws InterruptedException {
    HttpUrl url = repository.url("actions", "runs", run, verb);
    client.write(Purpose.CANCEL, "POST", url, null, true);
  }

  /** The repository's and its organization's runners; null where neither list can be read. */
  public @Nullable List<Runner> runners() throws InterruptedException {
    List<Runner> own = runnersAt(repository.url("actions", "runners"));
    List<Runner> shared =
        runnersAt(repository.server().url("orgs", repository.owner(), "actions", "runners"));
    if (own == null || shared == null) {
      return own == null ? shared : own;
    }
    return Stream.concat(own.stream(), shared.stream()).distinct().toList();
  }

  private @Nullable List<Runner> runnersAt(HttpUrl url) throws InterruptedException {
    try {
      return client.list(Purpose.RUNNERS, paged(url), "runners").stream().map(Runner::of).toList();
    } catch (ForgeException needsAdminRights) {
      return null;
    }
  }

  static HttpUrl paged(HttpUrl url) {
    return url.newBuilder().addQueryParameter("per_page", "100").build();
  }
}
