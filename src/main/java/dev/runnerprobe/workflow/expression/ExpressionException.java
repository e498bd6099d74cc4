package dev.runnerprobe.workflow.expression;

import static java.util.Objects.requireNonNull;

/** An expression that cannot be read or evaluated. */
public final class ExpressionException extends RuntimeException {
  private final int offset;

  public ExpressionException(String message) {
    this(message, 0);
  }

  ExpressionException(String message, int offset) {
    super(message, null, false, false);
    this.offset = offset;
  }

  /** Where in the expression, or in the JSON that could not be read, from 0. */
  public int offset() {
    return offset;
  }

  public String reason() {
    return requireNonNull(getMessage());
  }
}
