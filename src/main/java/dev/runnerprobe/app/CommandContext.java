package dev.runnerprobe.app;

import dev.runnerprobe.file.FileGuard;
import dev.runnerprobe.file.OutputFile;
import dev.runnerprobe.secret.MaskedStream;
import dev.runnerprobe.secret.Masks;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.TimeLimit;
import dev.runnerprobe.transport.Progress;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a command takes from its process, so that tests can pass their own.
 *
 * @param out results, with secrets masked
 * @param err progress and errors, with secrets masked
 * @param masks the secrets that the command has learned of so far
 */
public record CommandContext(
    Map<String, String> environment,
    Path workingFolder,
    Clock clock,
    InputStream in,
    MaskedStream out,
    MaskedStream err,
    boolean outIsTerminal,
    boolean errIsTerminal,
    CommandListener listener,
    Masks masks,
    FileGuard files,
    TimeLimit timeLimit) {

  /** For a command that is run from a shell. */
  public CommandContext(
      Map<String, String> environment,
      Path workingFolder,
      Clock clock,
      InputStream in,
      PrintStream out,
      PrintStream err,
      boolean outIsTerminal,
      boolean errIsTerminal) {
    this(
        environment, workingFolder, clock, in, out, err, outIsTerminal, errIsTerminal, new Masks());
    masks.addVariables(environment);
  }

  private CommandContext(
      Map<String, String> environment,
      Path workingFolder,
      Clock clock,
      InputStream in,
      PrintStream out,
      PrintStream err,
      boolean outIsTerminal,
      boolean errIsTerminal,
      Masks masks) {
    this(
        environment,
        workingFolder,
        clock,
        in,
        new MaskedStream(out, masks),
        new MaskedStream(err, masks),
        outIsTerminal,
        errIsTerminal,
        CommandListener.NONE,
        masks,
        new FileGuard(workingFolder),
        TimeLimit.NONE);
  }

  /** For the command of an action's step, which has no input and no terminal. */
  public CommandContext forStep(CommandListener step, Map<String, String> variables) {
    return new CommandContext(
        variables,
        workingFolder,
        clock,
        InputStream.nullInputStream(),
        out,
        err,
        false,
        false,
        step,
        masks,
        files,
        timeLimit);
  }

  /** With the time of {@code --timeout} starting now; unchanged for null. */
  public CommandContext withTimeout(@Nullable Duration timeout) {
    return new CommandContext(
        environment,
        workingFolder,
        clock,
        in,
        out,
        err,
        outIsTerminal,
        errIsTerminal,
        listener,
        masks,
        files,
        timeout == null ? timeLimit : TimeLimit.of(timeout, clock));
  }

  /** The variable's value, or null where it is unset or empty. */
  public @Nullable String variable(String name) {
    String value = environment.get(name);
    return value == null || value.isEmpty() ? null : value;
  }

  public Progress progress() {
    return new Progress(err, errIsTerminal, clock);
  }

  /** A file to write, by its path from the working folder. */
  public OutputFile outputFile(Path file) {
    return new OutputFile(workingFolder.resolve(file), listener::created);
  }

  /** Whether standard output may have colour. */
  public boolean wantsColour() {
    return outIsTerminal && variable("NO_COLOR") == null && !"dumb".equals(variable("TERM"));
  }

  /** Prints one line for each of a failure's faults. */
  public void printError(Exception failure) {
    List<String> lines =
        failure instanceof InputException faults
            ? faults.lines()
            : List.of(String.valueOf(failure.getMessage()));
    lines.forEach(line -> err.println("runnerprobe: " + Escape.terminal(line)));
    listener.failed(failure);
  }
}
