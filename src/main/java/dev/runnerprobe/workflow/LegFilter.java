package dev.runnerprobe.workflow;

import static java.util.Objects.requireNonNull;

import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Spelling;
import dev.runnerprobe.workflow.expression.Coercion;
import dev.runnerprobe.workflow.expression.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The legs that {@code --matrix} picks. A leg must have one of the values of each key that its
 * matrix has. A key may lead into a mapping, as {@code config.cuda} does.
 */
public record LegFilter(Map<String, List<String>> values) {
  public static final LegFilter ALL = new LegFilter(Map.of());

  /** Throws {@link InputException} for a pick that is not {@code K=V}. */
  public static LegFilter of(List<String> picks) {
    Map<String, List<String>> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String pick : picks) {
      String[] pair = pick.split("=", 2);
      if (pair.length < 2 || pair[0].isEmpty()) {
        throw new InputException("--matrix takes KEY=VALUE, not \"" + pick + "\"");
      }
      values.computeIfAbsent(pair[0], any -> new ArrayList<>()).add(pair[1]);
    }
    return new LegFilter(values);
  }

  /** Tests the {@code matrix} context of one of these rows. A value that is unknown may match. */
  Predicate<Value> among(List<Matrix.Row> rows) {
    List<String> keys =
        values.keySet().stream()
            .filter(key -> rows.stream().anyMatch(row -> at(row.context(), key) != Value.Null.NULL))
            .toList();
    return leg ->
        keys.stream()
            .allMatch(
                key ->
                    requireNonNull(values.get(key)).stream()
                        .anyMatch(text -> matches(at(leg, key), text)));
  }

  /**
   * Throws {@link InputException} where a pick, or the picks together, fit none of these legs, if
   * all are known.
   */
  public void check(List<Leg> legs) {
    if (legs.stream().allMatch(leg -> leg.slot().exact() && !leg.isCall())) {
      checkAgainst(legs.stream().flatMap(leg -> leg.variants().stream()).toList());
    }
  }

  /** As {@link #check}, for the rows of every matrix that a run has expanded. */
  public void checkAgainst(List<Leg.Variant> variants) {
    values.forEach(
        (key, texts) -> {
          List<Leg.Variant> having =
              variants.stream().filter(each -> at(each.matrix(), key) != Value.Null.NULL).toList();
          if (having.isEmpty()) {
            throw new InputException(
                "--matrix: no matrix has the key \""
                    + key
                    + "\""
                    + Spelling.choices(key, keys(variants)));
          }
          List<Value> found = having.stream().map(each -> at(each.matrix(), key)).toList();
          for (String text : texts) {
            if (found.stream().noneMatch(value -> matches(value, text))) {
              List<String> choices =
                  found.stream().flatMap(value -> spellings(key, value)).distinct().toList();
              throw new InputException(
                  "--matrix: no leg has "
                      + key
                      + "="
                      + text
                      + Spelling.choices(key + "=" + text, choices));
            }
          }
          if (having.stream().noneMatch(Leg.Variant::picked)) {
            throw new InputException("--matrix: no leg has all of these values together");
          }
        });
  }

  private static List<String> keys(List<Leg.Variant> variants) {
    return variants.stream()
        .flatMap(
            each ->
                each.matrix() instanceof Value.Obj row
                    ? row.entries().keySet().stream()
                    : Stream.empty())
        .distinct()
        .toList();
  }

  /** Each {@code K=V} that picks this value. */
  private static Stream<String> spellings(String key, Value value) {
    return value instanceof Value.Obj object
        ? object.entries().entrySet().stream()
            .flatMap(each -> spellings(key + "." + each.getKey(), each.getValue()))
        : texts(value).limit(1).map(text -> key + "=" + text);
  }

  private static Value at(Value matrix, String key) {
    Value value = matrix;
    for (String part : key.split("\\.")) {
      value = Scope.under(value, part, Value.Null.NULL);
    }
    return value;
  }

  private static boolean matches(Value value, String text) {
    return !value.isKnown() || texts(value).anyMatch(text::equals);
  }

  /** A bare 3.10 is picked as it was written too, and a list by any of its items. */
  private static Stream<String> texts(Value value) {
    if (value instanceof Value.Array list) {
      return list.items().stream().flatMap(LegFilter::texts);
    }
    if (value instanceof Value.Num number && number.written() != null) {
      return Stream.of(number.written().value(), Coercion.text(value));
    }
    return value.isPrimitive() && value != Value.Null.NULL
        ? Stream.of(Coercion.text(value))
        : Stream.empty();
  }
}
