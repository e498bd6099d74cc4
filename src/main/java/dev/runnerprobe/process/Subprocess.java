package dev.runnerprobe.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * A program to run to its end.
 *
 * @param environment the child's whole environment; its {@code PATH} also finds the program
 */
public record Subprocess(List<String> command, Path folder, Map<String, String> environment) {
  private static final int OUTPUT_LIMIT = 64 << 20;
  private static final int LIMIT_WITH_COPY = 4 << 20;

  /** Time for a process to clean up after TERM, and for its pipes to drain after it ends. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private static final List<String> NEW_SESSION =
      Stream.of("/usr/bin/setsid", "/bin/setsid")
          .filter(path -> new File(path).canExecute())
          .limit(1)
          .toList();

  /** What a program left. Each stream is cut at 64 MiB. */
  public record Result(int exitCode, boolean timedOut, String out, String err) {
    public boolean succeeded() {
      return exitCode == 0 && !timedOut;
    }
  }

  /**
   * Blocks until the program ends. At the time-out, or on an interrupt, its whole tree is ended. A
   * child that outlives it and holds a pipe does not hold up the caller.
   *
   * @throws IOException if the program cannot be started
   */
  public Result run(String input, Duration timeout) throws IOException, InterruptedException {
    return run(input, timeout, OutputStream.nullOutputStream(), OUTPUT_LIMIT);
  }

  /**
   * Runs the process, while another thread writes standard output to {@code copy} as it comes. The
   * result has only 4 MiB of each stream.
   */
  public Result run(String input, Duration timeout, OutputStream copy)
      throws IOException, InterruptedException {
    return run(input, timeout, copy, LIMIT_WITH_COPY);
  }

  private Result run(String input, Duration timeout, OutputStream copy, int limit)
      throws IOException, InterruptedException {
    List<String> line = new ArrayList<>(command);
    line.set(
        0,
        requireNonNullElse(
            locate(command.get(0), environment.getOrDefault("PATH", "")), command.get(0)));
    Process process = builder().command(line).start();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    background(() -> feed(process, input));
    Thread outReader = background(() -> drain(process.getInputStream(), out, limit, copy));
    Thread errReader =
        background(
            () -> drain(process.getErrorStream(), err, limit, OutputStream.nullOutputStream()));
    boolean ended = false;
    try {
      ended = process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } finally {
      if (!ended) {
        endTree(process);
      }
    }
    outReader.join(GRACE.toMillis());
    errReader.join(GRACE.toMillis());
    int exitCode = ended ? process.exitValue() : -1;
    return new Result(exitCode, !ended, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** A session of its own also keeps a program from the terminal, and from its Ctrl-C. */
  public Subprocess inOwnSession() {
    return new Subprocess(
        Stream.concat(NEW_SESSION.stream(), command.stream()).toList(), folder, environment);
  }

  ProcessBuilder builder() {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().keySet().retainAll(environment.keySet());
    builder.environment().putAll(environment);
    return builder;
  }

  /** A program on a PATH, or null. The JDK would search its own, not the child's. */
  public static @Nullable String locate(String program, String path) {
    for (String entry : path.split(File.pathSeparator)) {
      File candidate = new File(entry, program);
      if (candidate.isAbsolute()
          && !entry.isEmpty()
          && candidate.isFile()
          && candidate.canExecute()) {
        return candidate.getPath();
      }
    }
    return null;
  }

  /** A process and its descendants. Once it has ended, its number may be a stranger's. */
  static List<ProcessHandle> tree(Process process) {
    return process.isAlive()
        ? Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList()
        : List.of();
  }

  private static void endTree(Process process) throws InterruptedException {
    List<ProcessHandle> tree = tree(process);
    tree.forEach(ProcessHandle::destroy);
    try {
      process.waitFor(GRACE.toMillis(), TimeUnit.MILLISECONDS);
    } finally {
      tree(process).forEach(ProcessHandle::destroyForcibly);
      tree.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private static Thread background(Runnable work) {
    Thread thread =
        BasicThreadFactory.builder()
            .namingPattern("subprocess-pipe")
            .daemon(true)
            .build()
            .newThread(work);
    thread.start();
    return thread;
  }

  private static void feed(Process process, String input) {
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    } catch (IOException closedEarly) {
      // The program stopped reading; its exit code tells the rest.
    }
  }

  private static void drain(
      InputStream pipe, ByteArrayOutputStream kept, int limit, OutputStream copy) {
    byte[] buffer = new byte[8192];
    try (pipe) {
      for (int count = pipe.read(buffer); count >= 0; count = pipe.read(buffer)) {
        kept.write(buffer, 0, Math.min(count, limit - kept.size()));
        copy.write(buffer, 0, count);
      }
    } catch (IOException closed) {
      // The tree was ended; what came before is kept.
    }
  }
}
