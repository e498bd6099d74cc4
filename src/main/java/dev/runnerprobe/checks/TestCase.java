package dev.runnerprobe.checks;

import dev.runnerprobe.text.Position;
import dev.runnerprobe.yaml.YamlNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One file's test case.
 *
 * @param position where its id is
 * @param warnings about the file, each with its position
 */
public record TestCase(
    String id,
    String name,
    String suite,
    double priority,
    List<String> tags,
    List<YamlNode.Scalar> dependencies,
    List<Step> steps,
    @Nullable String criteria,
    Position position,
    List<String> warnings) {
  /**
   * One command.
   *
   * @param expectsError whether it must exit with another code than 0
   * @param captures a path into the JSON on its standard output, for each variable
   */
  public record Step(
      String name,
      String command,
      Duration timeout,
      boolean expectsError,
      List<CasePattern> expected,
      List<CasePattern> rejected,
      Map<String, String> captures) {
    Stream<CasePattern> patterns() {
      return Stream.concat(expected.stream(), rejected.stream());
    }

    boolean hasPatterns() {
      return !expected.isEmpty() || !rejected.isEmpty();
    }
  }

  /** How long its steps may take together. */
  public Duration limit() {
    return steps.stream().map(Step::timeout).reduce(Duration.ZERO, Duration::plus);
  }

  TestCase warned(List<String> more) {
    return new TestCase(
        id,
        name,
        suite,
        priority,
        tags,
        dependencies,
        steps,
        criteria,
        position,
        Stream.concat(warnings.stream(), more.stream()).toList());
  }
}
