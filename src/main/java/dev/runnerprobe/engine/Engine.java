package dev.runnerprobe.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.engine.preflight.JobNeeds;
import dev.runnerprobe.engine.preflight.LocalRunner;
import dev.runnerprobe.engine.preflight.Preflight;
import dev.runnerprobe.secret.Masks;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.workflow.Contexts;
import dev.runnerprobe.workflow.Leg;
import dev.runnerprobe.workflow.LoadedWorkflow;
import dev.runnerprobe.workflow.Payload;
import dev.runnerprobe.workflow.PlanScope;
import dev.runnerprobe.workflow.Problem;
import dev.runnerprobe.workflow.expression.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a workflow. Closing it removes its folders, which can take long: report first. */
public final class Engine implements AutoCloseable {
  /**
   * After an interrupt, steps may clean up for this long. The program as a whole has seven seconds.
   */
  private static final Duration TIME_TO_CLEAN_UP = Duration.ofSeconds(3);

  private static final Duration TIME_TO_DIE = Duration.ofSeconds(2);

  private final LoadedWorkflow bare;
  private final Path tree;
  private final GitCheckout git;
  private final String id;
  private final Map<String, String> environment;
  private final RunState run;
  private final boolean dry;

  /** A run that nothing stands in the way of. */
  private record Checked(
      LoadedWorkflow program, Map<Leg, JobNeeds> legs, GitHubContext github, Contexts contexts) {}

  /**
   * Throws {@link InputException} for a request that does not fit the workflow.
   *
   * @param program one whose plan has no error
   * @param tree the root of the user's working tree
   * @param dry whether it is for {@link #dryRun}, and not for {@link #run}
   */
  public Engine(
      LoadedWorkflow program,
      Path tree,
      RunRequest request,
      Map<String, String> environment,
      Instant now,
      LiveLog live,
      Masks masks,
      boolean dry)
      throws InterruptedException {
    String missing = program.missingInputsMessage();
    if (missing != null && !dry) {
      throw new InputException(missing);
    }
    this.bare = program;
    this.tree = tree;
    this.environment = environment;
    this.dry = dry;
    id = String.valueOf(now.toEpochMilli());
    git = GitCheckout.of(tree, request.repository(), environment);
    run = new RunState(tree, request, git, environment, live, masks, dry);
  }

  /**
   * Fetches, starts and runs nothing. It refuses as {@link #run} does, as far as the cache shows.
   */
  public Map<Leg, JobNeeds> dryRun(Consumer<Path> actionFiles) throws InterruptedException {
    return check(actionFiles).legs;
  }

  /**
   * Blocks until the run ends. An interrupt cancels it, and shows in the result. Throws {@link
   * InputException}, with nothing run, where the workflow needs what a local run does not have.
   *
   * @param limit null for none
   * @param actionFiles told of each local action's file in the working tree, before anything runs
   */
  public RunResult run(@Nullable Duration limit, Consumer<Path> actionFiles)
      throws InterruptedException {
    Results results = new Results();
    CompletableFuture<JobOutcome> whole = start(check(actionFiles), results);
    boolean interrupted = false;
    JobOutcome ending = null;
    try {
      ending = await(whole, limit);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (ending == null) {
      interrupted |=
          cancel(
              whole, interrupted ? "the run was interrupted" : "the run ran past its time limit");
      run.removeContainersLater();
    }
    // A job that ran out of time is cancelled, but the run has failed.
    Conclusion conclusion =
        ending == null
            ? Conclusion.CANCELLED
            : ending.result() == Conclusion.CANCELLED ? Conclusion.FAILURE : ending.result();
    return new RunResult(
        id,
        git.repository(),
        git.commit(),
        conclusion,
        interrupted,
        ending == null,
        results.inOrder(),
        List.copyOf(results.variants()));
  }

  private Checked check(Consumer<Path> actionFiles) throws InterruptedException {
    RunRequest request = run.request();
    Map<String, String> texts =
        DefaultContexts.github(bare, git, id, request.remote(), environment);
    texts.put("event_path", run.eventFile().toString());
    Payload payload = requireNonNullElse(bare.payload(), DefaultContexts.payload(bare, git));
    DefaultContexts.takeRefs(payload, texts);
    Map<String, Value> event = new LinkedHashMap<>(payload.value().entries());
    GitHubContext github =
        new GitHubContext(
            texts, Value.object(event), request.secrets().getOrDefault(RunState.TOKEN, ""));
    Contexts contexts =
        Contexts.NONE
            .with("github", github.value())
            .with("gitea", github.value())
            .with("vars", Value.texts(request.vars()));
    Value.Obj inputs = bare.inputs(contexts);
    if (bare.event().equals("workflow_dispatch")) {
      event.put("inputs", LoadedWorkflow.asTexts(inputs));
    }
    Map<String, String> variables = new HashMap<>(run.inherited());
    DefaultContexts.export("GITHUB_", github.texts(), variables);
    Preflight preflight =
        new Preflight(
            new LocalRunner(
                tree,
                variables,
                DefaultContexts.machine(),
                run.builtIns(),
                run.remote(),
                run.nodes(),
                run.docker(),
                request.skippedActions(),
                request.containers()),
            dry);
    PlanScope scope = new PlanScope(request.jobIds(), request.legs(), preflight::rootOf);
    LoadedWorkflow program =
        bare.forRun(github.value().entries(), Value.texts(request.vars()), inputs, scope);
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (!program.plan().errors().isEmpty()) {
      throw new InputException(program.plan().errors().stream().map(Problem::toString).toList());
    }
    List<Leg> legs = program.plan().legsFor(request.jobIds());
    request.legs().check(legs);
    Map<Leg, JobNeeds> needs = preflight.check(program, legs);
    preflight.actionFiles().forEach(actionFiles);
    run.remoteActions().putAll(preflight.remoteActions());
    return new Checked(program, needs, github, contexts.with("inputs", inputs));
  }

  private CompletableFuture<JobOutcome> start(Checked checked, Results results) {
    try {
      Files.write(run.eventFile(), checked.github.event().toJson().getBytes(UTF_8));
      run.createToolCache();
    } catch (IOException e) {
      throw InputException.cannot("write", run.eventFile(), e);
    }
    WorkflowInvocation stage =
        new WorkflowInvocation(
            checked.program.workflow(),
            null,
            checked.contexts,
            run.request().secrets(),
            WorkflowInvocation.Caller.NONE,
            run.cancellation());
    return new Scheduler(
            checked.program, run, checked.github, chosenIds(checked.legs.keySet()), results)
        .start(stage);
  }

  /** The ids of the jobs to run, and of the jobs that call them. */
  private static Set<String> chosenIds(Set<Leg> legs) {
    Set<String> ids = new HashSet<>();
    for (Leg leg : legs) {
      for (String path = leg.slot().id();
          !path.isEmpty();
          path = path.substring(0, Math.max(0, path.lastIndexOf('/')))) {
        ids.add(path);
      }
    }
    return ids;
  }

  /** Returns whether an interrupt came meanwhile. */
  private boolean cancel(CompletableFuture<JobOutcome> whole, String reason) {
    boolean interrupted = false;
    run.cancellation().ask(reason);
    for (Duration time : List.of(TIME_TO_CLEAN_UP, TIME_TO_DIE)) {
      try {
        await(whole, time);
      } catch (InterruptedException e) {
        interrupted = true;
      }
      run.cancellation().force();
    }
    return interrupted;
  }

  /** Null at the limit. */
  private static @Nullable JobOutcome await(
      CompletableFuture<JobOutcome> whole, @Nullable Duration limit) throws InterruptedException {
    try {
      return limit == null ? whole.get() : whole.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      return null;
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    }
  }

  /** The folder of an artifact of this run, until it is closed. */
  public Path artifact(String name) {
    return run.artifacts().resolve(name);
  }

  @Override
  public void close() {
    run.close();
  }
}
