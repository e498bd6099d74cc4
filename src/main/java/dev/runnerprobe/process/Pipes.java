package dev.runnerprobe.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Named pipes for programs' output. The JDK closes its own pipe when a program ends, which would
 * kill a server that the program left running at its next write.
 */
public final class Pipes {
  private static final int BATCH = 8;

  private final Path folder;
  private final Deque<File> free = new ConcurrentLinkedDeque<>();
  private final ExecutorService readers =
      Executors.newCachedThreadPool(
          BasicThreadFactory.builder().namingPattern("pipe-reader").daemon(true).build());
  private int made;

  /** Takes a program's output, on a thread that is not the caller's. */
  public interface Sink {
    void accept(byte[] bytes, int count);
  }

  /** The pipes are made in the folder, which the caller removes. */
  public Pipes(Path folder) {
    this.folder = folder;
  }

  /** Starts a program with both of its streams going to the sink. */
  Reading start(ProcessBuilder builder, Sink sink) throws IOException, InterruptedException {
    File pipe = take();
    // While one end is open both ways, opening another does not block.
    RandomAccessFile keeper = new RandomAccessFile(pipe, "rw");
    try (keeper) {
      InputStream in = new FileInputStream(pipe);
      try {
        Process process =
            builder
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(pipe))
                .start();
        Reading reading = new Reading(process, sink);
        readers.execute(() -> reading.drain(in, () -> free.push(pipe)));
        return reading;
      } catch (IOException e) {
        in.close();
        throw e;
      }
    }
  }

  private synchronized File take() throws IOException, InterruptedException {
    if (free.isEmpty()) {
      List<File> batch =
          IntStream.range(made, made + BATCH)
              .mapToObj(n -> folder.resolve("pipe-" + n).toFile())
              .toList();
      made += BATCH;
      List<String> command =
          Stream.concat(Stream.of("mkfifo"), batch.stream().map(File::getPath)).toList();
      Process maker = new ProcessBuilder(command).redirectErrorStream(true).start();
      if (maker.waitFor() != 0) {
        throw new IOException(
            new String(maker.getInputStream().readAllBytes(), UTF_8)
                    .lines()
                    .findFirst()
                    .orElse("mkfifo failed")
                + "; set TMPDIR to another folder");
      }
      free.addAll(batch);
    }
    return free.pop();
  }

  /** Lets the idle threads go. */
  public void close() {
    readers.shutdown();
  }

  /** A program whose output is being read. */
  static final class Reading {
    /** Twice what Linux lets a pipe hold. */
    private static final int PIPE_CAPACITY = 2 << 20;

    private final Process process;
    private final CountDownLatch closed = new CountDownLatch(1);
    private @Nullable Sink sink;
    private volatile long delivered;
    private volatile boolean delivering;

    private Reading(Process process, Sink sink) {
      this.process = process;
      this.sink = sink;
    }

    Process process() {
      return process;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread writes.
    private void drain(InputStream in, Runnable reuse) {
      byte[] buffer = new byte[1 << 16];
      try {
        try (in) {
          for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
            delivering = true;
            deliver(buffer, count);
            delivered += count;
            delivering = false;
          }
        }
        reuse.run();
      } catch (IOException broken) {
        // What came before is delivered, and the pipe is not used again.
      } finally {
        closed.countDown();
      }
    }

    private synchronized void deliver(byte[] bytes, int count) {
      if (sink != null) {
        sink.accept(bytes, count);
      }
    }

    /**
     * Waits until every writer has closed the pipe, or for the grace. It waits longer only for a
     * slow sink to take what the program itself wrote.
     */
    void await(Duration grace) throws InterruptedException {
      long enough = delivered + PIPE_CAPACITY;
      boolean behind = true;
      while (behind && !closed.await(grace.toMillis(), TimeUnit.MILLISECONDS)) {
        behind = delivering && delivered < enough;
      }
    }

    /** Waits for the program, and for those of its children that hold the pipe. */
    boolean awaitEnd(Duration limit) throws InterruptedException {
      long deadline = System.nanoTime() + limit.toNanos();
      return closed.await(limit.toNanos(), TimeUnit.NANOSECONDS)
          && process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    }

    /** From now on, output is read and dropped. */
    synchronized void detach() {
      sink = null;
    }
  }
}
