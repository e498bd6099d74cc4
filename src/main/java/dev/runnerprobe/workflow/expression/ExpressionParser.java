package dev.runnerprobe.workflow.expression;

import static dev.runnerprobe.workflow.expression.Value.Null.NULL;

import dev.runnerprobe.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads GitHub's expression language. Every refusal is an {@link ExpressionException}. */
public final class ExpressionParser {
  /** Both limits are GitHub's. */
  private static final int MAX_DEPTH = 50;

  private static final int MAX_LENGTH = 21_000;

  /** Brackets add no depth, so they have a limit of their own, far from the stack's end. */
  private static final int MAX_NESTING = 300;

  private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w-]*");
  private static final Pattern STRING = Pattern.compile("'(?:[^']++|'')*+'");

  private final List<ExpressionToken> tokens;
  private final List<String> contexts;
  private int next;
  private int nesting;

  private ExpressionParser(String text, List<String> contexts) {
    this.tokens = ExpressionToken.split(text);
    this.contexts = contexts;
  }

  /** Only the given contexts may be named. */
  public static Expression parse(String text, List<String> contexts) {
    if (text.length() > MAX_LENGTH) {
      throw new ExpressionException(
          "the expression is over GitHub's limit of 21,000 characters; split it");
    }
    if (ExpressionToken.trim(text).isEmpty()) {
      return new Expression.Literal(NULL);
    }
    ExpressionParser parser = new ExpressionParser(text, contexts);
    Expression expression = parser.logical(false);
    parser.expect("");
    checkDepth(expression, 1);
    return expression;
  }

  private static void checkDepth(Expression expression, int depth) {
    if (depth > MAX_DEPTH) {
      throw tooDeep();
    }
    expression.children().forEach(child -> checkDepth(child, depth + 1));
  }

  private static ExpressionException tooDeep() {
    return new ExpressionException(
        "the expression is nested past GitHub's limit of 50 levels; split it");
  }

  private Expression logical(boolean and) {
    List<Expression> operands = new ArrayList<>();
    do {
      Expression operand = and ? comparison(true) : logical(true);
      operands.addAll(
          operand instanceof Expression.Logical run && run.and() == and
              ? run.operands()
              : List.of(operand));
    } while (take(and ? "&&" : "||"));
    return operands.size() == 1 ? operands.get(0) : new Expression.Logical(and, operands);
  }

  private Expression comparison(boolean equality) {
    List<String> operators = equality ? List.of("==", "!=") : List.of("<", "<=", ">", ">=");
    Expression left = equality ? comparison(false) : unary();
    while (operators.contains(peek().text())) {
      left =
          new Expression.Comparison(
              tokens.get(next++).text(), left, equality ? comparison(false) : unary());
    }
    return left;
  }

  private Expression unary() {
    if (++nesting > MAX_NESTING) {
      throw tooDeep();
    }
    Expression expression = take("!") ? new Expression.Not(unary()) : indexed();
    nesting--;
    return expression;
  }

  private Expression indexed() {
    Expression target = primary();
    while (true) {
      if (take(".")) {
        target =
            new Expression.Index(
                target, take("*") ? null : new Expression.Literal(Value.of(name().text())));
      } else if (take("[")) {
        target = new Expression.Index(target, take("*") ? null : logical(false));
        expect("]");
      } else {
        return target;
      }
    }
  }

  private Expression primary() {
    if (take("(")) {
      Expression inner = logical(false);
      expect(")");
      return inner;
    }
    Value literal = literal(peek().text());
    if (literal != null) {
      next++;
      return new Expression.Literal(literal);
    }
    ExpressionToken name = name();
    if (take("(")) {
      return call(name);
    }
    if (contexts.stream().noneMatch(name.text()::equalsIgnoreCase)) {
      throw new ExpressionException(
          "\"%s\" is not a context that can be used here%s"
              .formatted(name.text(), Spelling.choices(name.text(), contexts)),
          name.offset());
    }
    return new Expression.Context(name.text());
  }

  private static @Nullable Value literal(String text) {
    if (STRING.matcher(text).matches()) {
      return Value.of(text.substring(1, text.length() - 1).replace("''", "'"));
    }
    double number = Coercion.parseNumber(text);
    return switch (text) {
      case "null" -> NULL;
      case "true", "false" -> Value.of(text.equals("true"));
      default -> Double.isNaN(number) && !text.equals("NaN") ? null : new Value.Num(number);
    };
  }

  private Expression call(ExpressionToken name) {
    BuiltIn function = BuiltIn.named(name);
    List<Expression> arguments = new ArrayList<>();
    if (!take(")")) {
      do {
        arguments.add(logical(false));
      } while (take(","));
      expect(")");
    }
    function.checkCount(arguments.size(), name);
    return new Expression.Call(function, arguments);
  }

  private ExpressionToken name() {
    if (!NAME.matcher(peek().text()).matches()) {
      throw unexpected("a value");
    }
    return tokens.get(next++);
  }

  private void expect(String text) {
    if (!take(text)) {
      throw unexpected(text.isEmpty() ? "an operator or the end" : "\"" + text + "\"");
    }
  }

  private boolean take(String text) {
    boolean found = peek().text().equals(text);
    next += found ? 1 : 0;
    return found;
  }

  private ExpressionToken peek() {
    return tokens.get(next);
  }

  private ExpressionException unexpected(String wanted) {
    String found = peek().text();
    return new ExpressionException(
        "the expression "
            + (found.isEmpty() ? "ends" : "has \"" + found + "\"")
            + " where "
            + wanted
            + " belongs"
            + hint(found),
        peek().offset());
  }

  private static String hint(String found) {
    if (found.startsWith("'")) {
      return literal(found) == null ? "; close the string" : "";
    }
    if (found.startsWith("\"")) {
      return "; strings take single quotes";
    }
    if (found.matches("(?s)[\u2018\u2019\u201c\u201d].*")) {
      return "; strings take straight single quotes";
    }
    return found.startsWith("=") ? "; compare with ==" : Spelling.invisible(found);
  }
}
