package dev.runnerprobe.workflow.expression;

import static dev.runnerprobe.workflow.expression.Value.Null.NULL;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The text between <code>${{</code> and <code>}}</code>, parsed. */
public sealed interface Expression {
  record Literal(Value value) implements Expression {}

  record Context(String name) implements Expression {}

  /** With no index it is {@code .*}. */
  record Index(Expression target, @Nullable Expression index) implements Expression {}

  record Not(Expression operand) implements Expression {}

  record Comparison(String operator, Expression left, Expression right) implements Expression {}

  /** A run of {@code &&}, or of {@code ||}. */
  record Logical(boolean and, List<Expression> operands) implements Expression {}

  record Call(BuiltIn function, List<Expression> arguments) implements Expression {}

  default List<Expression> children() {
    if (this instanceof Index index) {
      return List.of(index.target, requireNonNullElse(index.index, new Literal(NULL)));
    }
    if (this instanceof Not not) {
      return List.of(not.operand);
    }
    if (this instanceof Comparison comparison) {
      return List.of(comparison.left, comparison.right);
    }
    if (this instanceof Logical logical) {
      return logical.operands;
    }
    return this instanceof Call call ? call.arguments : List.of();
  }

  /**
   * Whether it asks how earlier work ended. A condition that does not implies {@code success()}.
   */
  default boolean usesStatus() {
    return (this instanceof Call call && call.function.isStatus())
        || children().stream().anyMatch(Expression::usesStatus);
  }
}
