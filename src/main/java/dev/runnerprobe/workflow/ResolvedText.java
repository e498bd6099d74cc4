package dev.runnerprobe.workflow;

import dev.runnerprobe.text.Position;
import java.util.List;
import java.util.Optional;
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
    SCRIPT
  }

  private final Kind kind;
  private final String key;
  private final String text;
  private final @Nullable String doubt;
  private final Position position;
  private final Source source;
  private final Supplier<Optional<List<ResolvedText>>> action;

  ResolvedText(
      Kind kind,
      String key,
      String text,
      @Nullable String doubt,
      Position position,
      Source source,
      Supplier<Optional<List<ResolvedText>>> action) {
    this.kind = kind;
    this.key = key;
    this.text = text;
    this.doubt = doubt;
    this.position = position;
    this.source = source;
    this.action = action;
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
    return doubt;
  }

  /** Where the piece of the text at this offset was written, or else the text itself. */
  public Position position(int offset, String piece) {
    return kind == Kind.SCRIPT ? source.locate(position, text, offset, piece) : position;
  }

  /** The texts of its step's action, if that is a composite action of this repository. */
  public Optional<List<ResolvedText>> insideAction() {
    return action.get();
  }

  public boolean isVariable() {
    return kind == Kind.ENV || kind == Kind.WORKFLOW_ENV;
  }

  /** Whether any script or expression of its file reads the variable of this name. */
  public boolean isReadInItsFile() {
    return Pattern.compile("(?:\\$\\{?|\\benv[.:])" + Pattern.quote(key) + "\\b")
        .matcher(source.text())
        .find();
  }
}
