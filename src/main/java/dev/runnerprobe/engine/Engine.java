package dev.runnerprobe.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.secret.Masks;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.workflow.Contexts;
import dev.runnerprobe.workflow.Leg;
import dev.runnerprobe.workflow.LoadedWorkflow;
import dev.runnerprobe.workflow.Payload;
import dev.runnerprobe.workflow.expression.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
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

  private final LoadedWorkflow program;
  private final GitCheckout git;
  private final String id;
  private final List<Leg> legs;
  private final Map<String, String> environment;
  private final RunState run;

  /**
   * Throws {@link InputException} for a request that does not fit the workflow.
   *
   * @param program one whose plan has no error
   * @param tree the root of the user's working tree
   */
  public Engine(
      LoadedWorkflow program,
      Path tree,
      RunRequest request,
      Map<String, String> environment,
      Instant now,
      LiveLog live,
      Masks masks)
      throws InterruptedException {
    List<String> missing = program.missingInputs();
    if (!missing.isEmpty()) {
      throw new InputException(
          program.plan().file()
              + " requires inputs that have no default; add"
              + missing.stream().map(name -> " --input " + name + "=VALUE").collect(joining()));
    }
    this.program = program;
    this.environment = environment;
    legs = program.plan().legsFor(request.jobIds());
    id = String.valueOf(now.toEpochMilli());
    git = GitCheckout.of(tree, request.repository(), environment);
    run = new RunState(tree, request, git, environment, live, masks);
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
    CompletableFuture<JobOutcome> whole = start(results, actionFiles);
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
        results.inOrder());
  }

  private CompletableFuture<JobOutcome> start(Results results, Consumer<Path> actionFiles)
      throws InterruptedException {
    RunRequest request = run.request();
    Map<String, String> texts = DefaultContexts.github(program, git, id, environment);
    texts.put("event_path", run.eventFile().toString());
    Payload payload = requireNonNullElse(program.payload(), DefaultContexts.payload(program, git));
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
    Value.Obj inputs = program.inputs(contexts);
    if (program.event().equals("workflow_dispatch")) {
      event.put("inputs", LoadedWorkflow.asTexts(inputs));
    }
    Preflight.check(program, legs, run, github).forEach(actionFiles);
    try {
      Files.write(run.eventFile(), github.event().toJson().getBytes(UTF_8));
      Files.createDirectory(run.toolCache());
    } catch (IOException e) {
      throw InputException.cannot("write", run.eventFile(), e);
    }

    WorkflowInvocation stage =
        new WorkflowInvocation(
            program.workflow(),
            contexts.with("inputs", inputs),
            request.secrets(),
            WorkflowInvocation.Caller.NONE,
            run.cancellation());
    return new Scheduler(program, run, github, chosenIds(), results).start(stage);
  }

  /** The problems of the jobs to run, and of the jobs that call them. */
  private Set<String> chosenIds() {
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
