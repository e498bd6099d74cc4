package dev.runnerprobe.testing.forge;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes a {@link FakeForge} answer for run 77 of someone's own workflow. */
public final class PastRun {
  public static final String COMMIT = "c0ffee0000000000000000000000000000000000";

  private final FakeForge forge;
  private final List<Map<String, Object>> jobs = new ArrayList<>();

  public PastRun(FakeForge forge) {
    this.forge = forge;
  }

  /** Adds a job, with ids from 1. A null log is a 404. */
  public PastRun job(String name, String label, String conclusion, String log) {
    int id = jobs.size() + 1;
    Map<String, Object> job =
        new HashMap<>(
            Map.of(
                "id",
                id,
                "run_id",
                77,
                "run_attempt",
                1,
                "name",
                name,
                "status",
                "completed",
                "conclusion",
                conclusion,
                "labels",
                List.of("self-hosted", label),
                "runner_name",
                "gpu-0" + id));
    job.put("created_at", "2026-12-25T09:00:00Z");
    job.put("started_at", "2026-12-25T09:00:12Z");
    job.put("completed_at", "2026-12-25T10:01:42+01:00");
    job.put("check_run_url", "https://example.invalid/check-runs/" + id);
    job.put(
        "steps", List.of(Map.of("name", "Test", "status", "completed", "conclusion", conclusion)));
    jobs.add(job);
    forge.answer("GET ~/actions/jobs/" + id, FakeForge.ALWAYS, Replies.json(200, job));
    forge.answer(
        "GET ~/actions/jobs/" + id + "/logs",
        FakeForge.ALWAYS,
        log == null ? Replies.notFound() : Replies.text(200, log));
    return this;
  }

  /** Gives the last job an error annotation. */
  public PastRun noted(String message) {
    forge.answer(
        "GET ~/check-runs/" + jobs.size() + "/annotations",
        FakeForge.ALWAYS,
        Replies.json(200, List.of(Map.of("annotation_level", "failure", "message", message))));
    return this;
  }

  /** Answers one reading of the run. A null conclusion is a run that goes on. */
  public void ends(String conclusion) {
    serve("GET ~/actions/runs/77", 2, conclusion);
  }

  public void endsAsFirstAttempt(String conclusion) {
    serve("GET ~/actions/runs/77/attempts/1", 1, conclusion);
  }

  private void serve(String route, int attempt, String conclusion) {
    Map<String, Object> run =
        new HashMap<>(
            Map.of(
                "id",
                77,
                "name",
                "CI",
                "path",
                ".github/workflows/ci.yml",
                "run_attempt",
                attempt,
                "head_sha",
                COMMIT));
    run.put("status", conclusion == null ? "in_progress" : "completed");
    run.put("conclusion", conclusion);
    forge.answer(route, 1, Replies.json(200, run));
    forge.answer(
        route + "/jobs", 1, Replies.json(200, Map.of("total_count", jobs.size(), "jobs", jobs)));
  }
}
