package dev.runnerprobe.cli;

import dev.runnerprobe.app.CommandContext;
import dev.runnerprobe.app.ExitCode;
import dev.runnerprobe.app.NoAnswerException;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Spelling;
import java.nio.file.InvalidPathException;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns failures into messages and exit codes. */
final class Failures {
  private Failures() {}

  static int badUsage(ParameterException e, CommandContext context) {
    CommandLine command = e.getCommandLine();
    if (command.getParent() == null
        && !(e instanceof UnmatchedArgumentException)
        && command.getParseResult().originalArgs().isEmpty()) {
      command.usage(command.getErr(), Ansi.OFF);
      return ExitCode.BAD_INPUT;
    }
    // picocli doubles this word where a flag takes K=V.
    String message = String.valueOf(e.getMessage()).replace("option option", "option");
    context.printError(
        e instanceof UnmatchedArgumentException unmatched
            ? unknown(unmatched)
            : new InputException(message, e));
    command.getErr().println("See " + command.getCommandSpec().qualifiedName() + " --help.");
    return ExitCode.BAD_INPUT;
  }

  private static InputException unknown(UnmatchedArgumentException e) {
    String typed = e.getUnmatched().get(0);
    CommandSpec command = e.getCommandLine().getCommandSpec();
    if (typed.startsWith("-")) {
      String flag = typed.replaceFirst("=.*", "");
      return new InputException(
          "unknown flag " + flag + Spelling.hint(flag, command.optionsMap().keySet()));
    }
    return new InputException(
        command.subcommands().isEmpty()
            ? "unexpected argument '" + typed + "'; does a flag belong before it?"
            : "unknown command '"
                + typed
                + "'"
                + Spelling.hint(typed, command.subcommands().keySet()));
  }

  static int failed(Throwable e, CommandContext context) {
    if (e instanceof InterruptedException || Thread.currentThread().isInterrupted()) {
      context.err().println("runnerprobe: interrupted");
      return ExitCode.INTERRUPTED;
    }
    if (e instanceof InputException || e instanceof InvalidPathException) {
      context.printError((Exception) e);
      return ExitCode.BAD_INPUT;
    }
    // Not exit code 1, which would blame the machine.
    context.printError(
        e instanceof NoAnswerException known ? known : new NoAnswerException(unexpected(e), e));
    return ExitCode.NO_ANSWER;
  }

  /** One line for a failure that no code expects. */
  static String unexpected(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null && !(cause instanceof OutOfMemoryError)) {
      cause = cause.getCause();
    }
    if (cause instanceof OutOfMemoryError) {
      long heapMib = Runtime.getRuntime().maxMemory() >> 20;
      return "this needs more memory than Java's limit of %d MiB; raise it with -Xmx, as in JDK_JAVA_OPTIONS=-Xmx%dm"
          .formatted(heapMib, 4 * heapMib);
    }
    String place =
        Stream.of(cause.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("dev.runnerprobe."))
            .map(frame -> " in " + frame.getFileName() + ":" + frame.getLineNumber())
            .findFirst()
            .orElse("");
    return "internal error; please report it with this line: " + cause + place;
  }
}
