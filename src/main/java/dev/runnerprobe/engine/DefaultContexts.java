package dev.runnerprobe.engine;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.engine.git.RemoteAccess;
import dev.runnerprobe.workflow.LoadedWorkflow;
import dev.runnerprobe.workflow.Payload;
import dev.runnerprobe.workflow.expression.Value;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The {@code github} and {@code runner} contexts, and the variables that repeat them. */
final class DefaultContexts {
  private DefaultContexts() {}

  /** What is the same for a whole run, except for the event's payload and the token. */
  static Map<String, String> github(
      LoadedWorkflow program,
      GitCheckout git,
      String runId,
      RemoteAccess forge,
      Map<String, String> environment) {
    String actor = environment.getOrDefault("USER", System.getProperty("user.name"));
    String file = program.plan().file();
    Map<String, String> github = new LinkedHashMap<>();
    github.put("actor", actor);
    github.put("api_url", forge.apiUrl());
    github.put("base_ref", "");
    github.put("event_name", program.event());
    github.put(
        "graphql_url",
        environment.getOrDefault(
            "GITHUB_GRAPHQL_URL", forge.apiUrl().replaceFirst("/v\\d+$", "") + "/graphql"));
    github.put("head_ref", "");
    putRef(git.ref(), github);
    github.put("ref_protected", "false");
    github.put("repository", git.repository());
    github.put("repository_owner", git.repository().split("/")[0]);
    github.put("retention_days", "90");
    github.put("run_attempt", "1");
    github.put("run_id", runId);
    github.put("run_number", "1");
    github.put("server_url", forge.serverUrl());
    github.put("sha", git.sha());
    github.put("triggering_actor", actor);
    github.put("workflow", requireNonNullElse(program.plan().name(), file));
    github.put("workflow_ref", git.repository() + "/" + file + "@" + git.ref());
    github.put("workflow_sha", git.sha());
    return github;
  }

  /** A payload of the user's own says which ref a push was to, and what a pull request joins. */
  static void takeRefs(Payload payload, Map<String, String> github) {
    String base = payload.text("pull_request", "base", "ref");
    String ref = payload.text("ref");
    if (!base.isEmpty()) {
      String number = payload.text("pull_request", "number");
      github.put("base_ref", base);
      github.put("head_ref", payload.text("pull_request", "head", "ref"));
      boolean merges = "pull_request".equals(github.get("event_name")) && !number.isEmpty();
      ref = merges ? "refs/pull/" + number + "/merge" : "";
    }
    if (ref.startsWith("refs/")) {
      putRef(ref, github);
    }
  }

  private static void putRef(String ref, Map<String, String> github) {
    github.put("ref", ref);
    github.put("ref_name", ref.replaceFirst("^refs/[^/]+/", ""));
    github.put("ref_type", ref.startsWith("refs/tags/") ? "tag" : "branch");
  }

  /** What every event's payload has, for a run that was given none. */
  static Payload payload(LoadedWorkflow program, GitCheckout git) {
    Map<String, Value> repository = new LinkedHashMap<>();
    repository.put("name", Value.of(git.name()));
    repository.put("full_name", Value.of(git.repository()));
    repository.put("owner", Value.texts(Map.of("login", git.repository().split("/")[0])));
    if (git.defaultBranch() != null) {
      repository.put("default_branch", Value.of(git.defaultBranch()));
    }
    Map<String, Value> payload =
        new LinkedHashMap<>(Map.of("repository", Value.object(repository)));
    if (program.event().matches("push|workflow_dispatch")) {
      payload.put("ref", Value.of(git.ref()));
    }
    if (program.event().equals("push")) {
      payload.put("after", Value.of(git.sha()));
    }
    return new Payload(Value.object(payload));
  }

  static Map<String, String> runner(
      RunFolder.JobFolders folders, Path toolCache, boolean debugging) {
    Map<String, String> runner = machine();
    runner.put("temp", folders.temp().toString());
    runner.put("tool_cache", toolCache.toString());
    runner.put("workspace", String.valueOf(folders.workspace().getParent()));
    if (debugging) {
      runner.put("debug", "1");
    }
    return runner;
  }

  /** The entries of the {@code runner} context that are the same in every run. */
  static Map<String, String> machine() {
    String arch = System.getProperty("os.arch");
    Map<String, String> runner = new LinkedHashMap<>();
    runner.put("os", System.getProperty("os.name").startsWith("Mac") ? "macOS" : "Linux");
    runner.put(
        "arch",
        Map.of("amd64", "X64", "x86_64", "X64", "aarch64", "ARM64", "i386", "X86")
            .getOrDefault(arch, arch.toUpperCase(Locale.ROOT)));
    runner.put("name", "runnerprobe");
    runner.put("environment", "self-hosted");
    return runner;
  }

  /** Adds a context's texts to an environment: {@code run_id} as {@code GITHUB_RUN_ID}. */
  static void export(String prefix, Map<String, String> context, Map<String, String> environment) {
    context.forEach((key, value) -> environment.put(prefix + key.toUpperCase(Locale.ROOT), value));
  }
}
