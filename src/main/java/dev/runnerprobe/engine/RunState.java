package dev.runnerprobe.engine;

import dev.runnerprobe.engine.actions.BuiltInActions;
import dev.runnerprobe.engine.actions.GitVariables;
import dev.runnerprobe.process.Pipes;
import dev.runnerprobe.process.ProcessFamily;
import dev.runnerprobe.process.ProcessTable;
import dev.runnerprobe.secret.Encodings;
import dev.runnerprobe.secret.Masks;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;

/** What the jobs of one run share. */
final class RunState {
  static final String TOKEN = "GITHUB_TOKEN";
  private static final String DEBUG = "ACTIONS_STEP_DEBUG";

  /** What a run inside a real job must not take for its own. */
  private static final Pattern OUTER_JOB =
      Pattern.compile("(?:GITHUB|RUNNER|ACTIONS|INPUT|STATE)_.*");

  private final Path tree;
  private final RunRequest request;
  private final GitCheckout git;
  private final RunFolder runFolder;
  private final LiveLog live;
  private final Masks masks;
  private final Set<String> secrets = new HashSet<>();
  private final Map<String, String> inherited;
  private final BuiltInActions builtIns;
  private final Pipes pipes;
  private final ProcessTable processes = new ProcessTable();
  private final AtomicInteger jobs = new AtomicInteger();
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1, BasicThreadFactory.builder().namingPattern("timer").daemon(true).build());
  private final ExecutorService workers;
  private final Cancellation cancellation = new Cancellation();

  RunState(
      Path tree,
      RunRequest request,
      GitCheckout git,
      Map<String, String> environment,
      LiveLog live,
      Masks masks) {
    this.masks = masks;
    this.tree = tree;
    this.request = request;
    this.git = git;
    this.live = live;
    runFolder = RunFolder.create(tree, environment);
    inherited = new HashMap<>(environment);
    inherited.keySet().removeIf(name -> OUTER_JOB.matcher(name).matches());
    GitVariables.removeFrom(inherited);
    // With these, "cd -" or a program that trusts PWD would land in the user's own folders.
    inherited.keySet().removeAll(Set.of("PWD", "OLDPWD"));
    inherited.put("CI", "true");
    inherited.put("GITHUB_ACTIONS", "true");
    builtIns = new BuiltInActions(tree, artifacts(), BuiltInActions.cacheHome(environment));
    pipes = new Pipes(runFolder.root());
    workers =
        Executors.newFixedThreadPool(
            request.parallel(),
            BasicThreadFactory.builder().namingPattern("job").daemon(true).build());
    timer.setRemoveOnCancelPolicy(true);
    request.secrets().entrySet().stream()
        .filter(secret -> !secret.getKey().equalsIgnoreCase(DEBUG))
        .forEach(
            secret -> {
              masks.add(secret.getValue());
              secrets.addAll(Encodings.of(secret.getValue()));
            });
  }

  Path tree() {
    return tree;
  }

  RunRequest request() {
    return request;
  }

  LiveLog live() {
    return live;
  }

  /** Each form of the secrets that the user gave. */
  Set<String> secrets() {
    return secrets;
  }

  Masks masks() {
    return masks;
  }

  /** The user's environment, as a step gets it. */
  Map<String, String> inherited() {
    return inherited;
  }

  BuiltInActions builtIns() {
    return builtIns;
  }

  /** For short tasks only: time limits, and deciding what runs next. */
  ScheduledExecutorService timer() {
    return timer;
  }

  ExecutorService workers() {
    return workers;
  }

  Cancellation cancellation() {
    return cancellation;
  }

  Path eventFile() {
    return runFolder.root().resolve("event.json");
  }

  Path artifacts() {
    return runFolder.root().resolve("artifacts");
  }

  Path toolCache() {
    return runFolder.root().resolve("tools");
  }

  boolean isDebugging() {
    return Boolean.parseBoolean(request.secrets().getOrDefault(DEBUG, request.vars().get(DEBUG)));
  }

  RunFolder.JobFolders newFolders() {
    return runFolder.job(jobs.incrementAndGet(), git.name());
  }

  ProcessFamily newFamily(RunFolder.JobFolders folders) {
    return new ProcessFamily(
        pipes, processes, runFolder.root().getFileName() + "_" + folders.root().getFileName());
  }

  void close() {
    workers.shutdownNow();
    timer.shutdownNow();
    pipes.close();
    if (!RunFolder.remove(runFolder.root())) {
      live.write("runnerprobe", List.of("warning: " + runFolder.root() + " could not be removed"));
    }
  }
}
