package dev.runnerprobe.project;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.shell.Script;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code pyproject.toml}: its dependencies, extras and groups, as pip and uv install them. */
final class Pyproject {
  static final String FILE_NAME = "pyproject.toml";

  /** The name of the build with no extra or group. */
  static final String PLAIN = "pyproject";

  private static final String EXTRAS = "project.optional-dependencies.";
  private static final String GROUPS = "dependency-groups.";
  private static final int MAX_DEPTH = 50;

  private final SourceTree tree;
  private final Path folder;
  private final TomlFile file;
  private final JsonNode uv;
  private final PoetryTables poetry;
  private final @Nullable UvLock lock;

  Pyproject(SourceTree tree, Path path) {
    this.tree = tree;
    this.folder = SourceTree.folderOf(path);
    this.file = tree.toml(path);
    this.uv = file.root().at("/tool/uv");
    this.poetry = new PoetryTables(file);
    this.lock = UvLock.beside(tree, folder).filter(found -> found.has(name())).orElse(null);
  }

  private String name() {
    return Requirement.normal(file.root().at("/project/name").asText());
  }

  /** What installing it plainly gives, and then each extra and each group. */
  List<Build> builds() {
    List<Build> builds = new ArrayList<>();
    ProjectParts plain = new ProjectParts(List.of(), defaultGroups(), true);
    for (String extra : extras()) {
      ProjectParts with = new ProjectParts(List.of(extra), plain.groups(), true);
      Installation.of(installed(with))
          .build(extra, poetry.position(EXTRAS, extra), command("--extra", extra))
          .ifPresent(builds::add);
    }
    for (String group : groups()) {
      List<String> kept = plain.groups().stream().filter(g -> !conflict(g, group)).toList();
      ProjectParts with =
          new ProjectParts(
              List.of(), Stream.concat(kept.stream(), Stream.of(group)).toList(), true);
      String without =
          plain.groups().stream()
              .filter(other -> !kept.contains(other))
              .map(other -> " --no-group " + Script.quoted(other))
              .collect(joining());
      Installation.of(installed(with))
          .build(group, poetry.position(GROUPS, group), command("--group", group) + without)
          .ifPresent(builds::add);
    }
    // An extra that only repeats the plain install is no build, unless it is one of a choice.
    Optional<Build> base =
        Installation.of(installed(plain))
            .build(
                PLAIN,
                lock == null ? null : file.position("project.dependencies"),
                command("", ""));
    builds.removeIf(
        build ->
            !isChoice(build.name())
                && base.map(Build::content).equals(Optional.of(build.content())));
    base.ifPresent(build -> builds.add(0, build));
    builds.sort(Comparator.comparing(build -> !isChoice(build.name())));
    return builds;
  }

  List<String> extras() {
    return keysOf(
        "/project/optional-dependencies",
        "/tool/setuptools/dynamic/optional-dependencies",
        "/tool/poetry/extras");
  }

  List<String> groups() {
    return keysOf("/dependency-groups", "/tool/poetry/group");
  }

  private List<String> keysOf(String... tables) {
    return Stream.of(tables)
        .flatMap(table -> TomlFile.keys(file.root().at(table)).stream())
        .distinct()
        .toList();
  }

  /** The groups that the project's own tool installs unasked. */
  List<String> defaultGroups() {
    JsonNode named = uv.path("default-groups");
    if (!usesUv()) {
      return poetry.defaultGroups();
    }
    return named.isMissingNode()
        ? List.of("dev")
        : named.isTextual() ? groups() : TomlFile.texts(named);
  }

  private boolean usesUv() {
    return lock != null || (!uv.isMissingNode() && !poetry.isUsed());
  }

  /** What the project's own tool installs. */
  List<Requirement> installed(ProjectParts selection) {
    if (usesUv()) {
      return synced(selection);
    }
    List<Requirement> wanted = poetry.serve(declared(selection, false));
    Path poetryLock = folder.resolve("poetry.lock");
    return tree.hasFile(poetryLock) ? PoetryTables.locked(wanted, tree.toml(poetryLock)) : wanted;
  }

  /** What {@code uv sync} installs: the lock's packages, where it has the selection. */
  List<Requirement> synced(ProjectParts selection) {
    List<String> groups = groups().stream().map(Requirement::normal).toList();
    ProjectParts present =
        new ProjectParts(
            selection.extras(),
            selection.groups().stream().filter(groups::contains).toList(),
            selection.withProject());
    return Optional.ofNullable(lock)
        .flatMap(locked -> locked.installed(name(), present))
        .orElseGet(() -> declared(selection, true));
  }

  /** The selection's requirements; with {@code withUv}, from the indexes that uv would use. */
  List<Requirement> declared(ProjectParts selection, boolean withUv) {
    Walk walk = new Walk();
    if (selection.withProject()) {
      walk.lines(file.root().at("/project/dependencies"), "project.dependencies", 0);
      walk.files(file.root().at("/tool/setuptools/dynamic/dependencies/file"));
    }
    selection.extras().forEach(extra -> walk.extra(extra, 0));
    selection.groups().forEach(group -> walk.group(group, 0));
    walk.found.addAll(poetry.declared(selection));
    ProjectParts reached =
        new ProjectParts(List.copyOf(walk.extras), List.copyOf(walk.groups), true);
    return withUv ? walk.found.stream().map(each -> throughUv(each, reached)).toList() : walk.found;
  }

  private Requirement throughUv(Requirement declared, ProjectParts selection) {
    Requirement wanted = declared;
    for (String key : List.of("constraint-dependencies", "override-dependencies")) {
      for (String line : TomlFile.texts(uv.path(key))) {
        Requirement limit =
            Requirement.ofPip(line, Set.of(), file.position("tool.uv." + key)).orElse(wanted);
        if (limit.name().equals(wanted.name())
            && (wanted.release() == null || key.startsWith("o"))) {
          wanted = wanted.withVersions(limit.versions());
        }
      }
    }
    Position at = file.position("tool.uv.sources." + wanted.name());
    for (JsonNode source : TomlFile.items(TomlFile.named(uv.path("sources"), wanted.name()))) {
      if (isFor(source, "extra", selection.extras())
          && isFor(source, "group", selection.groups())
          && Marker.holds(source.path("marker").asText(), Set.copyOf(selection.extras()), at)) {
        return fromSource(wanted, source, at);
      }
    }
    Indexes indexes = new Indexes(true);
    for (JsonNode index : TomlFile.items(uv.path("index"))) {
      if (!index.path("explicit").asBoolean()) {
        indexes.add(index.path("url").asText());
      }
    }
    TomlFile.texts(uv.path("extra-index-url")).forEach(indexes::add);
    TomlFile.texts(uv.path("index-url")).forEach(indexes::setMain);
    return indexes.serve(wanted);
  }

  private static boolean isFor(JsonNode source, String key, List<String> selected) {
    return !source.has(key) || selected.contains(Requirement.normal(source.path(key).asText()));
  }

  private Requirement fromSource(Requirement wanted, JsonNode source, Position at) {
    for (JsonNode index : TomlFile.items(uv.path("index"))) {
      if (source.has("index") && index.path("name").equals(source.path("index"))) {
        return wanted.from(Indexes.backendIndex(index.path("url").asText()));
      }
    }
    return Requirement.ofPip(source.path("url").asText(), Set.of(), at)
        .orElse(wanted.from(ShellWords.UNKNOWN));
  }

  /** The sets of extras and groups that exclude each other. */
  private Stream<List<String>> conflicts() {
    return TomlFile.items(uv.path("conflicts")).stream()
        .map(
            set ->
                set.valueStream()
                    .map(
                        item ->
                            Requirement.normal(
                                item.path(item.has("extra") ? "extra" : "group").asText()))
                    .toList());
  }

  private boolean isChoice(String name) {
    return conflicts().anyMatch(set -> set.contains(Requirement.normal(name)));
  }

  private boolean conflict(String group, String other) {
    List<String> both = List.of(group, Requirement.normal(other));
    return !group.equals(both.get(1)) && conflicts().anyMatch(set -> set.containsAll(both));
  }

  /** The flag is {@code --extra}, {@code --group}, or empty for the plain install. */
  private String command(String flag, String name) {
    boolean atRoot = folder.equals(tree.root());
    String value = flag.isEmpty() ? "" : " " + Script.quoted(name);
    if (usesUv()) {
      return "uv sync"
          + (atRoot ? "" : " --project " + tree.word(folder))
          + (flag.isEmpty() ? "" : " " + flag + value);
    }
    if (poetry.isUsed()) {
      return "poetry"
          + (atRoot ? "" : " -C " + tree.word(folder))
          + " install"
          + (flag.isEmpty() ? "" : flag.equals("--extra") ? " --extras" : " --with")
          + value;
    }
    String path = atRoot ? "." : "./" + tree.name(folder);
    String group = atRoot ? name : path + "/" + FILE_NAME + ":" + name;
    return "pip install "
        + Script.quoted(flag.equals("--extra") ? path + "[" + name + "]" : path)
        + (flag.equals("--group") ? " --group " + Script.quoted(group) : "");
  }

  /** Gathers requirements, following the extras and groups that name others. */
  private final class Walk {
    private final List<Requirement> found = new ArrayList<>();
    private final Set<String> extras = new HashSet<>();
    private final Set<String> groups = new HashSet<>();

    void extra(String name, int depth) {
      if (depth < MAX_DEPTH && extras.add(name)) {
        lines(
            TomlFile.named(file.root().at("/project/optional-dependencies"), name),
            EXTRAS + name,
            depth);
        files(
            TomlFile.named(file.root().at("/tool/setuptools/dynamic/optional-dependencies"), name)
                .path("file"));
      }
    }

    void group(String name, int depth) {
      if (depth < MAX_DEPTH && groups.add(name)) {
        lines(TomlFile.named(file.root().path("dependency-groups"), name), GROUPS + name, depth);
      }
    }

    void lines(JsonNode list, String path, int depth) {
      String self = name();
      for (JsonNode line : TomlFile.items(list)) {
        if (line.has("include-group")) {
          group(Requirement.normal(line.path("include-group").asText()), depth + 1);
        }
        Requirement each =
            Requirement.ofPip(line.asText(), extras, file.position(path)).orElse(null);
        if (each != null && each.name().equals(self)) {
          each.extras().forEach(extra -> extra(extra, depth + 1));
        } else if (each != null) {
          found.add(each);
        }
      }
    }

    /** setuptools takes only plain requirements from these files. */
    void files(JsonNode names) {
      for (String name : TomlFile.texts(names)) {
        Path path = SourceTree.resolve(folder, name);
        List<String> lines = tree.hasFile(path) ? tree.text(path).lines().toList() : List.of();
        for (int at = 0; at < lines.size(); at++) {
          Position position = new Position(tree.name(path), at + 1, 1);
          Requirement.ofPip(lines.get(at).split("#", 2)[0], extras, position).ifPresent(found::add);
        }
      }
    }
  }
}
