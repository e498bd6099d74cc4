package dev.runnerprobe.github;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One job of a run. A text that the server left out is empty.
 *
 * @param labels its {@code runs-on}, not the runner's own labels
 * @param started whether a runner took it
 * @param checkRun the id of the check run that holds its annotations; 0 where there is none
 */
public record Job(
    long id,
    String name,
    String status,
    String conclusion,
    List<String> labels,
    long runnerId,
    @Nullable String runnerName,
    @Nullable String runnerGroup,
    boolean started,
    @Nullable String url,
    @Nullable Instant createdAt,
    @Nullable Instant startedAt,
    @Nullable Instant completedAt,
    long checkRun,
    List<Step> steps) {
  private static final Pattern CHECK_RUN = Pattern.compile("/check-runs/(\\d{1,18})$");

  /** One step of the job. */
  public record Step(
      String name,
      String status,
      String conclusion,
      @Nullable Instant started,
      @Nullable Instant ended) {}

  static Job of(JsonNode job) {
    List<String> labels = new ArrayList<>();
    job.path("labels").forEach(label -> labels.add(label.asText("")));
    String status = job.path("status").asText("");
    String conclusion = job.path("conclusion").asText("");
    String runner = Reply.textOf(job.path("runner_name"));
    // started_at is set on queued jobs too, so it proves nothing.
    boolean started =
        runner != null
            || job.path("runner_id").asLong() != 0
            || status.equals("in_progress")
            || conclusion.equals("success")
            || (conclusion.equals("failure") && !job.path("steps").isEmpty());
    Matcher checkRun = CHECK_RUN.matcher(job.path("check_run_url").asText(""));
    return new Job(
        job.path("id").asLong(),
        job.path("name").asText(""),
        status,
        conclusion,
        labels,
        job.path("runner_id").asLong(),
        runner,
        Reply.textOf(job.path("runner_group_name")),
        started,
        Reply.textOf(job.path("html_url")),
        Reply.timeOf(job.path("created_at")),
        Reply.timeOf(job.path("started_at")),
        Reply.timeOf(job.path("completed_at")),
        checkRun.find() ? Long.parseLong(checkRun.group(1)) : 0,
        job.path("steps").valueStream().map(Job::step).toList());
  }

  public boolean hasFailed() {
    return conclusion.matches("failure|timed_out|startup_failure");
  }

  /** Whether its runner is in the group of those that GitHub hosts. */
  public boolean isInHostedGroup() {
    return "GitHub Actions".equals(runnerGroup);
  }

  public boolean isCompleted() {
    return status.equals("completed");
  }

  private static Step step(JsonNode step) {
    return new Step(
        step.path("name").asText(""),
        step.path("status").asText(""),
        step.path("conclusion").asText(""),
        Reply.timeOf(step.path("started_at")),
        Reply.timeOf(step.path("completed_at")));
  }
}
