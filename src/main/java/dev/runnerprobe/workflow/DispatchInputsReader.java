package dev.runnerprobe.workflow;

import dev.runnerprobe.yaml.YamlNode;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a workflow's inputs, and follows them through its text without evaluating anything. */
final class DispatchInputsReader {
  private static final String TRIGGER = "workflow_dispatch";
  private static final Pattern LABEL_NAME =
      Pattern.compile("(?i)runner|label|runner[-_]?label|runs[-_]?on");
  private static final Pattern ID_NAME =
      Pattern.compile(
          "(?i)((run|probe|request|dispatch|distinct|correlation|unique|trace)[-_]?)?(id|uuid|nonce)");
  private static final Pattern SHOWS_SUMMARY =
      Pattern.compile("\\b(tee|cat)\\b[^>|\\n]*GITHUB_STEP_SUMMARY(?![^\\n]*>\\s*/dev/null)");

  private final YamlNode root;
  private final List<YamlNode> jobs;

  DispatchInputsReader(YamlNode root) {
    this.root = root;
    this.jobs = entries(root.get("jobs")).stream().map(YamlNode.Entry::value).toList();
  }

  @Nullable DispatchInputs read() {
    YamlNode on = root.get("on");
    YamlNode trigger = on == null ? null : on.get(TRIGGER);
    if (trigger == null && (on instanceof YamlNode.Mapping || !texts(on).contains(TRIGGER))) {
      return null;
    }
    List<YamlNode.Entry> inputs = entries(trigger == null ? null : trigger.get("inputs"));
    List<String> names = inputs.stream().map(YamlNode.Entry::key).toList();
    List<String> runsOn = inJobs("runs-on");
    String label = labelInput(names, runsOn);
    return new DispatchInputs(
        names,
        inputs.stream().filter(input -> required(input.value())).map(YamlNode.Entry::key).toList(),
        label,
        label == null || runsOn.stream().anyMatch(text -> isVerbatim(text, label)),
        label != null && mentions(stepTexts(), label),
        runsOn.stream().filter(text -> !text.contains("${{")).toList(),
        idInput(inputs),
        root.get("concurrency") != null || !inJobs("concurrency").isEmpty(),
        summaryOnly());
  }

  private @Nullable String labelInput(List<String> names, List<String> runsOn) {
    List<String> direct = names.stream().filter(name -> mentions(runsOn, name)).toList();
    // Through a matrix, another job's output or a called workflow, only the name can tell.
    boolean indirect =
        !inJobs("uses").isEmpty()
            || runsOn.stream().anyMatch(text -> text.matches("(?s).*\\b(matrix|needs)\\..*"));
    return Stream.concat(direct.stream(), indirect ? names.stream() : Stream.empty())
        .filter(name -> LABEL_NAME.matcher(name).matches())
        .findFirst()
        .orElse(direct.isEmpty() ? null : direct.get(0));
  }

  private @Nullable String idInput(List<YamlNode.Entry> inputs) {
    return inputs.stream()
        .filter(input -> texts(input.value().get("type")).stream().allMatch("string"::equals))
        .map(YamlNode.Entry::key)
        .filter(name -> ID_NAME.matcher(name).matches())
        .filter(name -> mentions(texts(root.get("run-name")), name))
        .findFirst()
        .orElse(null);
  }

  private boolean summaryOnly() {
    String steps = String.join("\n", inJobs("steps"));
    return steps.contains("GITHUB_STEP_SUMMARY") && !SHOWS_SUMMARY.matcher(steps).find();
  }

  private List<String> stepTexts() {
    return Stream.of(inJobs("steps"), inJobs("with"), inJobs("env"), texts(root.get("env")))
        .flatMap(List::stream)
        .toList();
  }

  private List<String> inJobs(String key) {
    return jobs.stream().flatMap(job -> texts(job.get(key)).stream()).toList();
  }

  private static boolean required(YamlNode input) {
    return texts(input.get("required")).stream().anyMatch("true"::equalsIgnoreCase)
        && texts(input.get("default")).isEmpty();
  }

  private static String reference(String input) {
    String name = Pattern.quote(input);
    return "(?:github\\.event\\.)?inputs(?:\\." + name + "(?![\\w-])|\\['" + name + "'\\])";
  }

  private static boolean mentions(List<String> texts, String input) {
    Pattern reference = Pattern.compile("(?i)" + reference(input));
    return texts.stream().anyMatch(text -> reference.matcher(text).find());
  }

  /** The input alone, or as one side of {@code ||}. */
  private static boolean isVerbatim(String text, String input) {
    return text.strip()
        .matches(
            "(?iU)\\$\\{\\{([^{}&]*\\|\\|)?\\s*" + reference(input) + "\\s*(\\|\\|[^{}&]*)?\\}\\}");
  }

  private static List<YamlNode.Entry> entries(@Nullable YamlNode node) {
    return node instanceof YamlNode.Mapping mapping ? mapping.entries() : List.of();
  }

  /** Every scalar at or under a node. */
  private static List<String> texts(@Nullable YamlNode node) {
    if (node instanceof YamlNode.Scalar scalar) {
      return List.of(scalar.value());
    }
    Stream<YamlNode> children =
        node instanceof YamlNode.Sequence list
            ? list.items().stream()
            : entries(node).stream().map(YamlNode.Entry::value);
    return children.flatMap(child -> texts(child).stream()).toList();
  }
}
