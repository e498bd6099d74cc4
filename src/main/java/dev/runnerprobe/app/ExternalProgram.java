package dev.runnerprobe.app;

import dev.runnerprobe.process.Subprocess;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Asks an outside program that the user may not have. */
final class ExternalProgram {
  private static final Duration LIMIT = Duration.ofSeconds(15);

  private ExternalProgram() {}

  /** What it printed; empty where it is missing or fails. */
  static String output(CommandContext context, String program, String... arguments)
      throws InterruptedException {
    List<String> command = Stream.concat(Stream.of(program), Stream.of(arguments)).toList();
    try {
      Subprocess.Result result =
          new Subprocess(command, context.workingFolder(), context.environment())
              .run("", context.timeLimit().capWithGrace(LIMIT));
      return result.succeeded() ? result.out().strip() : "";
    } catch (IOException missing) {
      return "";
    }
  }
}
