package dev.runnerprobe.engine.container;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Lets a built-in action, which runs on this machine, work with the paths of the job's container. A
 * path outside the job's own folders is copied through a folder here.
 */
public final class ContainerFiles {
  private static final Pattern WILDCARD = Pattern.compile("/[^/]*[*?\\[].*");

  private final DockerClient docker;
  private final String id;
  private final ContainerFolders folders;
  private final Path copies;
  private final Set<Path> outside = new TreeSet<>();

  ContainerFiles(DockerClient docker, String id, ContainerFolders folders) {
    this.docker = docker;
    this.id = id;
    this.folders = folders;
    copies = folders.temp().resolve("_container_files");
  }

  /** Lines of paths and patterns, each as this machine has it. */
  public String onHost(String lines) {
    return lines
        .lines()
        .map(String::strip)
        .map(line -> line.startsWith("!") ? "!" + path(line.substring(1), false) : path(line, true))
        .collect(joining("\n"));
  }

  private String path(String written, boolean included) {
    String mapped =
        JobContainer.paths(folders).onHost(written.replaceFirst("^~(?=/|$)", "/github/home"));
    if (!mapped.startsWith("/")
        || Stream.of(folders.work(), folders.toolCache())
            .anyMatch(own -> (mapped + "/").startsWith(own + "/"))) {
      return mapped;
    }
    Path path = Path.of(written).normalize();
    Path start = Path.of("/", WILDCARD.matcher(path.toString()).replaceFirst(""));
    if (included && start.getNameCount() > 0) {
      outside.add(start);
    }
    return copies + path.toString();
  }

  /** A text that the action gave, as the container has it. */
  public String inContainer(String text) {
    return JobContainer.paths(folders).with(copies, "").inContainer(text);
  }

  /**
   * Before the action reads. What the container lacks is left out, as the action would leave it.
   */
  public void copyOut() throws IOException, InterruptedException {
    for (Path path : outside) {
      Path copy = Path.of(copies + path.toString());
      if (!Files.exists(copy)) {
        Files.createDirectories(requireNonNull(copy.getParent()));
        if (docker.call("exec", id, "test", "-e", path.toString()).succeeds()) {
          docker.call("cp", "-L", id + ":" + path, copy.toString()).ask();
        }
      }
    }
  }

  /** After the action has written. */
  public void copyIn() throws IOException, InterruptedException {
    for (Path path : outside) {
      Path copy = Path.of(copies + path.toString());
      if (Files.exists(copy)) {
        boolean folder = Files.isDirectory(copy);
        docker
            .call("exec", id, "mkdir", "-p", String.valueOf(folder ? path : path.getParent()))
            .ask();
        docker.call("cp", copy + (folder ? "/." : ""), id + ":" + path).ask();
      }
    }
  }

  /** For the caller to remove. */
  public Path copies() {
    return copies;
  }
}
