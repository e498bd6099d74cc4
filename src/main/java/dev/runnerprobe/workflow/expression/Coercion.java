package dev.runnerprobe.workflow.expression;

import static dev.runnerprobe.workflow.expression.Value.Unknown.UNKNOWN;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How GitHub turns one kind of value into another, and compares them. */
public final class Coercion {
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(?:Infinity|(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?)");
  private static final Pattern BASED = Pattern.compile("0x\\p{XDigit}{1,64}|0o[0-7]{1,64}");
  private static final MathContext DIGITS = new MathContext(15);

  private Coercion() {}

  /** Null where only a run can tell. */
  public static @Nullable Boolean truth(Value value) {
    if (value instanceof Value.Unknown) {
      return value == UNKNOWN ? null : Boolean.valueOf(value == Value.Unknown.UNKNOWN_TRUE);
    }
    if (value instanceof Value.Str text) {
      return !text.value().isEmpty();
    }
    double number = number(value);
    return !value.isPrimitive() || (number != 0 && !Double.isNaN(number));
  }

  public static double number(Value value) {
    if (value instanceof Value.Num number) {
      return number.value();
    }
    if (value instanceof Value.Bool bool) {
      return bool.value() ? 1 : 0;
    }
    if (value instanceof Value.Str text) {
      String trimmed = ExpressionToken.trim(text.value());
      return trimmed.isEmpty() ? 0 : parseNumber(trimmed);
    }
    return value instanceof Value.Null ? 0 : Double.NaN;
  }

  /** NaN for text that is not a number. */
  public static double parseNumber(String text) {
    if (BASED.matcher(text).matches()) {
      return new BigInteger(text.substring(2), text.charAt(1) == 'x' ? 16 : 8).doubleValue();
    }
    return DECIMAL.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
  }

  /** For a value that is known. */
  public static String text(Value value) {
    if (value instanceof Value.Str text) {
      return text.value();
    }
    if (value instanceof Value.Num number) {
      return Double.isFinite(number.value())
          ? BigDecimal.valueOf(number.value()).round(DIGITS).stripTrailingZeros().toPlainString()
          : String.valueOf(number.value());
    }
    if (value instanceof Value.Bool bool) {
      return String.valueOf(bool.value());
    }
    return value instanceof Value.Array ? "Array" : value instanceof Value.Obj ? "Object" : "";
  }

  /** Text compares in upper case, letter by letter; the dotless i stays itself. */
  static String fold(String text) {
    StringBuilder upper = new StringBuilder(text.length());
    text.codePoints()
        .forEach(
            letter ->
                upper.appendCodePoint(letter == 'ı' ? letter : Character.toUpperCase(letter)));
    return upper.toString();
  }

  @SuppressWarnings("ReferenceEquality") // An array or an object equals only itself.
  public static boolean equal(Value left, Value right) {
    return (left.isPrimitive() && right.isPrimitive()) ? order(left, right) == 0 : left == right;
  }

  /** Below, at or above zero; NaN where the two have no order. */
  static double order(Value left, Value right) {
    if (left instanceof Value.Str one && right instanceof Value.Str other) {
      return fold(one.value()).compareTo(fold(other.value()));
    }
    return number(left) == number(right) ? 0 : number(left) - number(right);
  }
}
