package dev.runnerprobe.app;

import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.transport.Progress;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a command takes from its process, so that tests can pass their own.
 *
 * @param out results
 * @param err progress and errors
 */
public record Surroundings(
    Map<String, String> environment,
    Path workingFolder,
    Clock clock,
    InputStream in,
    PrintStream out,
    PrintStream err,
    boolean outIsTerminal,
    boolean errIsTerminal,
    Caller caller) {

  /** Those of a command that was typed. */
  public Surroundings(
      Map<String, String> environment,
      Path workingFolder,
      Clock clock,
      InputStream in,
      PrintStream out,
      PrintStream err,
      boolean outIsTerminal,
      boolean errIsTerminal) {
    this(
        environment, workingFolder, clock, in, out, err, outIsTerminal, errIsTerminal, Caller.NONE);
  }

  /** The variable's value, or null where it is unset or empty. */
  public @Nullable String variable(String name) {
    String value = environment.get(name);
    return value == null || value.isEmpty() ? null : value;
  }

  Progress progress() {
    return new Progress(err, errIsTerminal, clock);
  }

  /** Whether standard output may have colour. */
  public boolean wantsColour() {
    return outIsTerminal && variable("NO_COLOR") == null && !"dumb".equals(variable("TERM"));
  }

  /** Prints one line for each of a failure's faults. */
  public void complain(Exception failure) {
    List<String> lines =
        failure instanceof InputException faults
            ? faults.lines()
            : List.of(String.valueOf(failure.getMessage()));
    lines.forEach(line -> err.println("runnerprobe: " + Escape.terminal(line)));
    caller.failed(failure);
  }
}
