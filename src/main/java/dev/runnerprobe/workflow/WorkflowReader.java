package dev.runnerprobe.workflow;

import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.Spelling;
import dev.runnerprobe.workflow.expression.Template;
import dev.runnerprobe.yaml.Yaml;
import dev.runnerprobe.yaml.YamlNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a workflow file. It refuses only what GitHub is known to refuse. */
final class WorkflowReader {
  static final int LIMIT_MIB = 4;
  private static final List<String> KEYS =
      Keys.of("name run-name description on permissions env defaults concurrency jobs");
  private static final List<String> INPUT_KEYS =
      Keys.of("description type required default options deprecationMessage");
  private static final List<String> FILTERS =
      Keys.of(
          "types branches branches-ignore tags tags-ignore paths paths-ignore workflows inputs outputs secrets names versions");
  private static final List<String> EVENTS =
      Keys.of(
          "branch_protection_rule check_run check_suite create delete deployment deployment_status discussion discussion_comment fork gollum"
              + " image_version issue_comment issues label merge_group milestone page_build project project_card project_column public pull_request"
              + " pull_request_review pull_request_review_comment pull_request_target push registry_package release repository_dispatch schedule"
              + " status watch workflow_call workflow_dispatch workflow_run");

  private WorkflowReader() {}

  /**
   * Throws {@link InputException} where the file is unreadable or no YAML; other faults are its
   * problems.
   */
  static Workflow read(Path file, String name) {
    return read(new Source(name, Decoding.read(file, name, LIMIT_MIB)));
  }

  static Workflow read(Source source) {
    YamlNode root = Yaml.parse(source.name(), source.text());
    ParseContext reading = new ParseContext(source);
    Map<String, YamlNode> fields = reading.fields(root, "a workflow", KEYS);
    Map<String, List<Workflow.Input>> triggers = triggers(reading, fields.get("on"));
    if (triggers.isEmpty()) {
      reading.error(
          root.position(),
          FindingKind.SYNTAX,
          "the workflow has no trigger; add one, such as \"on: push\"");
    }
    List<Workflow.Job> jobs =
        reading.entries(fields.get("jobs"), "jobs").stream()
            .map(entry -> JobReader.read(reading, entry))
            .toList();
    if (jobs.isEmpty()) {
      reading.error(
          root.position(), FindingKind.SYNTAX, "the workflow has no jobs; add one under \"jobs:\"");
    }
    Stages.check(jobs, reading);
    reading.optional(fields.get("run-name"), ExpressionSite.ANY);
    reading.optional(fields.get("concurrency"), ExpressionSite.ANY);
    return new Workflow(
        source,
        fields.get("name") instanceof YamlNode.Scalar name ? name.value() : null,
        triggers,
        reading.mapping(fields.get("env"), "env", ExpressionSite.WORKFLOW_ENV),
        JobReader.defaults(reading, fields.get("defaults")),
        callable(reading, fields.get("on")),
        jobs,
        reading.problems());
  }

  private static Map<String, List<Workflow.Input>> triggers(
      ParseContext reading, @Nullable YamlNode on) {
    List<YamlNode.Entry> events =
        on instanceof YamlNode.Mapping mapping
            ? mapping.entries()
            : reading.scalars(on, "on").stream()
                .map(
                    name ->
                        new YamlNode.Entry(
                            name.position(), name.value(), new YamlNode.Null(name.position())))
                .toList();
    Map<String, List<Workflow.Input>> triggers = new LinkedHashMap<>();
    for (YamlNode.Entry event : events) {
      if (!EVENTS.contains(event.key())) {
        reading.warn(
            event.position(),
            FindingKind.UNKNOWN_KEY,
            "\"" + event.key() + "\" is not a known event" + Spelling.hint(event.key(), EVENTS));
      }
      YamlNode inputs =
          event.value() instanceof YamlNode.Mapping
              ? reading.fields(event.value(), event.key(), FILTERS).get("inputs")
              : null;
      triggers.put(
          event.key(),
          inputs instanceof YamlNode.Mapping declared
              ? declared.entries().stream().map(entry -> input(reading, entry)).toList()
              : List.of());
    }
    return triggers;
  }

  private static Workflow.Callable callable(ParseContext reading, @Nullable YamlNode on) {
    YamlNode call = on == null ? null : on.get(Workflow.CALL);
    Map<String, Boolean> secrets = new LinkedHashMap<>();
    Map<String, Template> outputs = new LinkedHashMap<>();
    if (call != null && call.get("secrets") instanceof YamlNode.Mapping declared) {
      for (YamlNode.Entry secret : declared.entries()) {
        secrets.put(secret.key(), isTrue(secret.value().get("required")));
      }
    }
    if (call != null && call.get("outputs") instanceof YamlNode.Mapping declared) {
      outputs = reading.under(declared, "value", ExpressionSite.ANY);
    }
    return new Workflow.Callable(secrets, outputs);
  }

  private static boolean isTrue(@Nullable YamlNode node) {
    return node instanceof YamlNode.Scalar scalar && Boolean.parseBoolean(scalar.value());
  }

  private static Workflow.Input input(ParseContext reading, YamlNode.Entry entry) {
    Map<String, YamlNode> fields =
        entry.value() instanceof YamlNode.Mapping
            ? reading.fields(entry.value(), "an input", INPUT_KEYS)
            : Map.of();
    // A dispatch takes its default as written, so a fault in an expression there is none.
    ParseContext lenient = new ParseContext(new Source(entry.position().file(), ""));
    return new Workflow.Input(
        entry.key(),
        fields.get("type") instanceof YamlNode.Scalar type ? type.value() : "string",
        isTrue(fields.get("required")),
        lenient.optional(fields.get("default"), ExpressionSite.ANY),
        lenient.scalars(fields.get("options"), "options").stream()
            .map(YamlNode.Scalar::value)
            .toList());
  }
}
