package dev.runnerprobe.app;

import dev.runnerprobe.text.Escape;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Clock;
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

  /** Whether standard output may have colour. */
  public boolean wantsColour() {
    return outIsTerminal && variable("NO_COLOR") == null && !"dumb".equals(variable("TERM"));
  }

  /** Prints a failure's message as one line. */
  public void complain(Exception failure) {
    err.println("runnerprobe: " + Escape.terminal(String.valueOf(failure.getMessage())));
    caller.failed(failure);
  }
}
