package dev.runnerprobe.engine.container;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.runnerprobe.process.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** The running container that a job's steps run in. */
public final class JobContainer {
  private final DockerClient docker;
  private final String id;
  private final ContainerFolders folders;
  private final String imagePath;
  private final Map<Integer, String> nodes = new HashMap<>();

  /**
   * @param imagePath the container's own PATH
   */
  JobContainer(DockerClient docker, String id, ContainerFolders folders, String imagePath) {
    this.docker = docker;
    this.id = id;
    this.folders = folders;
    this.imagePath = imagePath;
  }

  static PathMap paths(ContainerFolders folders) {
    return folders
        .shared()
        .with(folders.work(), "/__w")
        .with(folders.toolCache(), "/__t")
        .with(folders.externals(), "/__e");
  }

  static DockerCall mount(ContainerFolders folders, DockerCall call) {
    call.mount(folders.work(), "/__w").mount(folders.externals(), "/__e:ro");
    for (Path folder :
        List.of(
            folders.temp(),
            folders.actions(),
            folders.toolCache(),
            folders.home(),
            folders.workflow())) {
      call.mount(folder, paths(folders).inContainer(folder.toString()));
    }
    return call;
  }

  String id() {
    return id;
  }

  public PathMap paths() {
    return paths(folders);
  }

  /**
   * The program of this machine that runs a command in the container.
   *
   * @param addedToPath the folders that steps have put before its PATH
   */
  public Subprocess exec(
      List<String> command,
      Path folder,
      Map<String, String> variables,
      Collection<String> addedToPath) {
    PathMap paths = paths();
    DockerCall call = docker.call("exec", "-i", "--workdir", paths.inContainer(folder.toString()));
    variables.forEach((name, value) -> call.passVariable(name, paths.inContainer(value)));
    if (!addedToPath.isEmpty()) {
      Stream<String> all =
          Stream.concat(addedToPath.stream().map(paths::inContainer), Stream.of(imagePath));
      call.showVariable("PATH", all.filter(each -> !each.isEmpty()).collect(joining(":")));
    }
    return call.add(id).add(command).program();
  }

  /**
   * The Node for a JavaScript action: a copy of this machine's where the image's libraries can
   * start that, else the image's own.
   *
   * @param majorOf reads what {@code node --version} prints
   */
  public String node(int major, Path machines, ToIntFunction<String> majorOf)
      throws IOException, InterruptedException {
    String node = nodes.get(major);
    if (node == null) {
      node =
          paths()
              .inContainer(
                  copy(machines, folders.externals().resolve("node" + major + "/bin/node"))
                      .toString());
      if (!docker.call("exec", id, node, "--version").succeeds()) {
        node = "node";
        DockerCall version = docker.call("exec", id, node, "--version");
        if (!version.succeeds() || majorOf.applyAsInt(version.ask()) < major) {
          throw new IOException(
              ("this machine's Node does not start in the container, and the image has no Node %d;"
                      + " put a build from nodejs.org on your PATH, or Node in the image")
                  .formatted(major));
        }
      }
      nodes.put(major, node);
    }
    return node;
  }

  /** The jobs of a run share it. */
  private static synchronized Path copy(Path program, Path place) throws IOException {
    if (!Files.exists(place)) {
      Files.createDirectories(requireNonNull(place.getParent()));
      Path draft =
          Files.copy(program, place.resolveSibling("draft"), StandardCopyOption.REPLACE_EXISTING);
      Files.move(draft, place);
    }
    return place;
  }

  /** For one step of a built-in action. */
  public ContainerFiles files() {
    return new ContainerFiles(docker, id, folders);
  }
}
