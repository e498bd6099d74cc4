package dev.runnerprobe.engine;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.engine.actions.BuiltInActions;
import dev.runnerprobe.engine.actions.NodePrograms;
import dev.runnerprobe.engine.actions.RemoteActions;
import dev.runnerprobe.engine.actions.ToolkitSite;
import dev.runnerprobe.engine.cancel.Cancellation;
import dev.runnerprobe.engine.container.ContainerFolders;
import dev.runnerprobe.engine.container.DockerClient;
import dev.runnerprobe.engine.container.JobContainers;
import dev.runnerprobe.engine.git.GitVariables;
import dev.runnerprobe.engine.git.RemoteRepositories;
import dev.runnerprobe.process.Pipes;
import dev.runnerprobe.process.ProcessFamily;
import dev.runnerprobe.process.ProcessTable;
import dev.runnerprobe.secret.Encodings;
import dev.runnerprobe.secret.Masks;
import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.ActionManifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jspecify.annotations.Nullable;

/** What the jobs of one run share. */
final class RunState {
  static final String TOKEN = "GITHUB_TOKEN";
  private static final String DEBUG = "ACTIONS_STEP_DEBUG";

  /** What a run inside a real job must not take for its own. */
  private static final Pattern OUTER_JOB =
      Pattern.compile("(?:GITHUB|RUNNER|ACTIONS|INPUT|STATE)_.*");

  /** Where gh and we find the user's token for a forge, besides {@code GITHUB_*}. */
  private static final Set<String> FORGE_TOKENS =
      Set.of("GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GITEA_TOKEN");

  private static final List<String> TOOL_CACHE =
      List.of("RUNNER_TOOL_CACHE", "AGENT_TOOLSDIRECTORY");

  private final Path tree;
  private final RunRequest request;
  private final GitCheckout git;
  private final RunFolder runFolder;
  private final LiveLog live;
  private final Masks masks;
  private final Set<String> secrets = new HashSet<>();
  private final Map<String, String> inherited;
  private final Map<String, String> actionEnvironment;
  private final BuiltInActions builtIns;
  private final RemoteActions remote;
  private final NodePrograms nodes;
  private final ToolkitSite toolkitSite = new ToolkitSite();
  private final @Nullable DockerClient docker;
  private final Set<JobContainers> containers = ConcurrentHashMap.newKeySet();
  private final Map<Position, ActionManifest> remoteActions = new ConcurrentHashMap<>();
  private final @Nullable Path namedToolCache;
  private Path toolCache;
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
      Masks masks,
      boolean dry) {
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
    actionEnvironment = new HashMap<>(inherited);
    actionEnvironment.keySet().removeAll(FORGE_TOKENS);
    Path caches = BuiltInActions.cacheHome(environment);
    // The user's git may sign in through gh, which reads its token from the environment.
    RemoteRepositories repositories =
        new RemoteRepositories(
            dry ? request.remote().fromCacheAlone() : request.remote(),
            BuiltInActions.repositoriesHome(environment),
            environment,
            request.secrets().getOrDefault(TOKEN, ""));
    builtIns = new BuiltInActions(tree, artifacts(), caches, repositories);
    remote =
        new RemoteActions(
            repositories,
            runFolder.root().resolve("actions"),
            inherited,
            line -> live.say("runnerprobe", masks.apply(line)));
    nodes = new NodePrograms(runFolder.root(), actionEnvironment);
    docker = DockerClient.find(runFolder.root(), actionEnvironment);
    namedToolCache =
        Stream.of(request.env(), environment)
            .flatMap(
                variables ->
                    TOOL_CACHE.stream().map(name -> Path.of(variables.getOrDefault(name, ""))))
            .filter(Path::isAbsolute)
            .findFirst()
            .orElse(null);
    toolCache = requireNonNullElse(namedToolCache, caches.resolveSibling("tool-cache"));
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

  /** As {@link #inherited}, without the user's tokens for a forge. */
  Map<String, String> actionEnvironment() {
    return actionEnvironment;
  }

  RemoteActions remote() {
    return remote;
  }

  /** Filled before the first job starts: see {@link Preflight#remoteActions}. */
  Map<Position, ActionManifest> remoteActions() {
    return remoteActions;
  }

  ToolkitSite toolkitSite() {
    return toolkitSite;
  }

  NodePrograms nodes() {
    return nodes;
  }

  @Nullable DockerClient docker() {
    return docker;
  }

  /** For a job that does not come to its own end. */
  void removeAtEnd(JobContainers ofJob) {
    containers.add(ofJob);
  }

  ContainerFolders containerFolders(RunFolder.JobFolders job) {
    return new ContainerFolders(
        job.work(),
        job.workspace(),
        job.temp(),
        job.actions(),
        job.files(),
        toolCache,
        namedToolCache == null,
        runFolder.root().resolve("externals"),
        eventFile());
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
    return toolCache;
  }

  /** Where the user's home cannot be written, the tool cache lasts for this run. */
  void createToolCache() throws IOException {
    if (!toolCache.toFile().mkdirs() && !Files.isDirectory(toolCache)) {
      toolCache = Files.createDirectory(runFolder.root().resolve("tools"));
    }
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

  /** For the jobs that a cancelled run could not wait for. */
  void removeContainersLater() {
    boolean any = false;
    for (JobContainers ofJob : containers) {
      try {
        any |= ofJob.removeLater();
      } catch (IOException | InterruptedException e) {
        live.write("runnerprobe", List.of("warning: containers may be left: " + e.getMessage()));
      }
    }
    if (any) {
      live.say("runnerprobe", "The remaining containers are being removed in the background");
    }
  }

  void close() {
    builtIns.close();
    workers.shutdownNow();
    timer.shutdownNow();
    pipes.close();
    if (!RunFolder.remove(runFolder.root())) {
      live.write("runnerprobe", List.of("warning: " + runFolder.root() + " could not be removed"));
    }
  }
}
