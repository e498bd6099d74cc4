package dev.runnerprobe.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Watches processes that a test caused. */
public final class Processes {
  private Processes() {}

  /** Waits for a script to write a process id to the file. */
  public static long idIn(Path file) throws IOException, InterruptedException {
    for (int tries = 0; tries < 3000 && !(Files.exists(file) && Files.size(file) > 0); tries++) {
      Thread.sleep(10);
    }
    return Long.parseLong(Files.readString(file).strip());
  }

  /** Whether it ends within ten seconds. One that nobody has reaped has no command any more. */
  public static boolean ends(long id) throws InterruptedException {
    for (int tries = 0; tries < 1000; tries++) {
      if (ProcessHandle.of(id).flatMap(process -> process.info().command()).isEmpty()) {
        return true;
      }
      Thread.sleep(10);
    }
    return false;
  }
}
