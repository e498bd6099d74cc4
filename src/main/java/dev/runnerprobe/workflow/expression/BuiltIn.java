package dev.runnerprobe.workflow.expression;

import static dev.runnerprobe.workflow.expression.Value.Unknown.UNKNOWN;

import dev.runnerprobe.text.Spelling;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The functions of the expression language. */
public enum BuiltIn {
  CASE("case", 3, 255),
  CONTAINS("contains", 2, 2),
  ENDS_WITH("endsWith", 2, 2),
  FORMAT("format", 1, 255),
  FROM_JSON("fromJSON", 1, 1),
  JOIN("join", 1, 2),
  STARTS_WITH("startsWith", 2, 2),
  TO_JSON("toJSON", 1, 1),
  HASH_FILES("hashFiles", 1, 255),
  ALWAYS("always", 0, 0),
  CANCELLED("cancelled", 0, 0),
  // In a job's condition these two may name the jobs that they ask about.
  FAILURE("failure", 0, 255),
  SUCCESS("success", 0, 255);

  /** GitHub allows an expression 1 MiB, at two bytes a character. */
  private static final int MAX_TEXT = 512 * 1024;

  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{|}}|\\{(\\d{1,3})}|[{}]");

  private final String spelling;
  private final int fewest;
  private final int most;

  BuiltIn(String spelling, int fewest, int most) {
    this.spelling = spelling;
    this.fewest = fewest;
    this.most = most;
  }

  static BuiltIn named(ExpressionToken name) {
    for (BuiltIn function : values()) {
      if (function.spelling.equalsIgnoreCase(name.text())) {
        return function;
      }
    }
    List<String> all = Stream.of(values()).map(function -> function.spelling).toList();
    throw new ExpressionException(
        "there is no function \"" + name.text() + "\"" + Spelling.choices(name.text(), all),
        name.offset());
  }

  void checkCount(int count, ExpressionToken name) {
    if (count < fewest || count > most || (this == CASE && count % 2 == 0)) {
      String wanted =
          this == CASE
              ? "pairs of a test and a value, then a default"
              : (fewest == most ? "" : fewest + " to ") + most + " arguments";
      throw new ExpressionException(
          spelling + "() takes " + wanted + ", not " + count, name.offset());
    }
  }

  /** The function's name among the contexts of a run that supplies it. */
  String key() {
    return spelling + "()";
  }

  boolean isStatus() {
    return compareTo(ALWAYS) >= 0;
  }

  /** For all but {@code case}, whose arguments are evaluated only as needed. */
  Value apply(List<Value> arguments) {
    if (!arguments.stream().allMatch(Value::isKnown)) {
      return UNKNOWN;
    }
    checkSize(
        arguments.stream()
            .mapToLong(argument -> argument instanceof Value.Str text ? text.value().length() : 0)
            .sum());
    return switch (this) {
      case CONTAINS ->
          arguments.get(0) instanceof Value.Array array
              ? Value.of(
                  array.items().stream().anyMatch(item -> Coercion.equal(item, arguments.get(1))))
              : texts(arguments, String::contains);
      case STARTS_WITH -> texts(arguments, String::startsWith);
      case ENDS_WITH -> texts(arguments, String::endsWith);
      case FORMAT ->
          format(Coercion.text(arguments.get(0)), arguments.subList(1, arguments.size()));
      case JOIN ->
          join(
              arguments.get(0),
              arguments.size() > 1 && arguments.get(1).isPrimitive()
                  ? Coercion.text(arguments.get(1))
                  : ",");
      case FROM_JSON -> JsonValues.parse(Coercion.text(arguments.get(0)));
      case TO_JSON -> bounded(JsonValues.write(arguments.get(0)));
      case ALWAYS -> Value.of(true);
      case CASE, HASH_FILES, CANCELLED, FAILURE, SUCCESS -> UNKNOWN;
    };
  }

  private static Value texts(List<Value> pair, BiPredicate<String, String> test) {
    return Value.of(
        pair.stream().allMatch(Value::isPrimitive)
            && test.test(
                Coercion.fold(Coercion.text(pair.get(0))),
                Coercion.fold(Coercion.text(pair.get(1)))));
  }

  private static Value join(Value value, String separator) {
    StringBuilder text = new StringBuilder(value.isPrimitive() ? Coercion.text(value) : "");
    List<Value> items = value instanceof Value.Array array ? array.items() : List.of();
    for (int i = 0; i < items.size() && text.length() <= MAX_TEXT; i++) {
      text.append(i == 0 ? "" : separator).append(Coercion.text(items.get(i)));
    }
    return bounded(text);
  }

  private static Value format(String form, List<Value> arguments) {
    StringBuilder text = new StringBuilder();
    Matcher part = PLACEHOLDER.matcher(form);
    while (part.find() && text.length() <= MAX_TEXT) {
      String number = part.group(1);
      if (part.group().length() == 1) {
        throw new ExpressionException(
            "format() has a stray " + part.group() + " in '" + form + "'; double it");
      }
      if (number != null && Integer.parseInt(number) >= arguments.size()) {
        throw new ExpressionException(
            "format() has no argument for " + part.group() + " in '" + form + "'");
      }
      part.appendReplacement(text, "");
      text.append(
          number == null
              ? part.group().substring(1)
              : Coercion.text(arguments.get(Integer.parseInt(number))));
    }
    return bounded(part.appendTail(text));
  }

  private static Value bounded(CharSequence text) {
    checkSize(text.length());
    return Value.of(text.toString());
  }

  private static void checkSize(long characters) {
    if (characters > MAX_TEXT) {
      throw new ExpressionException("the expression's values are over GitHub's limit of 1 MiB");
    }
  }
}
