package dev.runnerprobe.engine.cancel;

import dev.runnerprobe.text.Durations;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Interrupts a job's step at a time limit, or when the job is cancelled. */
public final class Watchdog implements AutoCloseable {
  /** What GitHub allows a cancelled job for cleaning up. */
  private static final Duration MOST_GRACE = Duration.ofMinutes(5);

  private static final Duration LEAST_GRACE = Duration.ofSeconds(10);

  private final ScheduledExecutorService timer;
  private final Cancellation cancellation;
  private final Runnable watcher = this::look;
  private final Duration grace;
  private final Future<?> limit;
  private @Nullable Future<?> force;
  private @Nullable Guard guard;
  private volatile boolean outOfTime;

  /** Work that an interrupt ends. */
  public interface Work {
    void run() throws IOException, InterruptedException;
  }

  private static final class Guard {
    private final Thread thread = Thread.currentThread();
    private final boolean outlivesCancel;
    private boolean asked;
    private boolean forced;

    Guard(boolean outlivesCancel) {
      this.outlivesCancel = outlivesCancel;
    }
  }

  /** The cancellation is the job's own. */
  public Watchdog(ScheduledExecutorService timer, Cancellation cancellation, Duration jobLimit) {
    this.timer = timer;
    this.cancellation = cancellation;
    this.grace =
        Collections.min(List.of(MOST_GRACE, Collections.max(List.of(LEAST_GRACE, jobLimit))));
    this.limit =
        timer.schedule(
            () -> {
              outOfTime = !cancellation.isAsked();
              cancellation.ask("the job ran past its limit of " + words(jobLimit));
            },
            jobLimit.toNanos(),
            TimeUnit.NANOSECONDS);
    cancellation.watch(watcher);
  }

  public static String words(Duration limit) {
    return limit.toMillisPart() == 0 ? Durations.format(limit) : limit.toMillis() / 1000.0 + "s";
  }

  public boolean ranOutOfTime() {
    return outOfTime;
  }

  /**
   * Runs work on this thread, and leaves no interrupt pending.
   *
   * @param left the time that it may take; null for any
   * @throws InterruptedException if it was stopped
   */
  public void guard(Work work, boolean outlivesCancel, @Nullable Duration left)
      throws IOException, InterruptedException {
    Guard own = new Guard(outlivesCancel);
    set(own);
    Future<?> alarm =
        left == null ? null : timer.schedule(() -> stop(own), left.toNanos(), TimeUnit.NANOSECONDS);
    try {
      look();
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      work.run();
    } catch (IOException e) {
      // A file operation reports an interrupt in its own way.
      if (wasStopped(own)) {
        throw new InterruptedException(e.getMessage());
      }
      throw e;
    } finally {
      set(null);
      Thread.interrupted();
      if (alarm != null) {
        alarm.cancel(false);
      }
    }
  }

  private synchronized void set(@Nullable Guard next) {
    guard = next;
  }

  private synchronized boolean wasStopped(Guard which) {
    return which.asked;
  }

  private synchronized void stop(Guard which) {
    if (which.equals(guard) && !which.asked) {
      which.asked = true;
      which.thread.interrupt();
    }
  }

  private synchronized void look() {
    if (!cancellation.isAsked()) {
      return;
    }
    if (force == null) {
      force = timer.schedule(cancellation::force, grace.toNanos(), TimeUnit.NANOSECONDS);
    }
    if (guard != null && cancellation.isForced() && !guard.forced) {
      guard.forced = true;
      guard.asked = false;
      stop(guard);
    } else if (guard != null && !guard.outlivesCancel) {
      stop(guard);
    }
  }

  @Override
  public synchronized void close() {
    cancellation.forget(watcher);
    limit.cancel(false);
    if (force != null) {
      force.cancel(false);
    }
  }
}
