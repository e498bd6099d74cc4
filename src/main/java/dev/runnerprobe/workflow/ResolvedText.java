package dev.runnerprobe.workflow;

import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.shell.Script;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A text of a leg, with what is known put in. An expression that is not known stays as written. */
public final class ResolvedText {
  /** Where a text comes from. */
  public enum Kind {
    MATRIX,
    WORKFLOW_ENV,
    ENV,
    WITH,
    IMAGE,
    SCRIPT,
    /** The path of an action of this repository. */
    ACTION
  }

  /**
   * What the texts of one step share.
   *
   * @param commands reads a script of the step
   */
  record Step(
      @Nullable String doubt,
      String checkout,
      Function<String, List<Script.Command>> commands,
      Supplier<Optional<List<ResolvedText>>> action) {}

  private final Kind kind;
  private final String key;
  private final String text;
  private final Position position;
  private final Source source;
  private final Step step;
  private final List<Script.Command> commands;

  ResolvedText(Kind kind, String key, String text, Position position, Source source, Step step) {
    this.kind = kind;
    this.key = key;
    this.text = text;
    this.position = position;
    this.source = source;
    this.step = step;
    this.commands = kind == Kind.SCRIPT ? step.commands.apply(text) : List.of();
  }

  public Kind kind() {
    return kind;
  }

  /** The name of the variable, input or matrix value; empty for a script. */
  public String key() {
    return key;
  }

  public String text() {
    return text;
  }

  /** The step's condition, where only a run can tell whether that holds. */
  public @Nullable String doubt() {
    return step.doubt;
  }

  /** Where the piece of the text at this offset was written, or else the text itself. */
  public Position position(int offset, String piece) {
    return kind == Kind.SCRIPT ? source.locate(position, text, offset, piece) : position;
  }

  /** The texts of its step's action, if that is a composite action of this repository. */
  public Optional<List<ResolvedText>> insideAction() {
    return step.action.get();
  }

  /** The commands of a script, with what is known at each; none for any other text. */
  public List<Script.Command> commands() {
    return commands;
  }

  /** The folder that has the repository's files, as its commands name it. */
  public String checkout() {
    return step.checkout;
  }

  public boolean isVariable() {
    return kind == Kind.ENV || kind == Kind.WORKFLOW_ENV;
  }

  /** Finds {@code $KEY} and {@code ${KEY}} in a script. */
  public Pattern reference() {
    return Pattern.compile("\\$\\{?" + Pattern.quote(key) + "\\b");
  }

  /** Whether any script or expression of its file reads the variable of this name. */
  public boolean isReadInItsFile() {
    return Pattern.compile("(?:\\$\\{?|\\benv[.:])" + Pattern.quote(key) + "\\b")
        .matcher(source.text())
        .find();
  }
}
