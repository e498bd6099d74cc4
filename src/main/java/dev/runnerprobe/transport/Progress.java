package dev.runnerprobe.transport;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.text.Durations;
import dev.runnerprobe.text.Escape;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;

/** Says what is going on: one redrawn line on a terminal, else a plain line for each change. */
public final class Progress {
  private static final Duration REMINDER = Duration.ofMinutes(1);

  /** A line that wraps cannot be redrawn. */
  private static final int WIDTH = 79;

  private final Map<String, String> states = new LinkedHashMap<>();
  private final PrintStream err;
  private final boolean terminal;
  private final Clock clock;
  private final Instant start;
  private Instant lastLine;
  private int drawn;

  public Progress(PrintStream err, boolean terminal, Clock clock) {
    this.err = err;
    this.terminal = terminal;
    this.clock = clock;
    this.start = clock.instant();
    this.lastLine = start;
  }

  /** A line that stays. */
  public synchronized void note(String text) {
    erase();
    err.println(Escape.terminal(text));
    lastLine = clock.instant();
  }

  /** A line that stays, with the time so far. Several threads may call it at once. */
  synchronized void event(String label, String words) {
    note(elapsed() + label + ": " + words);
  }

  private String elapsed() {
    return "[" + Durations.format(Duration.between(start, clock.instant())) + "] ";
  }

  public void state(String label, String state) {
    boolean changed = !state.equals(states.put(label, state));

    if (terminal) {
      draw(
          states.entrySet().stream()
              .map(entry -> entry.getKey() + ": " + entry.getValue())
              .collect(joining(", ", elapsed(), "")));
    } else if (changed || clock.instant().isAfter(lastLine.plus(REMINDER))) {
      event(label, state);
    }
  }

  /**
   * On a terminal, shows this with the time so far, once the work has taken a second. Run the
   * result when the work ends, however it does.
   */
  public Runnable during(String work) {
    if (!terminal) {
      return () -> {};
    }
    ScheduledExecutorService timer =
        Executors.newSingleThreadScheduledExecutor(
            BasicThreadFactory.builder().namingPattern("progress").daemon(true).build());
    Future<?> ticks = timer.scheduleAtFixedRate(() -> tick(timer, work), 1, 1, TimeUnit.SECONDS);
    return () -> {
      ticks.cancel(false);
      timer.shutdown();
      erase();
    };
  }

  private synchronized void tick(ExecutorService timer, String work) {
    if (!timer.isShutdown()) {
      draw(elapsed() + work);
    }
  }

  public void done(String label) {
    states.remove(label);
    erase();
  }

  private void draw(String text) {
    String line = StringUtils.left(Escape.terminal(text), WIDTH);
    err.print("\r" + line + " ".repeat(Math.max(0, drawn - line.length())));
    err.flush();
    drawn = line.length();
  }

  private synchronized void erase() {
    if (drawn > 0) {
      err.print("\r" + " ".repeat(drawn) + "\r");
      err.flush();
      drawn = 0;
    }
  }
}
