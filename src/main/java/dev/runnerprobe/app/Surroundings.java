package dev.runnerprobe.app;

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
    boolean errIsTerminal) {

  /** The variable's value, or null where it is unset or empty. */
  public @Nullable String variable(String name) {
    String value = environment.get(name);
    return value == null || value.isEmpty() ? null : value;
  }
}
