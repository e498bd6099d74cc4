package dev.runnerprobe.project;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.text.Position;
import dev.runnerprobe.text.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What {@code [tool.poetry]} adds to a {@code pyproject.toml}. */
final class PoetryTables {
  private final TomlFile file;
  private final JsonNode poetry;

  PoetryTables(TomlFile file) {
    this.file = file;
    this.poetry = file.root().at("/tool/poetry");
  }

  boolean isUsed() {
    return !poetry.isMissingNode();
  }

  List<String> defaultGroups() {
    JsonNode groups = poetry.path("group");
    return TomlFile.keys(groups).stream()
        .filter(name -> !groups.path(name).path("optional").asBoolean())
        .toList();
  }

  /** The line of an extra or a group: in Poetry's tables, or else under the standard one. */
  Position position(String standard, String name) {
    String own =
        standard.startsWith("project") ? "extras." + name : "group." + name + ".dependencies";
    return file.position(
        file.lines().containsKey("tool.poetry." + own) ? "tool.poetry." + own : standard + name);
  }

  List<Requirement> declared(ProjectParts selection) {
    List<Requirement> found = new ArrayList<>();
    if (selection.withProject()) {
      read(poetry.path("dependencies"), "tool.poetry.dependencies.", selection, found);
    }
    for (String group : selection.groups()) {
      JsonNode table = TomlFile.named(poetry.path("group"), group).path("dependencies");
      read(table, "tool.poetry.group." + group + ".dependencies.", selection, found);
    }
    return found;
  }

  /** Gives each the release and the source that a {@code poetry.lock} has for it, if only one. */
  static List<Requirement> locked(List<Requirement> requirements, TomlFile lock) {
    Map<String, List<JsonNode>> rows =
        lock.root()
            .path("package")
            .valueStream()
            .collect(Collectors.groupingBy(row -> Requirement.normal(row.path("name").asText())));
    return requirements.stream()
        .map(
            each -> {
              List<JsonNode> own = rows.getOrDefault(each.name(), List.of());
              return own.size() != 1 || each.isUnknown() || each.release() != null
                  ? each
                  : each.withVersions("==" + own.get(0).path("version").asText())
                      .from(Indexes.backendIndex(own.get(0).at("/source/url").textValue()));
            })
        .toList();
  }

  /** Gives those with no source of their own the primary source that has them. */
  List<Requirement> serve(List<Requirement> requirements) {
    Indexes indexes = new Indexes(true);
    for (JsonNode source : TomlFile.items(poetry.path("source"))) {
      if (source.path("priority").asText("primary").matches("primary|default")
          && !source.path("secondary").asBoolean()) {
        indexes.add(source.path("url").asText());
      }
    }
    return requirements.stream().map(indexes::serve).toList();
  }

  private void read(JsonNode table, String path, ProjectParts selection, List<Requirement> found) {
    for (Map.Entry<String, JsonNode> entry : table.properties()) {
      String name = Requirement.normal(entry.getKey());
      Position at = file.position(path + entry.getKey());
      for (JsonNode choice : TomlFile.items(entry.getValue())) {
        if (choice.path("platform").asText("linux").equals("linux")
            && Marker.holds(choice.path("markers").asText(), Set.copyOf(selection.extras()), at)
            && (!choice.path("optional").asBoolean() || isInExtra(name, selection))) {
          requirement(name, choice, at).ifPresent(found::add);
        }
      }
    }
  }

  private boolean isInExtra(String name, ProjectParts selection) {
    return selection.extras().stream()
        .flatMap(extra -> TomlFile.texts(TomlFile.named(poetry.path("extras"), extra)).stream())
        .anyMatch(member -> Requirement.normal(member).equals(name));
  }

  /** With no version, an entry only gives a source to a requirement under {@code [project]}. */
  private Optional<Requirement> requirement(String name, JsonNode choice, Position at) {
    if (choice.has("url")) {
      return Requirement.ofPip(choice.path("url").asText(), Set.of(), at);
    }
    String versions =
        versions(choice.isTextual() ? choice.asText() : choice.path("version").asText());
    String index = choice.has("git") || choice.has("path") ? ShellWords.UNKNOWN : null;
    for (JsonNode source : TomlFile.items(poetry.path("source"))) {
      if (choice.has("source") && source.path("name").equals(choice.path("source"))) {
        index = Indexes.backendIndex(source.path("url").asText());
      }
    }
    return Optional.of(
        new Requirement(name, TomlFile.texts(choice.path("extras")), versions, index, at));
  }

  /** Poetry's {@code 2.4.1}, {@code ^2.4} and {@code ~2.4} as pip writes them. */
  private static String versions(String written) {
    String text = written.replace(" ", "");
    Version from = text.matches("[~^].+") ? Version.parse(text.substring(1)) : null;
    if (from != null) {
      boolean anyMinor = from.length() == 1 || (text.startsWith("^") && from.major() > 0);
      return ">="
          + from
          + ",<"
          + (anyMinor
              ? Version.of(from.major() + 1, 0)
              : Version.of(from.major(), from.minor() + 1));
    }
    return text.matches("=?\\d[^|]*")
        ? "==" + text.replace("=", "")
        : text.matches("[<>=!~][^|]*") ? text : "";
  }
}
