package dev.runnerprobe.github;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** Lists all of a repository's runs, a page at a time, and the jobs of all their attempts. */
public final class RunPages {
  private final Client client;
  private final boolean gitea;

  /**
   * A run as the list gives it. Times are in seconds since 1970, and 0 where there is none.
   *
   * @param branch with the repository that has it, since forks share the names of branches
   */
  public record Entry(
      Run run, int attempt, long created, long updated, String commit, String branch) {}

  /**
   * Some runs, newest first.
   *
   * @param total how many the whole list has
   */
  public record Slice(List<Entry> runs, long total, boolean last) {}

  private record Items(JsonNode list, long total, boolean last) {}

  public RunPages(Client client) {
    this.client = client;
    this.gitea = client.repository().server().isGitea();
  }

  public int pageSize() {
    return gitea ? 50 : 100;
  }

  /** Pages count from 1. The list has no filter, since a filtered one ends at 1,000 runs. */
  public Slice page(int number) throws InterruptedException {
    return slice(runs(), number, pageSize());
  }

  /** The newest runs with this conclusion. Gitea counts those before {@code since} too. */
  public Slice concluded(String conclusion, Instant since, int most) throws InterruptedException {
    HttpUrl.Builder url = runs().addQueryParameter("status", conclusion);
    return slice(gitea ? url : url.addQueryParameter("created", ">=" + since), 1, most);
  }

  /** None for a run that was deleted. Gitea keeps only each job's last attempt. */
  public List<Job> jobs(long run) throws InterruptedException {
    HttpUrl.Builder url = client.repository().url("actions", "runs", run, "jobs").newBuilder();
    if (!gitea) {
      url.addQueryParameter("filter", "all");
    }
    List<Job> jobs = new ArrayList<>();
    try {
      boolean last = false;
      for (int page = 1; !last && page <= Client.MAX_PAGES; page++) {
        Items items = get(url.build(), page, pageSize(), "jobs");
        items.list().forEach(job -> jobs.add(Job.of(job)));
        last = items.last();
      }
    } catch (ForgeException e) {
      if (!e.isGone()) {
        throw e;
      }
    }
    return jobs;
  }

  private HttpUrl.Builder runs() {
    return client.repository().url("actions", "runs").newBuilder();
  }

  private Slice slice(HttpUrl.Builder url, int page, int size) throws InterruptedException {
    Items items = get(url.build(), page, size, "workflow_runs");
    return new Slice(
        items.list().valueStream().map(RunPages::entry).toList(), items.total(), items.last());
  }

  /** No reply is asked for twice, so none is kept for its ETag. */
  private Items get(HttpUrl first, int page, int size, String key) throws InterruptedException {
    HttpUrl url =
        first
            .newBuilder()
            .addQueryParameter(gitea ? "limit" : "per_page", "" + size)
            .addQueryParameter("page", "" + page)
            .build();
    Reply reply = client.download(Purpose.RUNS, url);
    JsonNode json = reply.json();
    JsonNode list = json.path(key);
    if (!list.isArray() && !list.isNull()) {
      throw client.unreadable(Purpose.RUNS);
    }
    long total = json.path("total_count").asLong();
    // Gitea gives no link, and may be set to give shorter pages than were asked for.
    boolean more = reply.nextPage(url) != null || (long) page * list.size() < total;
    return new Items(list, total, list.isEmpty() || !more || (!gitea && list.size() < size));
  }

  /** Gitea gives only the times of a run's last start and end. */
  private static Entry entry(JsonNode json) {
    Run run = Run.of(json);
    long created = time(json, "created_at", "started_at", "completed_at");
    return new Entry(
        run,
        json.path("run_attempt").asInt(),
        created,
        Math.max(created, time(json, "updated_at", "completed_at")),
        json.path("head_sha").asText(""),
        json.at("/head_repository/full_name").asText("") + ":" + run.branch());
  }

  private static long time(JsonNode run, String... keys) {
    return Stream.of(keys)
        .flatMap(key -> Stream.ofNullable(Reply.timeOf(run.path(key))))
        .mapToLong(Instant::getEpochSecond)
        .findFirst()
        .orElse(0);
  }
}
