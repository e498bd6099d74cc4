package dev.runnerprobe.engine.container;

import dev.runnerprobe.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import okio.ByteString;
import org.apache.commons.io.FileUtils;

/** Pulls and builds one job's images, each once. */
public final class ContainerImages {
  private final DockerClient docker;
  private final JobConsole console;
  private final Path temp;
  private final boolean fetch;
  private final Set<String> ready = new HashSet<>();

  /**
   * @param fetch whether a registry may be asked
   */
  ContainerImages(DockerClient docker, JobConsole console, Path temp, boolean fetch) {
    this.docker = docker;
    this.console = console;
    this.temp = temp;
    this.fetch = fetch;
  }

  /**
   * Where the pull fails, an image that this machine has is used, as one that was built here is.
   *
   * @param credentials with {@code username} and {@code password}; without both, the user's own
   *     login counts
   */
  public void pull(String image, Map<String, String> credentials)
      throws IOException, InterruptedException {
    if (!image.matches("[^-\\s]\\S*")) {
      throw new IOException("\"" + image + "\" is not the name of an image");
    }
    if (!ready.contains(image) && (!fetch || !pulled(image, credentials))) {
      if (!docker.call("image", "inspect", image).succeeds()) {
        throw new IOException(
            fetch
                ? docker.name() + " pull failed for " + image
                : image
                    + " is not on this machine, and fetching is off; pull it, or run with --fetch");
      }
      if (fetch) {
        console.warn(image + " could not be pulled, so the copy on this machine is used");
      }
    }
    ready.add(image);
  }

  private boolean pulled(String image, Map<String, String> credentials)
      throws IOException, InterruptedException {
    String user = credentials.getOrDefault("username", "");
    String password = credentials.getOrDefault("password", "");
    // Podman has no default registry: by its settings it refuses a short name, or asks the user.
    String name = docker.isPodman() && registryOf(image).isEmpty() ? "docker.io/" + image : image;
    if (user.isEmpty() || password.isEmpty()) {
      return console.run(docker.call("pull", name).program()) == 0;
    }
    Path settings = Files.createTempDirectory(temp, ".docker_");
    try {
      keepContext(settings);
      return signIn(settings, registryOf(name), user, password)
          && console.run(signedIn(settings, "pull").add(name).program()) == 0;
    } finally {
      FileUtils.deleteQuietly(settings.toFile());
    }
  }

  private boolean signIn(Path settings, List<String> registry, String user, String password)
      throws InterruptedException {
    try {
      signedIn(settings, "login").add(registry).add("-u", user, "--password-stdin").feed(password);
      return true;
    } catch (IOException refused) {
      console.warn(String.valueOf(refused.getMessage()));
      return false;
    }
  }

  /** The login is kept apart from the user's own, and only for this pull. */
  private DockerCall signedIn(Path settings, String command) {
    return docker.isPodman()
        ? docker.call(command, "--authfile", settings.resolve("auth.json").toString())
        : docker.call("--config", settings.toString(), command);
  }

  /** Docker Desktop and rootless Docker name their daemon in the user's own settings. */
  private void keepContext(Path settings) throws IOException {
    Map<String, String> variables = docker.environment();
    Path own =
        Path.of(
            variables.getOrDefault(
                "DOCKER_CONFIG", variables.getOrDefault("HOME", "") + "/.docker"));
    if (Files.isDirectory(own.resolve("contexts"))
        && Files.isRegularFile(own.resolve("config.json"))) {
      String context =
          Json.MAPPER
              .readTree(own.resolve("config.json").toFile())
              .path("currentContext")
              .asText("");
      Files.createSymbolicLink(
          settings.resolve("contexts"), own.resolve("contexts").toAbsolutePath());
      Json.MAPPER.writeValue(
          settings.resolve("config.json").toFile(), Map.of("currentContext", context));
    }
  }

  /** None for Docker Hub. */
  private static List<String> registryOf(String image) {
    String[] parts = image.split("/");
    return parts.length > 2 || (parts.length == 2 && parts[0].matches(".*[.:].*|localhost"))
        ? List.of(parts[0])
        : List.of();
  }

  /**
   * Returns the image's name.
   *
   * @param identity the same in each run, so that a later build replaces this one
   */
  public String build(Path dockerfile, String identity) throws IOException, InterruptedException {
    String image =
        "runnerprobe-action:" + ByteString.encodeUtf8(identity).sha256().hex().substring(0, 32);
    if (!ready.contains(image)) {
      DockerCall build =
          docker.call(
              "build",
              "-t",
              image,
              "-f",
              dockerfile.toString(),
              String.valueOf(dockerfile.getParent()));
      if (console.run(build.program()) != 0) {
        throw new IOException(docker.name() + " build failed for " + dockerfile.getFileName());
      }
      ready.add(image);
    }
    return image;
  }
}
