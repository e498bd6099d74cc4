package dev.runnerprobe.engine.container;

import dev.runnerprobe.process.Subprocess;
import java.io.IOException;

/** The job that containers are started for. Only its own thread calls this. */
public interface JobConsole {
  /** Runs a program, with its output in the job's log, and returns its exit code. */
  int run(Subprocess program) throws IOException, InterruptedException;

  void say(String line);

  void warn(String message);

  boolean holdsSecret(String text);
}
