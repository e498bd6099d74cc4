package dev.runnerprobe.engine;

import dev.runnerprobe.engine.cancel.Cancellation;
import dev.runnerprobe.workflow.Strategy;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;

/**
 * Runs a job's legs, up to {@code max-parallel} at once, and cancels the rest at a failure under
 * {@code fail-fast}.
 */
final class MatrixRun {
  private final Strategy strategy;
  private final Cancellation cancellation;
  private final Executor scheduler;
  private final Starter starter;
  private final Map<Integer, JobOutcome> ended = new TreeMap<>();
  private int started;

  /** Starts one leg, which passes its ending through {@code onEnd}. */
  interface Starter {
    CompletableFuture<JobOutcome> start(int index, UnaryOperator<JobOutcome> onEnd);
  }

  /** All but the legs themselves happens on the scheduler's one thread. */
  MatrixRun(Strategy strategy, Cancellation cancellation, Executor scheduler, Starter starter) {
    this.strategy = strategy;
    this.cancellation = cancellation;
    this.scheduler = scheduler;
    this.starter = starter;
  }

  CompletableFuture<JobOutcome> start() {
    CompletableFuture<?>[] lanes =
        new CompletableFuture<?>[Math.min(strategy.maxParallel(), strategy.legs().size())];
    Arrays.setAll(lanes, lane -> next());
    return CompletableFuture.allOf(lanes).thenApply(any -> JobOutcome.of(ended.values()));
  }

  private CompletableFuture<Boolean> next() {
    if (started == strategy.legs().size()) {
      return CompletableFuture.completedFuture(true);
    }
    int index = started++;
    return starter
        .start(index, this::failFast)
        .thenComposeAsync(
            ending -> {
              ended.put(index, ending);
              return next();
            },
            scheduler);
  }

  private JobOutcome failFast(JobOutcome ending) {
    if (strategy.failFast() && ending.result() == Conclusion.FAILURE) {
      cancellation.ask("another leg of the matrix failed");
    }
    return ending;
  }
}
