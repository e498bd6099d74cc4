package dev.runnerprobe.checks;

import static java.util.stream.Collectors.joining;

import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Spelling;
import dev.runnerprobe.yaml.YamlNode;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Test cases in the order to run them: by priority, and each after its dependencies. */
public final class Cases {
  private static final int MOST_LISTED = 12;

  private final Map<String, TestCase> byId;
  private final List<TestCase> ordered;

  private Cases(Map<String, TestCase> byId, Collection<TestCase> wanted) {
    this.byId = byId;
    Map<String, TestCase> done = new LinkedHashMap<>();
    wanted.stream()
        .sorted(Comparator.comparingDouble(TestCase::priority))
        .forEach(each -> visit(each, done));
    this.ordered = List.copyOf(done.values());
  }

  /** Throws {@link InputException} for a duplicate id or a cycle. */
  static Cases of(List<TestCase> cases) {
    Map<String, TestCase> byId = new LinkedHashMap<>();
    for (TestCase each : cases) {
      TestCase first = byId.putIfAbsent(each.id(), each);
      if (first != null) {
        throw new InputException(
            each.position(),
            "the id \"%s\" is repeated; it is first at %s".formatted(each.id(), first.position()));
      }
    }
    byId.replaceAll((id, each) -> each.warned(unknownDependencies(each, byId.keySet())));
    return new Cases(byId, byId.values());
  }

  public List<TestCase> inOrder() {
    return ordered;
  }

  /** How long all steps may take together. */
  public Duration limit() {
    return ordered.stream().map(TestCase::limit).reduce(Duration.ZERO, Duration::plus);
  }

  /**
   * The cases that match one value of each filter that has any, with what they depend on.
   *
   * @throws InputException where a value, or the filters together, match nothing
   */
  public Cases select(List<String> suites, List<String> ids, List<String> tags) {
    Predicate<TestCase> wanted =
        filter("--suite", suites, each -> List.of(each.suite()))
            .and(filter("--id", ids, each -> List.of(each.id())))
            .and(filter("--tag", tags, TestCase::tags));
    List<TestCase> chosen = byId.values().stream().filter(wanted).toList();
    if (chosen.isEmpty()) {
      throw new InputException("no test case matches --suite, --id and --tag together");
    }
    return new Cases(byId, chosen);
  }

  private Predicate<TestCase> filter(
      String flag, List<String> values, Function<TestCase, List<String>> field) {
    List<String> known =
        byId.values().stream().map(field).flatMap(List::stream).distinct().toList();
    for (String value : values) {
      if (!known.contains(value)) {
        throw new InputException(
            "%s \"%s\" matches no test case%s"
                .formatted(
                    flag,
                    value,
                    known.isEmpty() || known.size() > MOST_LISTED
                        ? Spelling.hint(value, known)
                        : Spelling.choices(value, known)));
      }
    }
    return each -> values.isEmpty() || field.apply(each).stream().anyMatch(values::contains);
  }

  /** Depth first, without recursion, since a chain may be as long as there are files. */
  private void visit(TestCase start, Map<String, TestCase> done) {
    Deque<TestCase> path = new ArrayDeque<>(List.of(start));
    Map<String, Iterator<YamlNode.Scalar>> open = new LinkedHashMap<>();
    while (!path.isEmpty()) {
      TestCase current = path.element();
      Iterator<YamlNode.Scalar> rest =
          open.computeIfAbsent(current.id(), id -> current.dependencies().iterator());
      if (!rest.hasNext()) {
        open.remove(path.pop().id());
        done.putIfAbsent(current.id(), current);
        continue;
      }
      YamlNode.Scalar dependency = rest.next();
      String id = dependency.value();
      if (open.containsKey(id)) {
        String cycle =
            open.keySet().stream().dropWhile(each -> !each.equals(id)).collect(joining(" → "));
        throw new InputException(
            dependency.position(), "the dependencies form a cycle: " + cycle + " → " + id);
      }
      if (byId.containsKey(id) && !done.containsKey(id)) {
        path.push(byId.get(id));
      }
    }
  }

  private static List<String> unknownDependencies(TestCase testCase, Set<String> ids) {
    return testCase.dependencies().stream()
        .filter(dependency -> !ids.contains(dependency.value()))
        .map(
            dependency ->
                "%s: the dependency %s is not among the files, so it is not run"
                    .formatted(dependency.position(), dependency.value()))
        .toList();
  }
}
