package dev.runnerprobe.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.render.Format;
import dev.runnerprobe.render.Screen;
import dev.runnerprobe.report.Report;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Sends a report everywhere that it was asked for. One failure does not stop the rest. */
final class Delivery {
  private static final int USUAL_COLUMNS = 80;

  private final OutputOptions options;
  private final Surroundings surroundings;
  private int exitCode = ExitCode.OK;

  /** Throws {@link InputException} now for what would fail only after a long wait. */
  Delivery(OutputOptions options, Surroundings surroundings) {
    this.options = options;
    this.surroundings = surroundings;
    if (options.commentKey() != null && options.comment() == null) {
      throw new InputException(
          "--comment-key needs --comment, with the number of an issue or a pull request");
    }
    for (Path file : files()) {
      if (Files.isDirectory(resolved(file))) {
        throw new InputException("cannot write " + file + ": it is a folder");
      }
    }
    if (files().size() == 2
        && options.format() != Format.JSON
        && isSame(files().get(0), files().get(1))) {
      throw new InputException(
          "--output and --save both name " + options.output() + "; give each its own file");
    }
  }

  boolean writes(Path other) {
    return files().stream().anyMatch(file -> isSame(file, other));
  }

  /** Prints what a dry run leaves undone. */
  void describe() {
    if (options.comment() != null) {
      surroundings.out().println("Would comment on #" + options.comment());
    }
  }

  /** Refuses to write over a file that the command reads. */
  void spare(Path input) {
    if (writes(input)) {
      throw new InputException(
          "the report would overwrite its own input, " + input + "; name another file");
    }
  }

  /**
   * Returns the command's exit code.
   *
   * @param command with the targets, it tells this comment from our others
   * @param forge asked for only where there is a comment to post
   */
  int send(Report report, String command, Supplier<Forge> forge) {
    surroundings.caller().reported(report);
    exitCode = options.failOn().exitCode(report);
    boolean written =
        options.output() != null && write(options.output(), options.format().render(report));
    if (!written) {
      surroundings.out().print(options.format().render(report, screen()));
      surroundings.out().flush();
    }
    if (options.save() != null) {
      write(options.save(), Format.JSON.render(report));
    }
    if (options.comment() != null) {
      comment(options.comment(), report, command, forge);
    }
    return exitCode;
  }

  String commentKey(Report report, String command) {
    String targets =
        report.nodes().stream()
            .map(node -> node.place().toLowerCase(Locale.ROOT))
            .distinct()
            .sorted()
            .collect(joining(" "));
    return requireNonNullElse(options.commentKey(), command + " " + targets);
  }

  private void comment(int number, Report report, String command, Supplier<Forge> forge) {
    String key = commentKey(report, command);
    try {
      String address = forge.get().comment(number, key, Format.MARKDOWN.render(report));
      surroundings.err().println(Escape.terminal("Comment: " + address));
    } catch (NoAnswerException e) {
      fail(e, ExitCode.NO_ANSWER);
    } catch (InputException e) {
      fail(e, ExitCode.BAD_INPUT);
    }
  }

  private boolean write(Path file, String text) {
    try {
      Path folder = resolved(file).getParent();
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.write(resolved(file), text.getBytes(UTF_8));
      return true;
    } catch (IOException e) {
      fail(InputException.cannot("write", file, e), ExitCode.BAD_INPUT);
      return false;
    }
  }

  private void fail(RuntimeException cause, int code) {
    surroundings.complain(cause);
    exitCode = Math.max(exitCode, code);
  }

  private Screen screen() {
    if (!surroundings.outIsTerminal()) {
      return Screen.NONE;
    }
    String columns = requireNonNullElse(surroundings.variable("COLUMNS"), "");
    return new Screen(
        surroundings.wantsColour(),
        columns.matches("[1-9]\\d{1,3}") ? Integer.parseInt(columns) : USUAL_COLUMNS);
  }

  private List<Path> files() {
    return Stream.concat(Stream.ofNullable(options.output()), Stream.ofNullable(options.save()))
        .toList();
  }

  private boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(resolved(one), resolved(other));
    } catch (IOException notBothThere) {
      return resolved(one).normalize().equals(resolved(other).normalize());
    }
  }

  private Path resolved(Path file) {
    return surroundings.workingFolder().resolve(file);
  }
}
