package dev.runnerprobe.engine;

import java.util.List;

/**
 * Takes jobs' output as it comes, from several threads. Secrets are masked; the text is not yet
 * safe for a terminal.
 */
public interface LiveLog {
  /** What steps print. The list is the caller's, and changes afterwards. */
  void write(String job, List<String> lines);

  /** A word of the engine's own, such as that a step starts. */
  default void say(String job, String line) {
    write(job, List.of(line));
  }
}
