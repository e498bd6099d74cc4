package dev.runnerprobe.workflow;

import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.text.Spelling;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one job and its steps. */
final class JobReader {
  private static final Pattern ID = Pattern.compile("[A-Za-z_][\\w-]*");
  private static final List<String> KEYS =
      Keys.of(
          "name needs if permissions strategy concurrency runs-on environment outputs env defaults steps timeout-minutes"
              + " cancel-timeout-minutes continue-on-error container services snapshot uses with secrets");
  private static final List<String> STEP_KEYS =
      Keys.of(
          "id if name uses run shell with env working-directory continue-on-error timeout-minutes background parallel wait wait-all cancel");

  /** The keys that make steps run in parallel, or wait for such steps. */
  private static final List<String> CONCURRENT_KEYS =
      Keys.of("background parallel wait wait-all cancel");

  /** The keys whose expressions are checked, though nothing here needs their values. */
  private static final List<String> CHECKED = Keys.of("concurrency environment");

  private JobReader() {}

  static Workflow.Job read(ParseContext reading, YamlNode.Entry entry) {
    String what = "the job \"" + entry.key() + "\"";
    if (!ID.matcher(entry.key()).matches()) {
      reading.error(
          entry.position(),
          FindingKind.SYNTAX,
          what
              + " needs another id: letters, digits, - and _, starting with a letter or _"
              + Spelling.invisible(entry.key()));
    }
    Map<String, YamlNode> fields = reading.fields(entry.value(), what, KEYS);
    Workflow.Named uses =
        fields.get("uses") instanceof YamlNode.Scalar path
            ? new Workflow.Named(path.value(), path.position())
            : null;
    checkUses(reading, fields, Uses::faultAsWorkflow);
    for (String key : List.of("runs-on", "steps")) {
      YamlNode value = fields.get(key);
      if (uses != null && value != null) {
        reading.error(
            value.position(),
            FindingKind.SYNTAX,
            what + " calls a workflow, so it cannot have \"" + key + "\"; remove one of the two");
      } else if (uses == null && (value == null || value instanceof YamlNode.Null)) {
        reading.error(
            entry.position(),
            FindingKind.SYNTAX,
            what + " has no \"" + key + "\"; add it, or call a workflow with \"uses\"");
      }
    }
    knownKeys(reading, fields, "strategy", "matrix fail-fast max-parallel");
    knownKeys(reading, fields, "runs-on", "group labels");
    knownKeys(reading, fields, "container", "image credentials env ports volumes options");
    Template name = reading.optional(fields.remove("name"), ExpressionSite.JOB);
    CHECKED.forEach(key -> reading.optional(fields.get(key), ExpressionSite.ANY));
    return new Workflow.Job(
        new Workflow.Named(entry.key(), entry.position()),
        name,
        reading.scalars(fields.get("needs"), "needs").stream()
            .map(need -> new Workflow.Named(need.value(), need.position()))
            .toList(),
        reading.condition(fields.get("if"), ExpressionSite.JOB_CONDITION),
        reading.mapping(fields.get("strategy"), "strategy", ExpressionSite.JOB_CONDITION),
        reading.optional(fields.get("runs-on"), ExpressionSite.JOB),
        reading.optional(fields.get("container"), ExpressionSite.ANY),
        reading.optional(fields.get("services"), ExpressionSite.ANY),
        reading.optional(fields.get("secrets"), ExpressionSite.ANY),
        limits(reading, fields, ExpressionSite.ANY),
        reading.mapping(fields.get("env"), "env", ExpressionSite.JOB_ENV),
        reading.mapping(fields.get("outputs"), "outputs", ExpressionSite.ANY),
        defaults(reading, fields.get("defaults")),
        steps(reading, fields.get("steps"), ExpressionSite.ANY),
        uses,
        reading.mapping(fields.get("with"), "with", ExpressionSite.JOB));
  }

  static Workflow.Defaults defaults(ParseContext reading, @Nullable YamlNode node) {
    YamlNode run =
        node == null ? null : reading.fields(node, "defaults", List.of("run")).get("run");
    Map<String, YamlNode> fields =
        run instanceof YamlNode.Mapping
            ? reading.fields(run, "defaults.run", Keys.of("shell working-directory"))
            : Map.of();
    return settings(reading, fields, ExpressionSite.ANY);
  }

  private static Workflow.Defaults settings(
      ParseContext reading, Map<String, YamlNode> fields, ExpressionSite site) {
    return new Workflow.Defaults(
        reading.optional(fields.get("shell"), site),
        reading.optional(fields.get("working-directory"), site));
  }

  private static Workflow.Limits limits(
      ParseContext reading, Map<String, YamlNode> fields, ExpressionSite site) {
    return new Workflow.Limits(
        reading.optional(fields.get("timeout-minutes"), site),
        reading.optional(fields.get("continue-on-error"), site));
  }

  /** Gitea evaluates expressions there, and GitHub does not. */
  private static void checkUses(
      ParseContext reading, Map<String, YamlNode> fields, Function<Uses, @Nullable String> check) {
    YamlNode node = fields.get("uses");
    String written = node instanceof YamlNode.Scalar scalar ? scalar.value() : "";
    String fault = node == null ? null : check.apply(new Uses(written));
    if (node != null && fault != null && !(reading.isForGitea() && written.contains("${{"))) {
      reading.error(node.position(), FindingKind.SYNTAX, fault);
    }
  }

  private static void knownKeys(
      ParseContext reading, Map<String, YamlNode> fields, String key, String known) {
    if (fields.get(key) instanceof YamlNode.Mapping mapping) {
      reading.fields(mapping, key, Keys.of(known));
    }
  }

  static List<Workflow.Step> steps(
      ParseContext reading, @Nullable YamlNode node, ExpressionSite site) {
    if (!(node instanceof YamlNode.Sequence list)) {
      if (node != null && !(node instanceof YamlNode.Null)) {
        reading.error(
            node.position(),
            FindingKind.SYNTAX,
            "steps must be a list; start each step with \"- \"");
      }
      return List.of();
    }
    Set<String> ids = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<Workflow.Step> steps = new ArrayList<>();
    for (YamlNode item : list.items()) {
      if (item.get("id") instanceof YamlNode.Scalar id
          && !id.value().isEmpty()
          && !ids.add(id.value())) {
        reading.error(
            id.position(),
            FindingKind.SYNTAX,
            "the step id \"" + id.value() + "\" is repeated in this job; rename one");
      }
      steps.add(step(reading, item, site));
      steps.addAll(steps(reading, item.get("parallel"), site));
    }
    return steps;
  }

  private static Workflow.Step step(ParseContext reading, YamlNode node, ExpressionSite site) {
    Map<String, YamlNode> fields = reading.fields(node, "a step", STEP_KEYS);
    if (fields.get("background") instanceof YamlNode.Scalar flag
        && flag.value().equalsIgnoreCase("false")) {
      fields.remove("background");
    }
    checkUses(reading, fields, Uses::faultAsAction);
    String concurrent =
        CONCURRENT_KEYS.stream().filter(fields::containsKey).findFirst().orElse(null);
    // A key that we do not know may be a new kind of step.
    boolean novel =
        node instanceof YamlNode.Mapping mapping && mapping.entries().size() > fields.size();
    if (fields.containsKey("run") && fields.containsKey("uses")) {
      reading.error(
          node.position(),
          FindingKind.SYNTAX,
          "the step has both \"run\" and \"uses\"; make them two steps");
    } else if (!fields.containsKey("run")
        && !fields.containsKey("uses")
        && !novel
        && concurrent == null) {
      reading.error(
          node.position(),
          FindingKind.SYNTAX,
          "the step has neither \"run\" nor \"uses\"; add one, or remove a stray \"-\"");
    }
    return new Workflow.Step(
        node.position(),
        fields.get("id") instanceof YamlNode.Scalar id && !id.value().isEmpty() ? id.value() : null,
        reading.optional(fields.get("name"), site),
        settings(reading, fields, site),
        limits(reading, fields, site),
        reading.condition(
            fields.get("if"), site == ExpressionSite.ACTION ? site : ExpressionSite.STEP_CONDITION),
        reading.optional(fields.get("run"), site),
        fields.get("uses") instanceof YamlNode.Scalar uses ? uses.value() : null,
        reading.mapping(fields.get("with"), "with", site),
        reading.mapping(fields.get("env"), "env", site),
        concurrent);
  }
}
