package dev.runnerprobe.app;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.render.Format;
import dev.runnerprobe.render.Screen;
import dev.runnerprobe.report.ReportMasking;
import dev.runnerprobe.report.Result;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;

/** Sends a report everywhere that it was asked for. One failure does not stop the rest. */
public final class ReportSender {
  private static final int USUAL_COLUMNS = 80;

  private final OutputOptions options;
  private final CommandContext context;
  private int exitCode = ExitCode.OK;

  /** Throws {@link InputException} now for what would fail only after a long wait. */
  ReportSender(CommandContext context) {
    this.options = context.outputOptions();
    this.context = context;
    if (options.commentKey() != null && options.comment() == null) {
      throw new InputException(
          "--comment-key needs --comment, with the number of an issue or a pull request");
    }
    Path output = options.output();
    Path save = options.save();
    for (Path file : Stream.concat(Stream.ofNullable(output), Stream.ofNullable(save)).toList()) {
      if (Files.isDirectory(context.workingFolder().resolve(file))) {
        throw new InputException("cannot write " + file + ": it is a folder");
      }
    }
    if (output != null
        && save != null
        && options.format() != Format.JSON
        && context.files().isSame(output, save)) {
      throw new InputException(
          "--output and --save both name " + output + "; give each its own file");
    }
    if (output != null) {
      context.files().output("--output", output);
    }
    if (save != null) {
      context.files().output("--save", save);
    }
  }

  /** Prints what a dry run leaves undone: to standard error, where standard output has a report. */
  public void describe(PrintStream stream) {
    if (options.comment() != null) {
      stream.println("Would comment on #" + options.comment());
    }
  }

  /**
   * Returns the command's exit code.
   *
   * @param command with the targets, it tells this comment from our others
   */
  public int send(Result report, String command) {
    Result masked = mask(report);
    write(masked);
    return comment(masked, command);
  }

  /** The first part of {@link #send}: the report as it may be shown. */
  public <R extends Result> R mask(R report) {
    if (options.comment() != null) {
      try {
        // A step may have printed the token of gh's login, which we have not asked for yet.
        context.forge().ask("find the token", client -> client);
      } catch (NoAnswerException | InputException e) {
        // Posting the comment says what is wrong.
      }
    }
    return ReportMasking.apply(report, context.masks());
  }

  /** The second part: writes to standard output and to files, and returns the exit code. */
  public int write(Result masked) {
    context.files().verify();
    context.listener().reported(masked);
    exitCode = options.failOn().exitCode(masked);
    boolean written =
        options.output() != null && write(options.output(), options.format().render(masked));
    if (!written) {
      context.out().printMasked(options.format().render(masked, screen()));
    }
    if (options.save() != null) {
      write(options.save(), Format.JSON.render(masked));
    }
    return exitCode;
  }

  /** The last part: posts the comment, and returns the exit code. */
  public int comment(Result masked, String command) {
    return options.comment() == null ? exitCode : comment(options.comment(), masked, command);
  }

  public String commentKey(Result report, String command) {
    String targets =
        report.nodes().stream()
            .map(node -> node.qualifiedName().toLowerCase(Locale.ROOT))
            .distinct()
            .sorted()
            .collect(joining(" "));
    return requireNonNullElse(options.commentKey(), command + " " + targets);
  }

  /** The same, on an issue or a pull request that the command has found itself. */
  public int comment(int number, Result report, String command) {
    String key = commentKey(report, command);
    try {
      String address = context.forge().comment(number, key, Format.MARKDOWN.render(report));
      context.err().println(Escape.terminal("Comment: " + address));
    } catch (NoAnswerException e) {
      fail(e, ExitCode.NO_ANSWER);
    } catch (InputException e) {
      fail(e, ExitCode.BAD_INPUT);
    }
    return exitCode;
  }

  private boolean write(Path file, String text) {
    try {
      context.outputFile(file).write(text);
      return true;
    } catch (IOException e) {
      fail(InputException.cannot("write", file, e), ExitCode.BAD_INPUT);
      return false;
    }
  }

  private void fail(RuntimeException cause, int code) {
    context.printError(cause);
    exitCode = Math.max(exitCode, code);
  }

  private Screen screen() {
    if (!context.outIsTerminal()) {
      return Screen.NONE;
    }
    String columns = requireNonNullElse(context.variable("COLUMNS"), "");
    return new Screen(
        context.wantsColour(),
        columns.matches("[1-9]\\d{1,3}") ? Integer.parseInt(columns) : USUAL_COLUMNS);
  }
}
