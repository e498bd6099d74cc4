package dev.runnerprobe.workflow.shell;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A shell script as its commands, each with the branches that lead to it. A branch that is known
 * not to be taken gives none.
 *
 * @param after null where the script is sure to fail, or is over a limit
 */
public record Script(List<Command> commands, @Nullable ShellState after) {
  /** Stands in a text for each piece that only a run can know. No shell word can hold it. */
  public static final String UNKNOWN = "\0";

  /** The folder that stands for the job's workspace. */
  public static final String WORKSPACE = "/github/workspace";

  /** The arm of a {@code case}: what is tested, its patterns, and those of the arms before it. */
  public record Arm(String subject, List<String> patterns, List<String> earlier) {}

  /**
   * One command.
   *
   * @param text as it is written, with the rest of its pipeline
   * @param offset where it starts in the script
   * @param conditional whether it may not be reached, or is allowed to fail
   * @param arms those around it whose subject only a run knows
   * @param words the program and its arguments; none for an assignment
   * @param state what the program starts with
   */
  public record Command(
      String text,
      int offset,
      boolean conditional,
      List<Arm> arms,
      List<String> words,
      ShellState state) {}

  /**
   * Reads a script from a known start.
   *
   * @param committed the text of the repository's file at an absolute path, or {@link #UNKNOWN}
   */
  public static Script follow(
      String written, ShellState start, UnaryOperator<String> committed, Choices choices) {
    // A carriage return becomes a space, so that offsets stay as they are.
    ScriptText text = new ScriptText(written.replace("\\\r\n", " \\\n").replace("\r\n", " \n"));
    try {
      return new ScriptWalk(text, start, new TextPrograms(committed), choices)
          .through(new ScriptParser(text).script());
    } catch (OverLimit e) {
      return new Script(List.of(), null);
    }
  }

  /** An argument as a script would have it. An unknown piece becomes a variable. */
  public static String quoted(String word) {
    return word.matches("[\\w./=+:@,-]+")
        ? word
        : "'" + word.replace("'", "'\\''").replace(UNKNOWN, "'\"${UNKNOWN}\"'") + "'";
  }

  public static boolean isKnown(String text) {
    return !text.contains(UNKNOWN);
  }

  /** A workflow's text as a script gets it: each {@code ${{ }}} that is left in it is unknown. */
  public static String value(String text) {
    return text.contains("${{")
        ? text.replaceAll("\\$\\{\\{\\s*github\\.workspace\\s*}}", WORKSPACE)
            .replaceAll("(?s)\\$\\{\\{.*?(?:}}|$)", UNKNOWN)
        : text;
  }
}
