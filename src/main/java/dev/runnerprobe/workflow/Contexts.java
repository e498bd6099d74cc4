package dev.runnerprobe.workflow;

import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.expression.BuiltIn;
import dev.runnerprobe.workflow.expression.Coercion;
import dev.runnerprobe.workflow.expression.Evaluator;
import dev.runnerprobe.workflow.expression.Expression;
import dev.runnerprobe.workflow.expression.ExpressionException;
import dev.runnerprobe.workflow.expression.ExpressionParser;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.workflow.expression.Value;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What expressions can see at one place of a run, where nothing is unknown. A template that gives
 * no value of the wanted kind throws {@link ExpressionException}, with its place in the message.
 */
public final class Contexts {
  public static final Contexts NONE = new Contexts(Value.object(Map.of()));

  private final Value.Obj values;

  private Contexts(Value.Obj values) {
    this.values = values;
  }

  public Contexts with(String name, Value value) {
    return new Contexts(Scope.with(values, name, value));
  }

  /** Supplies {@code hashFiles} or a status function. */
  public Contexts withFunction(String name, Function<List<String>, Value> body) {
    return with(name + "()", new Value.Supplied(body));
  }

  Value.Obj values() {
    return values;
  }

  Value value(@Nullable Template template) {
    if (template == null) {
      return Value.Null.NULL;
    }
    Value value;
    try {
      value = template.evaluate(values);
    } catch (ExpressionException e) {
      throw fault(template, e.reason());
    }
    if (!value.isKnown()) {
      throw fault(
          template,
          "a function is not allowed here: status functions belong in an \"if\", and hashFiles() in a step");
    }
    return value;
  }

  /** Empty for no template. */
  public String text(@Nullable Template template) {
    return template == null ? "" : text(template, value(template), "the value");
  }

  private static String text(Template template, Value value, String what) {
    if (!value.isPrimitive()) {
      throw fault(
          template, what + " is a list or a mapping, where text belongs; wrap it in toJSON()");
    }
    return Coercion.text(value);
  }

  /** A mapping such as {@code env}, in the order written. */
  public Map<String, String> texts(@Nullable Template template) {
    Map<String, String> texts = new LinkedHashMap<>();
    if (template != null) {
      mapping(template)
          .entries()
          .forEach((key, value) -> texts.put(key, text(template, value, "\"" + key + "\"")));
    }
    return texts;
  }

  Value.Obj mapping(@Nullable Template template) {
    Value value = value(template);
    if (value instanceof Value.Obj object) {
      return object;
    }
    if (template != null && !(value instanceof Value.Null)) {
      throw fault(template, "the value must be a mapping of names to values");
    }
    return Value.object(Map.of());
  }

  /**
   * The {@code inputs} context. A choice that is not made is its first option, as in GitHub's form.
   */
  Value.Obj inputs(List<Workflow.Input> declared, Value.Obj given) {
    Map<String, Value> inputs =
        new LinkedHashMap<>(TriggerInputs.resolve(declared, given, values).entries());
    for (Workflow.Input input : declared) {
      inputs.computeIfPresent(
          input.name(),
          (name, value) ->
              value.isKnown() ? value : Value.of(input.options().stream().findFirst().orElse("")));
    }
    return Value.object(inputs);
  }

  /** Whether a failure is allowed. */
  public boolean continuesOnError(Workflow.Limits limits) {
    Template written = limits.continueOnError();
    return written != null && flag(written, value(written), "continue-on-error", false);
  }

  static boolean flag(Template template, Value value, String key, boolean otherwise) {
    String text = Coercion.text(value);
    if (!text.isEmpty() && !text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw fault(template, key + " must be true or false, not \"" + text + "\"");
    }
    return text.isEmpty() ? otherwise : Boolean.parseBoolean(text);
  }

  /** Null where there is none. */
  public @Nullable Duration timeout(Workflow.Limits limits) {
    Template written = limits.timeoutMinutes();
    double minutes = written == null ? 0 : count(written, value(written), "timeout-minutes");
    // Ten years keep sums of nanoseconds from overflowing.
    return minutes == 0
        ? null
        : Duration.ofMillis((long) Math.ceil(Math.min(minutes, 5e6) * 60_000));
  }

  /** Zero where it is empty. */
  static double count(Template template, Value value, String key) {
    double number = Coercion.number(value);
    if (Double.isNaN(number) || number < 0 || value instanceof Value.Bool) {
      throw fault(
          template, key + " must be a positive number, not \"" + Coercion.text(value) + "\"");
    }
    return number;
  }

  /** Whether an {@code if} holds. The status functions must be supplied. */
  public boolean holds(@Nullable Template condition) {
    if (!Scope.asksStatus(condition)
        && !isTrue(Evaluator.evaluate(new Expression.Call(BuiltIn.SUCCESS, List.of()), values))) {
      return false;
    }
    return condition == null || isTrue(value(condition));
  }

  private static boolean isTrue(Value value) {
    return Boolean.TRUE.equals(Coercion.truth(value));
  }

  /** For a name: what cannot be evaluated is left as written. */
  public String display(Template template) {
    return Scope.display(template, values);
  }

  /** Null where they cannot be evaluated, and for a call. */
  public @Nullable List<String> labels(Workflow.Job job) {
    return Scope.labels(job.runsOn(), values);
  }

  /** Why GitHub would find no runner to ask for; null where it would. */
  public @Nullable String runsOnFault(Workflow.Job job) {
    try {
      boolean grouped =
          !Coercion.text(Scope.under(value(job.runsOn()), "group", Value.Null.NULL)).isEmpty();
      return !grouped && List.of().equals(labels(job)) ? "it gives no label" : null;
    } catch (ExpressionException e) {
      return e.reason();
    }
  }

  /** A list such as a Docker action's {@code args}. */
  public List<String> items(Template template) {
    Value value = value(template);
    return (value instanceof Value.Array list ? list.items() : List.of(value))
        .stream().map(item -> text(template, item, "an item")).toList();
  }

  /** A bare expression of our own, as a condition. */
  public static Template condition(String expression, Position position) {
    return new Template.Text(
        position,
        List.of(
            new Template.Part(
                expression,
                ExpressionParser.parse(expression, ExpressionSite.ANY.contexts(false)))));
  }

  static ExpressionException fault(Template template, String reason) {
    return new ExpressionException(template.position() + ": " + reason);
  }
}
