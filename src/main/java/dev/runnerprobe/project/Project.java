package dev.runnerprobe.project;

import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.profile.Profile;
import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.profile.ProfileResolver;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Position;
import dev.runnerprobe.text.Version;
import dev.runnerprobe.workflow.shell.Script;
import dev.runnerprobe.yaml.YamlNode;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The builds that a repository's files declare. Several threads may use it. Relative paths start at
 * the root.
 */
public final class Project {
  /** From one file. */
  static final int MAX_BUILDS = 1000;

  private static final Set<String> DOCKER_WITH_VALUE =
      Arguments.names(
          """
          -f --file -t --tag --build-arg --target --platform --network --label --cache-from --cache-to
          --progress --secret --ssh -o --output --build-context --builder --shm-size --ulimit -m
          --memory --add-host --iidfile --metadata-file
          """);

  private final SourceTree tree;

  /** The legs of a matrix build one Dockerfile with the same arguments many times. */
  private final Map<List<@Nullable Object>, Optional<Build>> images = new ConcurrentHashMap<>();

  /**
   * @param onRead is told of each file before it is read
   */
  public Project(Path root, Consumer<Path> onRead) {
    tree = new SourceTree(root, onRead);
  }

  /** Whether its name shows it to be a file of builds. A YAML file shows it only by its content. */
  public static boolean isDeclaration(Path file) {
    String name = SourceTree.fileName(file);
    return name.matches("(?i).*\\.(?:toml|lock|txt|in|pip)")
        || Dockerfile.isName(name)
        || ArchDeclarations.isName(name);
  }

  /** Whether a YAML file is conda's. */
  public static boolean isCondaEnvironment(YamlNode document) {
    return CondaEnvironment.isOne(document);
  }

  /**
   * The builds of one file, without repeats. A build for the CPU is listed only beside one for a
   * GPU.
   *
   * @throws InputException if it, or a file that it names, cannot be read or is malformed
   */
  public List<Build> builds(Path path) {
    List<Build> builds = BuildNames.distinct(read(full(path)));
    return builds.stream().anyMatch(Project::needsGpu) ? builds : List.of();
  }

  private List<Build> read(Path file) {
    String name = SourceTree.fileName(file);
    if (Dockerfile.isName(name)) {
      return new DockerBuild(tree, file, null, Map.of()).builds();
    }
    if (ArchDeclarations.isName(name)) {
      return ArchDeclarations.builds(tree, file);
    }
    if (name.endsWith(".lock")) {
      Path manifest =
          file.resolveSibling(
              name.startsWith("pixi") ? PixiManifest.FILE_NAME : Pyproject.FILE_NAME);
      boolean locks = name.matches("(?:uv|pixi|poetry)\\.lock") && tree.hasFile(manifest);
      return locks ? read(manifest) : new UvLock(tree.toml(file)).builds();
    }
    if (name.endsWith(".toml")) {
      return PixiManifest.isIn(tree.toml(file))
          ? new PixiManifest(tree, file).builds()
          : Stream.concat(
                  new Pyproject(tree, file).builds().stream(),
                  ArchDeclarations.builds(tree, file).stream())
              .toList();
    }
    if (name.matches("(?i).*\\.ya?ml")) {
      return Installation.of(CondaEnvironment.requirements(tree, file))
          .build(
              BuildNames.of("conda", tree.name(file)),
              null,
              "conda env create -f " + tree.word(file))
          .stream()
          .toList();
    }
    return requirements(file).stream().toList();
  }

  private Optional<Build> requirements(Path file) {
    PipInstall pip = new PipInstall(tree, false);
    pip.file(file, false);
    return Installation.of(pip.requirements())
        .build(
            BuildNames.of("requirements", tree.name(file)),
            null,
            "pip install -r " + tree.word(file));
  }

  /**
   * What a shell command installs, or the image that it builds. Empty where that is for no GPU, or
   * the files do not tell. A pin in the command itself has a position with no file.
   *
   * @param folder where it runs
   */
  public Optional<Build> ofCommand(Path folder, String command, Map<String, String> environment) {
    for (Script.Command each : ShellWords.commands(command, environment, full(folder))) {
      List<String> words = each.words().stream().map(ShellWords::plain).toList();
      int verb = words.indexOf("build");
      if (verb > 0 && words.get(verb - 1).matches("docker|podman|buildah|nerdctl|buildx|image")) {
        Path at = SourceTree.resolve(tree.root(), ShellWords.plain(each.state().folder()));
        return dockerCommand(at, words.subList(verb + 1, words.size()), environment);
      }
    }
    return quietly(
        () -> {
          Installation installation = new Installation();
          new InstallScript(
                  tree,
                  installation,
                  full(folder),
                  UnaryOperator.identity(),
                  new Position("", 1, 1))
              .run(command, environment);
          return installation.build("install", null, command.strip());
        });
  }

  /**
   * What a job compiles where a variable holds a list of GPU targets; empty where this one does
   * not.
   *
   * @param with the image or the CUDA version that the job has, as a SPEC
   */
  public static Optional<Build> ofTargets(
      String name, String variable, String list, @Nullable String with, Position position) {
    Optional<Build> bare =
        TargetWords.VARIABLES.contains(variable)
            ? ArchDeclarations.build(name, variable, list, position, "")
            : Optional.empty();
    if (with == null || bare.isEmpty()) {
      return bare;
    }
    Profile profile = ProfileResolver.resolve(ProfileDefinition.named(with));
    Version cuda = profile.version();
    Installation installation = new Installation();
    if (profile.hasImage()) {
      installation.setImage(with, position);
    } else if (cuda != null && Vendor.NVIDIA.equals(profile.vendor())) {
      installation.setToolkit(cuda, position);
    }
    installation.setArchs(list);
    return installation
        .build(name, position, bare.get().definition().use().get(0))
        .filter(build -> !build.definition().archs().isEmpty());
  }

  private Optional<Build> dockerCommand(
      Path folder, List<String> words, Map<String, String> environment) {
    Arguments arguments = Arguments.of(words, DOCKER_WITH_VALUE, false);
    List<String> operands = arguments.operands();
    // A second operand is a variable that holds options.
    if (operands.size() != 1) {
      return Optional.empty();
    }
    Map<String, String> values = new HashMap<>();
    for (String argument : arguments.values("--build-arg")) {
      String[] parts = argument.split("=", 2);
      values.put(
          parts[0],
          parts.length > 1 ? parts[1] : environment.getOrDefault(parts[0], ShellWords.UNKNOWN));
    }
    Path context = SourceTree.resolve(folder, operands.get(0));
    String file = arguments.last("-f", "--file");
    return docker(
        file == null ? context.resolve("Dockerfile") : SourceTree.resolve(folder, file),
        context,
        values,
        arguments.last("--target"));
  }

  private Optional<Build> docker(
      Path file, Path context, Map<String, String> arguments, @Nullable String target) {
    Function<Map<String, String>, Optional<Build>> with =
        given ->
            images.computeIfAbsent(
                Arrays.asList(file, context, Map.copyOf(given), target),
                any ->
                    quietly(
                        () ->
                            tree.hasFile(file)
                                ? new DockerBuild(tree, file, context, given).build(target)
                                : Optional.empty()));
    Optional<List<Object>> content = with.apply(arguments).map(Build::content);
    // Its command shows only the arguments that make it this build: another may be a secret.
    Map<String, String> needed = new HashMap<>(arguments);
    for (Map.Entry<String, String> argument : arguments.entrySet()) {
      needed.remove(argument.getKey());
      if (content.isEmpty() || !with.apply(needed).map(Build::content).equals(content)) {
        needed.put(argument.getKey(), argument.getValue());
      }
    }
    return with.apply(needed);
  }

  private Path full(Path path) {
    return tree.root().resolve(path).normalize();
  }

  private static Optional<Build> quietly(Supplier<Optional<Build>> reader) {
    try {
      return reader.get().filter(Project::needsGpu);
    } catch (InputException unreadable) {
      return Optional.empty();
    }
  }

  private static boolean needsGpu(Build build) {
    return !ProfileResolver.resolve(build.definition()).isCpu();
  }
}
