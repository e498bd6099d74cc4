package dev.runnerprobe.process;

import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Programs that run one after another, and all that they start. What one leaves running lives on
 * until {@link #end}. On Linux a process that has lost its parent is still found, by a variable
 * that it inherits or by its session.
 */
public final class ProcessFamily {
  /** As on GitHub, a program that sets this to something else is left running. */
  private static final String MARK = "RUNNER_TRACKING_ID";

  private static final Duration TIME_TO_CLEAN_UP = Duration.ofMillis(1500);
  private static final Duration TIME_TO_DRAIN = Duration.ofSeconds(1);

  /** A process may start another between being listed and being killed. */
  private static final int MOST_SWEEPS = 50;

  private final Pipes pipes;
  private final ProcessTable table;
  private final String name;

  /**
   * Each program's session, and when it ended. After that, an empty session's number may be given
   * to a stranger.
   */
  private final Map<Long, Long> sessions = new HashMap<>();

  private int count;

  /** The name must be that of no other family on this machine. */
  public ProcessFamily(Pipes pipes, ProcessTable table, String name) {
    this.table = table;
    this.pipes = pipes;
    this.name = name + "_";
  }

  /**
   * Runs a program with no input, and returns its exit code. An interrupt ends it with all that it
   * started: by TERM, and by KILL after a moment or at a second interrupt. Once this returns, the
   * sink is called no more.
   *
   * @param program its command starts with a path
   */
  public int run(Subprocess program, Pipes.Sink sink) throws IOException, InterruptedException {
    String mark = name + count++ + "_";
    ProcessBuilder builder = program.inOwnSession().builder().redirectInput(new File("/dev/null"));
    builder.environment().putIfAbsent(MARK, mark);
    Pipes.Reading reading = pipes.start(builder, sink);
    Process process = reading.process();
    try {
      int exitCode = process.waitFor();
      sessions.put(process.pid(), ProcessTable.now());
      reading.await(TIME_TO_DRAIN);
      return exitCode;
    } catch (InterruptedException e) {
      stop(reading, mark);
      reading.await(TIME_TO_DRAIN.dividedBy(5));
      throw e;
    } finally {
      reading.detach();
    }
  }

  private void stop(Pipes.Reading reading, String mark) throws InterruptedException {
    Process process = reading.process();
    Map<Long, Long> session = Map.of(process.pid(), Long.MAX_VALUE);
    Set<ProcessHandle> tree = new HashSet<>(members(mark, session));
    tree.addAll(Subprocess.tree(process));
    tree.forEach(ProcessHandle::destroy);
    try {
      reading.awaitEnd(TIME_TO_CLEAN_UP);
    } finally {
      tree.addAll(Subprocess.tree(process));
      tree.forEach(ProcessHandle::destroyForcibly);
      sweep(mark, session);
    }
  }

  /** Kills whatever is still running, and says how many there were. */
  public int end() {
    return count == 0 ? 0 : sweep(name, sessions);
  }

  private int sweep(String mark, Map<Long, Long> ended) {
    Set<ProcessHandle> killed = new HashSet<>();
    for (int i = 0; i < MOST_SWEEPS; i++) {
      List<ProcessHandle> found = members(mark, ended);
      found.forEach(ProcessHandle::destroyForcibly);
      if (!killed.addAll(found)) {
        break;
      }
    }
    return killed.size();
  }

  private List<ProcessHandle> members(String mark, Map<Long, Long> ended) {
    List<ProcessTable.Row> rows = table.rows();
    Set<Long> ours = new HashSet<>();
    for (ProcessTable.Row row : rows) {
      if (row.started() <= ended.getOrDefault(row.session(), -1L)) {
        ours.add(row.session());
      }
    }
    List<ProcessHandle> found = new ArrayList<>();
    for (ProcessTable.Row row : rows) {
      String carried = row.variable(MARK);
      if (carried == null ? ours.contains(row.session()) : carried.startsWith(mark)) {
        ProcessHandle.of(row.pid()).ifPresent(found::add);
      }
    }
    return found;
  }
}
