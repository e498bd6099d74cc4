package dev.runnerprobe.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.expression.BuiltIn;
import dev.runnerprobe.workflow.expression.Coercion;
import dev.runnerprobe.workflow.expression.Expression;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.workflow.expression.Value;
import dev.runnerprobe.yaml.Yaml;
import dev.runnerprobe.yaml.YamlNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An action's {@code action.yml}.
 *
 * @param inputs each with its default
 * @param deprecations the message of each input that has one
 */
public record ActionManifest(
    Source source, Map<String, Template> inputs, Map<String, String> deprecations, Runs runs) {
  private static final Pattern NODE = Pattern.compile("(?i)node(\\d{1,3})");

  /** What it has under {@code runs}. */
  public sealed interface Runs {}

  /** A composite action's steps, and the values of its outputs. */
  public record Composite(List<Workflow.Step> steps, Map<String, Template> outputs)
      implements Runs {}

  /** A JavaScript action, for this major version of Node. */
  public record JavaScript(int node, Entrypoints scripts) implements Runs {}

  /**
   * A Docker action.
   *
   * @param image an image's name; if {@code built}, the path of a Dockerfile
   */
  public record Docker(
      String image,
      boolean built,
      Entrypoints entrypoints,
      @Nullable Template args,
      @Nullable Template env)
      implements Runs {}

  /**
   * What runs at the job's start, in the step's own place, and at the job's end. Empty for none.
   */
  public record Entrypoints(
      String pre, Template preIf, String main, String post, Template postIf) {}

  /** The manifest in an action's folder, else its Dockerfile, else null. */
  public static @Nullable Path fileIn(Path folder) {
    return Stream.of("action.yml", "action.yaml", "Dockerfile", "dockerfile")
        .map(folder::resolve)
        .filter(Files::isRegularFile)
        .findFirst()
        .orElse(null);
  }

  /** For {@code uses: docker://IMAGE}. */
  public static ActionManifest ofImage(String image) {
    return bare(image, false);
  }

  private static ActionManifest bare(String image, boolean built) {
    Template always = Contexts.condition("always()", new Position(image, 1, 1));
    return new ActionManifest(
        new Source(image, ""),
        Map.of(),
        Map.of(),
        new Docker(image, built, new Entrypoints("", always, "", "", always), null, null));
  }

  /** Throws {@link InputException} with the first fault. */
  public static ActionManifest read(Path file, String name) {
    if (file.endsWith("Dockerfile") || file.endsWith("dockerfile")) {
      return bare(String.valueOf(file.getFileName()), true);
    }
    Source source = new Source(name, Decoding.read(file, name, WorkflowReader.LIMIT_MIB));
    YamlNode root = Yaml.parse(name, source.text());
    ParseContext reading = new ParseContext(source);
    Map<String, String> deprecations = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (root.get("inputs") instanceof YamlNode.Mapping inputs) {
      inputs
          .entries()
          .forEach(
              input -> deprecations.put(input.key(), text(input.value(), "deprecationMessage")));
      deprecations.values().removeIf(String::isEmpty);
    }
    ActionManifest action =
        new ActionManifest(
            source,
            reading.under(root.get("inputs"), "default", ExpressionSite.ACTION),
            deprecations,
            runs(root, reading));
    for (Problem problem : reading.problems()) {
      if (problem.error()) {
        throw new InputException(problem.position(), problem.message());
      }
    }
    return action;
  }

  private static Runs runs(YamlNode root, ParseContext reading) {
    YamlNode runs = root.get("runs");
    if (runs == null || !(runs.get("using") instanceof YamlNode.Scalar using)) {
      throw new InputException(
          root.position(),
          "the action has no \"runs.using\"; add \"using: composite\" under \"runs:\"");
    }
    Matcher node = NODE.matcher(using.value());
    if (node.matches()) {
      required(runs, "main");
      return new JavaScript(
          Integer.parseInt(node.group(1)), entrypoints(runs, reading, "main", ""));
    }
    if (using.value().equalsIgnoreCase("docker")) {
      String written = required(runs, "image");
      boolean built =
          Uses.imageOf(written) == null && written.matches("(?is).*dockerfile(?:\\.[^/]*)?");
      return new Docker(
          requireNonNullElse(Uses.imageOf(written), written),
          built,
          entrypoints(runs, reading, "entrypoint", "-entrypoint"),
          reading.optional(runs.get("args"), ExpressionSite.ACTION),
          reading.mapping(runs.get("env"), "env", ExpressionSite.ACTION));
    }
    if (!using.value().equalsIgnoreCase("composite")) {
      throw new InputException(
          using.position(),
          "\"using\" must be composite, docker or a Node such as node24, not \""
              + using.value()
              + "\"");
    }
    List<Workflow.Step> steps = JobReader.steps(reading, runs.get("steps"), ExpressionSite.ACTION);
    for (Workflow.Step step : steps) {
      if (step.run() != null && step.settings().shell() == null) {
        reading.error(
            step.position(),
            FindingKind.SYNTAX,
            "a composite action's step must name its shell; add \"shell: bash\"");
      }
    }
    return new Composite(steps, reading.under(root.get("outputs"), "value", ExpressionSite.ACTION));
  }

  private static Entrypoints entrypoints(
      YamlNode runs, ParseContext reading, String main, String suffix) {
    return new Entrypoints(
        text(runs, "pre" + suffix),
        condition(runs, "pre-if", reading),
        text(runs, main),
        text(runs, "post" + suffix),
        condition(runs, "post-if", reading));
  }

  /** Unlike a step's {@code if}, it does not imply {@code success()}. */
  private static Template condition(YamlNode runs, String key, ParseContext reading) {
    Expression condition = new Expression.Call(BuiltIn.ALWAYS, List.of());
    if (reading.condition(runs.get(key), ExpressionSite.ANY) instanceof Template.Text text
        && text.parts().size() == 1) {
      condition =
          new Expression.Logical(
              true, List.of(condition, requireNonNull(text.parts().get(0).expression())));
    }
    return new Template.Text(
        runs.position(), List.of(new Template.Part(text(runs, key), condition)));
  }

  private static String required(YamlNode runs, String key) {
    if (text(runs, key).isEmpty()) {
      throw new InputException(runs.position(), "the action has no \"runs." + key + "\"");
    }
    return text(runs, key);
  }

  private static String text(YamlNode mapping, String key) {
    return mapping.get(key) instanceof YamlNode.Scalar scalar ? scalar.value() : "";
  }

  /** What a step passes, over the defaults, as text. No default counts if any key is unknown. */
  Map<String, Value> inputsWith(Value.Obj given, Value.Obj contexts) {
    Map<String, Value> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (!given.open()) {
      inputs.forEach((name, fallback) -> values.put(name, Scope.quietly(fallback, contexts)));
    }
    values.putAll(given.entries());
    values.replaceAll(
        (name, value) -> value.isPrimitive() ? Value.of(Coercion.text(value)) : value);
    return values;
  }

  /** Null for a composite action. */
  public @Nullable Entrypoints entrypoints() {
    if (runs instanceof JavaScript action) {
      return action.scripts;
    }
    return runs instanceof Docker action ? action.entrypoints : null;
  }

  /** None unless it is composite. */
  public List<Workflow.Step> steps() {
    return runs instanceof Composite action ? action.steps : List.of();
  }
}
