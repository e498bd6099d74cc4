package dev.runnerprobe.workflow;

import static java.util.Objects.requireNonNull;

/** An expression that cannot be read or evaluated. */
final class ExpressionException extends RuntimeException {
  private final int offset;

  ExpressionException(String message) {
    this(message, 0);
  }

  ExpressionException(String message, int offset) {
    super(message, null, false, false);
    this.offset = offset;
  }

  /** Where in the expression, from 0. */
  int offset() {
    return offset;
  }

  String reason() {
    return requireNonNull(getMessage());
  }
}
