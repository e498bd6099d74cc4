package dev.runnerprobe.project;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.shell.Script;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A {@code uv.lock}: the exact packages that a selection installs, indirect ones included. */
final class UvLock {
  static final String FILE_NAME = "uv.lock";

  private static final String EXTRAS = "optional-dependencies";
  private static final String GROUPS = "dev-dependencies";

  private final TomlFile file;
  private final Map<String, List<JsonNode>> packages = new HashMap<>();

  UvLock(TomlFile file) {
    this.file = file;
    for (JsonNode row : TomlFile.items(file.root().path("package"))) {
      packages.computeIfAbsent(row.path("name").asText(), any -> new ArrayList<>()).add(row);
    }
  }

  /** The lock in this folder, or in that of the workspace above it. */
  static Optional<UvLock> beside(SourceTree tree, Path folder) {
    return Stream.iterate(folder, at -> at != null && at.startsWith(tree.root()), Path::getParent)
        .map(at -> at.resolve(FILE_NAME))
        .filter(tree::hasFile)
        .findFirst()
        .map(path -> new UvLock(tree.toml(path)));
  }

  boolean has(String name) {
    return packages.containsKey(name);
  }

  /** For a lock with no {@code pyproject.toml} beside it. */
  List<Build> builds() {
    List<Build> builds = new ArrayList<>();
    for (JsonNode row : TomlFile.items(file.root().path("package"))) {
      if (row.path("source").valueStream().anyMatch(path -> path.asText().equals("."))) {
        String project = row.path("name").asText();
        for (String extra : TomlFile.keys(row.path(EXTRAS))) {
          build(
              project,
              new ProjectParts(List.of(extra), List.of(), true),
              extra,
              " --extra ",
              builds);
        }
        for (String group : TomlFile.keys(row.path(GROUPS))) {
          build(
              project,
              new ProjectParts(List.of(), List.of(group), true),
              group,
              " --group ",
              builds);
        }
        List<Build> plain = new ArrayList<>();
        build(project, new ProjectParts(List.of(), List.of(), true), Pyproject.PLAIN, "", plain);
        plain.forEach(base -> builds.removeIf(build -> build.content().equals(base.content())));
        builds.addAll(plain);
      }
    }
    return builds;
  }

  private void build(
      String project, ProjectParts selection, String name, String flag, List<Build> builds) {
    String use = "uv sync" + (flag.isEmpty() ? "" : flag + Script.quoted(name));
    installed(project, selection)
        .flatMap(all -> Installation.of(all).build(name, null, use))
        .ifPresent(builds::add);
  }

  /** Empty where the lock lacks the project, or one of the extras or groups. */
  Optional<List<Requirement>> installed(String projectName, ProjectParts selection) {
    String name = Requirement.normal(projectName);
    JsonNode project =
        packages.getOrDefault(name, List.of()).stream()
            .filter(row -> !row.path("source").has("registry"))
            .findFirst()
            .orElse(null);
    if (project == null
        || !selection.extras().stream().allMatch(project.path(EXTRAS)::has)
        || !selection.groups().stream().allMatch(project.path(GROUPS)::has)) {
      return Optional.empty();
    }
    Deque<JsonNode> pending = new ArrayDeque<>();
    Set<String> selected = new HashSet<>(selection.extras());
    String prefix = "-" + name.length() + "-" + name + "-";
    for (String extra : selection.extras()) {
      selected.add("extra" + prefix + extra);
      project.path(EXTRAS).path(extra).forEach(pending::add);
    }
    for (String group : selection.groups()) {
      selected.add("group" + prefix + group);
      project.path(GROUPS).path(group).forEach(pending::add);
    }
    if (selection.withProject()) {
      project.path("dependencies").forEach(pending::add);
    }
    return Optional.of(closure(pending, selected));
  }

  private List<Requirement> closure(Deque<JsonNode> pending, Set<String> selected) {
    List<Requirement> found = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    while (!pending.isEmpty()) {
      JsonNode edge = pending.remove();
      String name = edge.path("name").asText();
      Position at = file.position("package." + name);
      if (!Marker.holds(edge.path("marker").asText(), selected, at)) {
        continue;
      }
      List<String> extras = TomlFile.texts(edge.path("extra"));
      for (JsonNode row : packages.getOrDefault(name, List.of())) {
        if (isRow(edge, row) && seen.add(name + extras)) {
          row.path("dependencies").forEach(pending::add);
          extras.forEach(extra -> row.path(EXTRAS).path(extra).forEach(pending::add));
          found.add(requirement(row, extras, at));
        }
      }
    }
    return found;
  }

  /** One name has several rows where extras or platforms get different versions. */
  private static boolean isRow(JsonNode edge, JsonNode row) {
    return Stream.of("version", "source")
        .allMatch(key -> !edge.has(key) || edge.path(key).equals(row.path(key)));
  }

  private static Requirement requirement(JsonNode row, List<String> extras, Position at) {
    JsonNode registry = row.at("/source/registry");
    return new Requirement(
        row.path("name").asText(),
        extras,
        row.has("version") ? "==" + row.path("version").asText() : "",
        registry.isMissingNode() ? ShellWords.UNKNOWN : Indexes.backendIndex(registry.asText()),
        at);
  }
}
