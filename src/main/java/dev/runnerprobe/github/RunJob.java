package dev.runnerprobe.github;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A job with its steps and times. A text that the server left out is empty.
 *
 * @param check the id of the check run that holds its annotations; 0 where there is none
 */
public record RunJob(
    Job job,
    String name,
    @Nullable String url,
    @Nullable Instant created,
    @Nullable Instant started,
    @Nullable Instant ended,
    long check,
    List<Step> steps) {

  /** One step of it. */
  public record Step(
      String name,
      String status,
      String conclusion,
      @Nullable Instant started,
      @Nullable Instant ended) {}

  static RunJob of(JsonNode job) {
    Matcher check =
        Pattern.compile("/check-runs/(\\d{1,18})$").matcher(job.path("check_run_url").asText(""));
    return new RunJob(
        Job.of(job),
        job.path("name").asText(""),
        Reply.textOf(job.path("html_url")),
        time(job.path("created_at")),
        time(job.path("started_at")),
        time(job.path("completed_at")),
        check.find() ? Long.parseLong(check.group(1)) : 0,
        job.path("steps").valueStream().map(RunJob::step).toList());
  }

  private static Step step(JsonNode step) {
    return new Step(
        step.path("name").asText(""),
        step.path("status").asText(""),
        step.path("conclusion").asText(""),
        time(step.path("started_at")),
        time(step.path("completed_at")));
  }

  /** Gitea writes 1970 for a time that has not come. */
  private static @Nullable Instant time(JsonNode value) {
    try {
      Instant time = OffsetDateTime.parse(value.asText("")).toInstant();
      return time.getEpochSecond() > 0 ? time : null;
    } catch (DateTimeException none) {
      return null;
    }
  }
}
