package dev.runnerprobe.workflow.expression;

import static dev.runnerprobe.workflow.expression.Value.Null.NULL;
import static dev.runnerprobe.workflow.expression.Value.Unknown.UNKNOWN;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives an expression its value. What rests on an unknown value is unknown. */
public final class Evaluator {
  private final Value.Obj contexts;

  private Evaluator(Value.Obj contexts) {
    this.contexts = contexts;
  }

  /** Throws {@link ExpressionException} where GitHub would fail the job. */
  public static Value evaluate(Expression expression, Value.Obj contexts) {
    return new Evaluator(contexts).value(expression);
  }

  private Value value(Expression expression) {
    if (expression instanceof Expression.Literal literal) {
      return literal.value();
    }
    if (expression instanceof Expression.Context context) {
      return contexts.get(context.name());
    }
    if (expression instanceof Expression.Index index) {
      Value target = value(index.target());
      Value key = index.index() == null ? null : value(index.index());
      return isMiscasedVariable(index, target, key) ? NULL : index(target, key);
    }
    if (expression instanceof Expression.Not not) {
      Boolean truth = Coercion.truth(value(not.operand()));
      return truth == null ? UNKNOWN : Value.of(!truth);
    }
    if (expression instanceof Expression.Comparison comparison) {
      return compare(comparison.operator(), value(comparison.left()), value(comparison.right()));
    }
    if (expression instanceof Expression.Logical logical) {
      return logical(logical);
    }
    Expression.Call call = (Expression.Call) expression;
    if (contexts.entries().get(call.function().key()) instanceof Value.Supplied supplied) {
      return supplied
          .body()
          .apply(call.arguments().stream().map(this::value).map(Coercion::text).toList());
    }
    return call.function() == BuiltIn.CASE
        ? choose(call.arguments())
        : call.function().apply(call.arguments().stream().map(this::value).toList());
  }

  /**
   * In a run, which is never on Windows, {@code env} is the one context whose keys keep their case.
   */
  private boolean isMiscasedVariable(Expression.Index index, Value target, @Nullable Value key) {
    return !contexts.open()
        && index.target() instanceof Expression.Context context
        && context.name().equalsIgnoreCase("env")
        && target instanceof Value.Obj env
        && key instanceof Value.Str name
        && !env.entries().containsKey(name.value());
  }

  private Value logical(Expression.Logical logical) {
    boolean doubt = false;
    Value last = NULL;
    for (Expression operand : logical.operands()) {
      last = doubt ? ifReached(operand) : value(operand);
      Boolean truth = Coercion.truth(last);
      if (truth != null && truth != logical.and()) {
        return !doubt ? last : truth ? Value.Unknown.UNKNOWN_TRUE : Value.Unknown.UNKNOWN_FALSE;
      }
      doubt |= truth == null;
    }
    return doubt ? UNKNOWN : last;
  }

  /** A run may never get this far, so a failure proves nothing. */
  private Value ifReached(Expression operand) {
    try {
      return value(operand);
    } catch (ExpressionException e) {
      return UNKNOWN;
    }
  }

  private Value choose(List<Expression> arguments) {
    for (int i = 0; i + 1 < arguments.size(); i += 2) {
      Value test = value(arguments.get(i));
      if (test instanceof Value.Unknown) {
        return UNKNOWN;
      }
      if (!(test instanceof Value.Bool bool)) {
        throw new ExpressionException("each test of case() must be true or false; compare with ==");
      }
      if (bool.value()) {
        return value(arguments.get(i + 1));
      }
    }
    return value(arguments.get(arguments.size() - 1));
  }

  private static Value compare(String operator, Value left, Value right) {
    if (left instanceof Value.Unknown || right instanceof Value.Unknown) {
      return UNKNOWN;
    }
    boolean equal = Coercion.equal(left, right);
    double order = Coercion.order(left, right);
    return Value.of(
        switch (operator) {
          case "==" -> equal;
          case "!=" -> !equal;
          case "<" -> order < 0;
          case ">" -> order > 0;
          case "<=" -> equal || order < 0;
          default -> equal || order > 0;
        });
  }

  /** A null key represents every item. */
  private static Value index(Value target, @Nullable Value key) {
    if (target instanceof Value.Unknown || key instanceof Value.Unknown) {
      return UNKNOWN;
    }
    boolean filtered = target instanceof Value.Array array && array.filtered();
    if (!filtered && key != null) {
      return requireNonNullElse(item(target, key), NULL);
    }
    List<Value> found = new ArrayList<>();
    for (Value each : filtered ? ((Value.Array) target).items() : List.of(target)) {
      if (each instanceof Value.Unknown || (each instanceof Value.Obj object && object.open())) {
        return UNKNOWN;
      }
      found.addAll(key == null ? items(each) : Stream.ofNullable(item(each, key)).toList());
    }
    return new Value.Array(found, true);
  }

  private static Collection<Value> items(Value value) {
    if (value instanceof Value.Obj object) {
      return object.entries().values();
    }
    return value instanceof Value.Array array ? array.items() : List.of();
  }

  private static @Nullable Value item(Value target, Value key) {
    if (target instanceof Value.Obj object && key.isPrimitive()) {
      return object.open() ? object.get(Coercion.text(key)) : object.find(Coercion.text(key));
    }
    double index = Coercion.number(key);
    return target instanceof Value.Array array && index >= 0 && index < array.items().size()
        ? array.items().get((int) index)
        : null;
  }
}
