package dev.runnerprobe.engine;

import dev.runnerprobe.engine.cancel.Cancellation;
import dev.runnerprobe.workflow.Contexts;
import dev.runnerprobe.workflow.LoadedWorkflow;
import dev.runnerprobe.workflow.Strategy;
import dev.runnerprobe.workflow.Uses;
import dev.runnerprobe.workflow.Workflow;
import dev.runnerprobe.workflow.WorkflowCall;
import dev.runnerprobe.workflow.expression.ExpressionException;
import dev.runnerprobe.workflow.expression.Value;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Starts each job once those that it needs have ended. It decides on the run's timer thread, and
 * never blocks.
 */
final class Scheduler {
  private final LoadedWorkflow program;
  private final RunState run;
  private final GitHubContext github;
  private final Set<String> chosen;
  private final Results results;

  /**
   * A job that has ended. It is clean if it and every job before it succeeded, and tainted if any
   * of them failed.
   */
  private record Done(String id, JobOutcome ending, boolean clean, boolean tainted) {}

  /** A job whose turn has come. */
  private record Turn(
      WorkflowInvocation stage, Workflow.Job job, String place, List<String> needs) {
    String id() {
      return stage.caller().id() + job.id().name();
    }
  }

  /** The chosen ids include those of the jobs that call a chosen one. */
  Scheduler(
      LoadedWorkflow program,
      RunState run,
      GitHubContext github,
      Set<String> chosen,
      Results results) {
    this.program = program;
    this.run = run;
    this.github = github;
    this.chosen = chosen;
    this.results = results;
  }

  CompletableFuture<JobOutcome> start(WorkflowInvocation stage) {

    Map<String, CompletableFuture<Done>> jobs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    List<CompletableFuture<Done>> all = new ArrayList<>();
    for (Workflow.Job job : stage.workflow().jobsInOrder()) {
      if (chosen.contains(stage.caller().id() + job.id().name())) {
        String place = Results.place(stage.caller().place(), all.size());
        List<CompletableFuture<Done>> needed =
            job.needs().stream().flatMap(need -> Stream.ofNullable(jobs.get(need.name()))).toList();
        CompletableFuture<Done> done =
            allOf(needed).thenComposeAsync(before -> job(stage, job, place, before), run.timer());
        jobs.put(job.id().name(), done);
        all.add(done);
      }
    }
    return allOf(all).thenApply(ended -> ending(stage, ended));
  }

  private static <T> CompletableFuture<List<T>> allOf(List<CompletableFuture<T>> futures) {
    return CompletableFuture.allOf(futures.toArray(new CompletableFuture<?>[0]))
        .thenApply(any -> futures.stream().map(CompletableFuture::join).toList());
  }

  private static JobOutcome ending(WorkflowInvocation stage, List<Done> jobs) {
    Map<String, String> outputs = new LinkedHashMap<>();
    if (!stage.caller().equals(WorkflowInvocation.Caller.NONE)) {
      Contexts contexts = stage.contexts().with("jobs", context(jobs));
      stage
          .workflow()
          .callable()
          .outputs()
          .forEach((name, value) -> outputs.put(name, contexts.text(value)));
      outputs.values().removeIf(String::isEmpty);
    }
    return new JobOutcome(Conclusion.of(jobs.stream().map(done -> done.ending.result())), outputs);
  }

  private static Value context(List<Done> jobs) {
    Map<String, Value> entries = new LinkedHashMap<>();
    jobs.forEach(done -> entries.put(done.id, done.ending.context()));
    return Value.object(entries);
  }

  private CompletableFuture<Done> job(
      WorkflowInvocation stage, Workflow.Job job, String place, List<Done> before) {
    boolean clean = before.stream().allMatch(Done::clean);
    boolean tainted = before.stream().anyMatch(Done::tainted);
    boolean cancelled = stage.cancellation().isAsked();
    List<String> needs =
        before.isEmpty()
            ? stage.caller().needs()
            : before.stream().map(done -> stage.caller().id() + done.id).toList();
    Turn turn = new Turn(stage, job, place, needs);
    Contexts contexts = stage.contexts().with("needs", context(before));
    CompletableFuture<JobOutcome> ending;
    try {
      if (new Status(clean && !cancelled, tainted, cancelled).allows(job.condition(), contexts)) {
        Strategy strategy = Strategy.of(job, contexts, run.request().legs());
        results.variants().addAll(strategy.variants());
        Cancellation cancellation =
            stage
                .cancellation()
                .part(cancelled || Status.outlivesCancel(job.condition(), contexts));
        ending =
            strategy.legs().isEmpty()
                ? leftOut(turn, contexts)
                : new MatrixRun(
                        strategy,
                        cancellation,
                        run.timer(),
                        (index, onEnd) ->
                            leg(turn, strategy.legs().get(index), index, cancellation, onEnd))
                    .start();
      } else {
        Conclusion conclusion = cancelled ? Conclusion.CANCELLED : Conclusion.SKIPPED;
        JobResult.Heading heading = heading(turn, Strategy.unexpanded(job, contexts));
        results.put(place, JobResult.unstarted(heading, conclusion));
        if (!cancelled) {
          run.live().say(heading.name(), "■ skipped: " + whySkipped(job, clean));
        }
        ending = CompletableFuture.completedFuture(JobOutcome.of(conclusion));
      }
    } catch (ExpressionException e) {
      ending =
          CompletableFuture.completedFuture(
              refused(place, heading(turn, Strategy.unexpanded(job, contexts)), e));
    }
    return ending.thenApply(
        end ->
            new Done(
                job.id().name(),
                end,
                clean && end.result() == Conclusion.SUCCESS,
                tainted || end.result() == Conclusion.FAILURE));
  }

  /** The user has asked to go on without it. */
  private CompletableFuture<JobOutcome> leftOut(Turn turn, Contexts contexts) {
    JobResult.Heading heading = heading(turn, Strategy.unexpanded(turn.job, contexts));
    results.put(turn.place, JobResult.unstarted(heading, Conclusion.SKIPPED));
    run.live().say(heading.name(), "■ skipped: --matrix picks none of its legs");
    return CompletableFuture.completedFuture(JobOutcome.of(Conclusion.SUCCESS));
  }

  private static String whySkipped(Workflow.Job job, boolean clean) {
    return clean || job.asksStatus() ? "its \"if\" is false" : "an earlier job did not succeed";
  }

  private JobResult.Heading heading(Turn turn, Strategy.Row leg) {
    return new JobResult.Heading(
        turn.id(),
        turn.stage.caller().name() + leg.name(),
        leg.contexts().labels(turn.job),
        turn.needs);
  }

  private JobOutcome refused(String place, JobResult.Heading heading, ExpressionException fault) {
    String message = run.masks().apply(fault.reason());
    run.live().write(heading.name(), List.of("error: " + message));
    results.put(
        place,
        new JobResult(
            heading,
            Conclusion.FAILURE,
            false,
            new JobResult.Failure(JobResult.Kind.WORKFLOW, null, message),
            null));
    return JobOutcome.of(Conclusion.FAILURE);
  }

  /**
   * {@code onEnd} is called before the leg's thread takes another job, so that a failure can cancel
   * that one.
   */
  private CompletableFuture<JobOutcome> leg(
      Turn turn,
      Strategy.Row leg,
      int index,
      Cancellation cancellation,
      UnaryOperator<JobOutcome> onEnd) {
    String place = Results.place(turn.place, index);
    JobResult.Heading heading = heading(turn, leg);
    Workflow.Named uses = turn.job.uses();
    if (uses != null && !cancellation.isAsked()) {
      return call(turn, program.target(turn.stage.workflow(), uses), leg, place, cancellation)
          .thenApply(onEnd);
    }
    results.put(place, JobResult.unstarted(heading, Conclusion.CANCELLED));
    return CompletableFuture.supplyAsync(
        () -> {
          if (cancellation.isAsked()) {
            return JobOutcome.of(Conclusion.CANCELLED);
          }
          JobRun job =
              new JobRun(
                  new JobState(
                      run,
                      heading.name(),
                      github.with(Map.of("job", turn.job.id().name())),
                      cancellation.part(false)),
                  turn.stage,
                  turn.job,
                  leg.contexts());
          return onEnd.apply(job.run(heading, result -> results.put(place, result)));
        },
        run.workers());
  }

  private CompletableFuture<JobOutcome> call(
      Turn turn, Uses uses, Strategy.Row leg, String place, Cancellation cancellation) {
    JobResult.Heading heading = heading(turn, leg);
    Workflow callee = program.called(uses);
    if (callee == null) {
      JobResult.Work none =
          new JobResult.Work(
              Duration.ZERO,
              List.of(),
              Map.of(),
              "",
              List.of(),
              List.of(uses.written()),
              Map.of(),
              List.of());
      results.put(place, new JobResult(heading, Conclusion.SKIPPED, false, null, none));
      // The user has asked to go on without it.
      return CompletableFuture.completedFuture(JobOutcome.of(Conclusion.SUCCESS));
    }
    WorkflowInvocation outer = turn.stage;
    WorkflowCall call = new WorkflowCall(turn.job, callee);
    try {
      Map<String, String> secrets = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      secrets.putAll(
          call.inheritsSecrets()
              ? outer.secrets()
              : outer.withSecrets(leg.contexts()).texts(turn.job.secrets()));
      if (!github.token().isEmpty()) {
        secrets.put(RunState.TOKEN, github.token());
      }
      Contexts contexts = outer.contexts().with("inputs", call.inputs(leg.contexts()));
      Map<String, String> fetched = new LinkedHashMap<>(outer.caller().fetched());
      if (uses.isRemote()) {
        fetched.put(uses.written(), run.remote().commitOfFetched(uses));
      }
      WorkflowInvocation.Caller caller =
          new WorkflowInvocation.Caller(
              turn.id() + "/", heading.name() + " / ", place, turn.needs, fetched);
      return start(
              new WorkflowInvocation(
                  callee, program.origin(callee), contexts, secrets, caller, cancellation))
          .exceptionallyCompose(
              e ->
                  e.getCause() instanceof ExpressionException fault
                      ? CompletableFuture.completedFuture(refused(place, heading, fault))
                      : CompletableFuture.failedFuture(e));
    } catch (ExpressionException e) {
      return CompletableFuture.completedFuture(refused(place, heading, e));
    }
  }
}
