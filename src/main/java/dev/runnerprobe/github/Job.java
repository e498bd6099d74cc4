package dev.runnerprobe.github;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One job of a run.
 *
 * @param labels its {@code runs-on}, not the runner's own labels
 * @param started whether a runner took it
 */
public record Job(
    long id,
    String status,
    String conclusion,
    List<String> labels,
    @Nullable String runnerName,
    @Nullable String runnerGroup,
    boolean started) {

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
    return new Job(
        job.path("id").asLong(),
        status,
        conclusion,
        labels,
        runner,
        Reply.textOf(job.path("runner_group_name")),
        started);
  }

  public boolean isCompleted() {
    return status.equals("completed");
  }
}
