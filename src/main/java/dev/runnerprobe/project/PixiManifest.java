package dev.runnerprobe.project;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.text.Position;
import dev.runnerprobe.workflow.shell.Script;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/** The environments of a {@code pixi.toml}, or of {@code [tool.pixi]}, on 64-bit Linux. */
final class PixiManifest {
  static final String FILE_NAME = "pixi.toml";
  static final String DEFAULT = "default";

  private static final String LINUX = "linux-64";
  private static final String CUDA_VERSION = "cuda-version";
  private static final Pattern LOCKED_CUDA = Pattern.compile("/cuda-version-(\\d+\\.\\d+)-");

  private final SourceTree tree;
  private final Path path;
  private final TomlFile file;
  private final String prefix;
  private final JsonNode manifest;

  PixiManifest(SourceTree tree, Path path) {
    this.tree = tree;
    this.path = path;
    this.file = tree.toml(path);
    this.prefix = file.root().at("/tool/pixi").isObject() ? "tool.pixi." : "";
    this.manifest = prefix.isEmpty() ? file.root() : file.root().at("/tool/pixi");
  }

  static boolean isIn(TomlFile file) {
    return Stream.of(
            "/workspace/channels",
            "/project/channels",
            "/tool/pixi/workspace",
            "/tool/pixi/project")
        .anyMatch(key -> !file.root().at(key).isMissingNode());
  }

  List<Build> builds() {
    boolean atRoot = SourceTree.folderOf(path).equals(tree.root());
    String command = "pixi install" + (atRoot ? "" : " --manifest-path " + tree.word(path));
    return Stream.concat(Stream.of(DEFAULT), TomlFile.keys(manifest.path("environments")).stream())
        .distinct()
        .flatMap(
            name ->
                (name.equals(DEFAULT)
                        ? Installation.of(requirements(name)).build("pixi", null, command)
                        : Installation.of(requirements(name))
                            .build(
                                name,
                                file.position(prefix + "environments." + name),
                                command + " -e " + Script.quoted(name)))
                    .stream())
        .toList();
  }

  List<Requirement> requirements(String environment) {
    JsonNode entry = manifest.path("environments").path(environment);
    List<String> names = TomlFile.texts(entry.isObject() ? entry.path("features") : entry);
    boolean withDefault = !entry.path("no-default-feature").asBoolean();
    List<JsonNode> features = new ArrayList<>(withDefault ? List.of(manifest) : List.of());
    names.forEach(name -> features.add(manifest.path("feature").path(name)));
    JsonNode platform = platform(features).orElse(null);
    if (platform == null || (entry.isMissingNode() && !environment.equals(DEFAULT))) {
      return List.of();
    }
    List<JsonNode> tables = features.stream().flatMap(each -> tables(each, platform)).toList();
    Position at = file.position(prefix + "dependencies");
    List<Requirement> found = new ArrayList<>();
    tables.forEach(table -> conda(table.path("dependencies"), at, found));
    String driver = driver(features, platform);
    boolean hasTorch = found.stream().anyMatch(Requirement::isCondaTorch);
    // With no CUDA among the system's requirements, conda-forge's packages solve to their CPU
    // builds.
    found.removeIf(
        each ->
            each.isPyTorch()
                || (driver.isEmpty()
                    && each.name().equals("pytorch")
                    && !each.versions().contains("cuda")));
    List<Requirement> pypi = new ArrayList<>(pypi(tables, names, withDefault));
    pypi.removeIf(each -> hasTorch && each.isPyTorch());
    List<String> lock = lockLines(environment);
    Optional<String> locked = cudaIn(lock);
    boolean solvedWithout = !lock.isEmpty() && lock.stream().noneMatch(LOCKED_CUDA.asPredicate());
    boolean told =
        Installation.of(pypi).build(DEFAULT, at).isPresent()
            || found.stream()
                .anyMatch(
                    each ->
                        each.name()
                                .matches(
                                    CUDA_VERSION + "|pytorch-cuda|cudatoolkit|cuda-toolkit|cuda")
                            && !each.versions().isEmpty());
    if (locked.isPresent() || (!driver.isEmpty() && !told && !solvedWithout)) {
      // The solver takes any CUDA of the driver's major.
      found.removeIf(each -> each.name().equals(CUDA_VERSION));
      Requirement.ofConda(
              CUDA_VERSION + "=" + locked.orElse(StringUtils.substringBefore(driver, '.')), at)
          .ifPresent(pin -> found.add(0, pin));
    }
    found.addAll(pypi);
    return found;
  }

  /** The first entry for Linux that every feature allows, which is the one that pixi takes. */
  private Optional<JsonNode> platform(List<JsonNode> features) {
    JsonNode all =
        manifest.path(manifest.has("workspace") ? "workspace" : "project").path("platforms");
    return Stream.concat(
            all.valueStream(),
            features.stream().flatMap(each -> each.path("platforms").valueStream()))
        .filter(entry -> entry.path("platform").asText(entry.asText()).equals(LINUX))
        .filter(
            entry ->
                features.stream()
                    .map(feature -> TomlFile.texts(feature.path("platforms")))
                    .allMatch(
                        allowed ->
                            allowed.isEmpty()
                                || allowed.stream().anyMatch(name -> isCalled(entry, name))))
        .findFirst();
  }

  /** An entry with no name gets one that is made of its keys, as {@code linux-64-cuda-12-0}. */
  private static boolean isCalled(JsonNode platform, String name) {
    if (platform.has("name") || !platform.has("cuda")) {
      return platform.path("name").asText(LINUX).equals(name);
    }
    return name.startsWith(LINUX + "-cuda-" + cudaOf(platform).replace('.', '-'));
  }

  private static Stream<JsonNode> tables(JsonNode feature, JsonNode platform) {
    List<String> names = List.of(LINUX, "linux", "unix", platform.path("name").asText(LINUX));
    return Stream.concat(
        Stream.of(feature),
        feature
            .path("target")
            .propertyStream()
            .filter(target -> StringUtils.countMatches(target.getKey(), '*') <= 2)
            .filter(
                target ->
                    names.stream()
                        .anyMatch(name -> FilenameUtils.wildcardMatch(name, target.getKey())))
            .map(Map.Entry::getValue));
  }

  private static String driver(List<JsonNode> features, JsonNode platform) {
    return Stream.concat(
            Stream.of(platform), features.stream().map(each -> each.path("system-requirements")))
        .map(PixiManifest::cudaOf)
        .max(String::compareTo)
        .orElse("");
  }

  private static String cudaOf(JsonNode table) {
    return table.at("/cuda/driver").asText(table.path("cuda").asText());
  }

  private static void conda(JsonNode dependencies, Position at, List<Requirement> found) {
    for (Map.Entry<String, JsonNode> entry : dependencies.properties()) {
      JsonNode value = entry.getValue();
      String version = value.isTextual() ? value.asText() : value.path("version").asText("*");
      Requirement.ofConda(entry.getKey() + " " + version + " " + value.path("build").asText(), at)
          .ifPresent(found::add);
    }
  }

  private List<Requirement> pypi(
      List<JsonNode> tables, List<String> features, boolean withDefault) {
    List<Requirement> found = new ArrayList<>();
    if (!prefix.isEmpty()) {
      found.addAll(
          new Pyproject(tree, path)
              .declared(new ProjectParts(features, features, withDefault), false));
    }
    Position at = file.position(prefix + "pypi-dependencies");
    Indexes indexes = new Indexes(true);
    for (JsonNode table :
        Stream.concat(
                Stream.of(manifest.path("workspace"), manifest.path("project")), tables.stream())
            .toList()) {
      TomlFile.texts(table.at("/pypi-options/index-url")).forEach(indexes::setMain);
      TomlFile.texts(table.at("/pypi-options/extra-index-urls")).forEach(indexes::add);
      for (Map.Entry<String, JsonNode> entry : table.path("pypi-dependencies").properties()) {
        JsonNode value = entry.getValue();
        String version = value.isTextual() ? value.asText() : value.path("version").asText();
        String line =
            entry.getKey()
                + TomlFile.texts(value.path("extras"))
                + (version.equals("*") ? "" : version);
        String index =
            value.has("git") || value.has("path")
                ? ShellWords.UNKNOWN
                : value.path("index").asText();
        Requirement.ofPip(value.path("url").asText(line), Set.of(), at)
            .ifPresent(
                each -> found.add(index.isEmpty() ? each : each.from(Indexes.backendIndex(index))));
      }
    }
    return found.stream().map(indexes::serve).toList();
  }

  /** A lock may be far over the limit for YAML, so its lines are read by their indent. */
  private List<String> lockLines(String environment) {
    Path lock = path.resolveSibling("pixi.lock");
    String text = tree.hasFile(lock) ? tree.text(lock) : "";
    return StringUtils.substringAfter(text, "\n  " + environment + ":\n")
        .lines()
        .takeWhile(line -> line.startsWith("    "))
        .toList();
  }

  private static Optional<String> cudaIn(List<String> lock) {
    List<String> versions =
        lock.stream()
            .map(LOCKED_CUDA::matcher)
            .filter(Matcher::find)
            .map(found -> found.group(1))
            .distinct()
            .toList();
    return versions.size() == 1 ? Optional.of(versions.get(0)) : Optional.empty();
  }
}
