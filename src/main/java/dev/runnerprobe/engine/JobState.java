package dev.runnerprobe.engine;

import dev.runnerprobe.engine.cancel.Cancellation;
import dev.runnerprobe.engine.matcher.ProblemMatchers;
import dev.runnerprobe.process.ProcessFamily;
import dev.runnerprobe.secret.Encodings;
import dev.runnerprobe.secret.Masks;
import dev.runnerprobe.workflow.expression.Value;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What the steps of one job share, and change for one another. */
final class JobState {
  private final RunState run;
  private final RunFolder.JobFolders folders;
  private final GitHubContext github;
  private final Map<String, String> runner;
  private final Cancellation cancellation;
  private final Set<String> secrets;
  private final JobLog log;
  private final ProcessFamily processes;
  private final Map<String, String> env = new LinkedHashMap<>();
  private final Deque<String> path = new ArrayDeque<>();
  private final StringBuilder summary = new StringBuilder();
  private final Set<String> skippedActions = new LinkedHashSet<>();
  private final JobActions actions;
  private final JobDocker docker = new JobDocker(this);
  private final ProblemMatchers matchers;
  private boolean failed;
  private int steps;

  JobState(RunState run, String name, GitHubContext github, Cancellation cancellation) {
    this.run = run;
    this.cancellation = cancellation;
    this.folders = run.newFolders();
    this.github = github.with(Map.of("workspace", folders.workspace().toString()));
    runner = DefaultContexts.runner(folders, run.toolCache(), run.isDebugging());
    secrets = new HashSet<>(run.secrets());
    log = new JobLog(name, run.live(), run.masks());
    processes = run.newFamily(folders);
    actions = new JobActions(run, folders);
    matchers = new ProblemMatchers(folders.workspace(), log::warn);
  }

  RunState run() {
    return run;
  }

  RunFolder.JobFolders folders() {
    return folders;
  }

  GitHubContext github() {
    return github;
  }

  Map<String, String> runner() {
    return runner;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  Masks masks() {
    return run.masks();
  }

  void addMask(String secret) {
    run.masks().add(secret);
    secrets.addAll(Encodings.of(secret));
  }

  /** Whether GitHub would withhold this output: only for the run's secrets and this job's masks. */
  boolean holdsSecret(String output) {
    return secrets.stream().anyMatch(output::contains);
  }

  JobLog log() {
    return log;
  }

  ProcessFamily processes() {
    return processes;
  }

  /** The workflow's {@code env}, under the job's, under what steps have exported. */
  Map<String, String> env() {
    return env;
  }

  Set<String> skippedActions() {
    return skippedActions;
  }

  JobActions actions() {
    return actions;
  }

  JobDocker docker() {
    return docker;
  }

  ProblemMatchers matchers() {
    return matchers;
  }

  boolean hasFailed() {
    return failed;
  }

  void fail() {
    failed = true;
  }

  /** The {@code job} context. */
  Value context() {
    Conclusion status =
        cancellation.isAsked()
            ? Conclusion.CANCELLED
            : failed ? Conclusion.FAILURE : Conclusion.SUCCESS;
    Map<String, Value> entries = new LinkedHashMap<>(docker.context());
    entries.put("status", Value.of(status.id()));
    return Value.object(entries);
  }

  /** Where the names of the next step's files start. */
  Path nextStem() {
    return folders.files().resolve("step" + ++steps);
  }

  void export(String name, String value) {
    if (name.equalsIgnoreCase("NODE_OPTIONS")) {
      log.error("GitHub lets no step set NODE_OPTIONS for later ones; put it under \"env\"");
    } else {
      env.put(name, value);
      run.masks().addVariables(Map.of(name, value));
    }
  }

  void addPath(String folder) {
    if (!folder.isEmpty()) {
      path.remove(folder);
      path.addFirst(folder);
    }
  }

  void addSummary(String markdown) {
    summary
        .append(summary.isEmpty() ? "" : "\n")
        .append(markdown)
        .append(markdown.endsWith("\n") ? "" : "\n");
  }

  String summary() {
    return summary.toString();
  }

  /** A PATH, after the folders that steps have added. */
  String path(Map<String, String> environment) {
    String rest = environment.getOrDefault("PATH", "");
    return path.isEmpty() ? rest : String.join(":", path) + (rest.isEmpty() ? "" : ":" + rest);
  }

  /** The folders that steps have added, the last first. */
  Collection<String> addedToPath() {
    return path;
  }

  /**
   * What a step has wherever it runs. As on GitHub, {@code env} cannot change the default
   * variables.
   */
  Map<String, String> variables(
      Map<String, String> stepEnv, Map<String, String> ofAction, GitHubContext stepGithub) {
    Map<String, String> variables = StepSequence.merged(stepEnv, ofAction);
    run.masks().addVariables(stepEnv);
    DefaultContexts.export("GITHUB_", stepGithub.texts(), variables);
    DefaultContexts.export("RUNNER_", runner, variables);
    return variables;
  }

  /**
   * The whole environment of a step on this machine.
   *
   * @param usersOwn whether it is a script in one of the user's own workflows
   */
  Map<String, String> environment(Map<String, String> variables, boolean usersOwn) {
    Map<String, String> environment =
        new HashMap<>(usersOwn ? run.inherited() : run.actionEnvironment());
    environment.putAll(variables);
    if (!path.isEmpty()) {
      environment.put("PATH", path(environment));
    }
    return environment;
  }
}
