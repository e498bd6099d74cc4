package dev.runnerprobe.engine.container;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.process.ArgumentLine;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.workflow.ContainerSpec;
import dev.runnerprobe.workflow.expression.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One job's network and containers, with the command lines of GitHub's runner. */
public final class JobContainers {
  private static final Pattern PORT = Pattern.compile("(?m)^(\\d+)/\\w+ -> .+:(\\d+)$");

  private final DockerClient docker;
  private final ContainerFolders folders;
  private final JobConsole console;
  private final ContainerImages images;
  private final CreatedResources created;
  private final String label = "runnerprobe-" + randomName(6);
  private final Map<String, String> serviceIds = new LinkedHashMap<>();
  private final Map<String, Value> services = new LinkedHashMap<>();
  private @Nullable String network;
  private @Nullable JobContainer own;

  /** That of the job's container, else of its first Docker action. */
  private @Nullable String imageWithFiles;

  /**
   * The container of one step of a Docker action.
   *
   * @param ended to be run once the program has ended by itself
   * @param abandoned to be run in any case; it removes a container that has not ended
   */
  public record ActionContainer(
      Subprocess program, PathMap paths, Runnable ended, Runnable abandoned) {}

  /**
   * Starts nothing yet.
   *
   * @param fetch whether a registry may be asked
   */
  public JobContainers(
      DockerClient docker, ContainerFolders folders, JobConsole console, boolean fetch) {
    this.docker = docker;
    this.folders = folders;
    this.console = console;
    images = new ContainerImages(docker, console, folders.temp(), fetch);
    created = new CreatedResources(docker);
  }

  private static String randomName(int digits) {
    return UUID.randomUUID().toString().replace("-", "").substring(0, digits);
  }

  private static String nameFor(String lead, String image) {
    return (lead + image).replaceAll("[^A-Za-z0-9_]", "").replaceFirst("^_+", "")
        + "_"
        + randomName(6);
  }

  public ContainerImages images() {
    return images;
  }

  /** Null until it has started, and for a job that has none. */
  public @Nullable JobContainer own() {
    return own;
  }

  /** The entries {@code container} and {@code services} of the {@code job} context. */
  public Map<String, Value> context() {
    if (network == null) {
      return Map.of();
    }
    Map<String, String> container =
        own == null ? Map.of("network", network) : Map.of("network", network, "id", own.id());
    return Map.of("container", Value.texts(container), "services", Value.object(services));
  }

  /** Starts them, and waits until each service is healthy. */
  public void start(List<ContainerSpec> specs) throws IOException, InterruptedException {
    folders.create();
    String name = "github_network_" + randomName(32);
    created.createNetwork(name, docker.call("network", "create", "--label", label, name));
    network = name;
    for (ContainerSpec spec : specs) {
      console.say("Starting " + spec.description());
      images.pull(spec.image(), spec.credentials());
      start(spec, name);
    }
    List<String> unhealthy = new ArrayList<>();
    for (Map.Entry<String, String> service : serviceIds.entrySet()) {
      if (!ServiceHealth.await(
          docker,
          service.getValue(),
          () -> console.say("Waiting for the service " + service.getKey()))) {
        unhealthy.add(service.getKey());
      }
    }
    for (String service : unhealthy) {
      showLog(requireNonNull(serviceIds.remove(service)));
    }
    if (!unhealthy.isEmpty()) {
      throw new IOException(
          "One or more containers failed to start. Not healthy: " + String.join(", ", unhealthy));
    }
  }

  private void start(ContainerSpec spec, String networkName)
      throws IOException, InterruptedException {
    String service = spec.service();
    String name = nameFor(requireNonNullElse(service, "job") + "_", spec.image());
    String id = created.createContainer(name, create(spec, name));
    docker.call("start", id).ask();
    String running =
        docker
            .call(
                "ps",
                "--all",
                "--filter",
                "id=" + id,
                "--filter",
                "status=running",
                "--no-trunc",
                "--format",
                "{{.ID}} {{.Status}}")
            .ask();
    if (!running.startsWith(id)) {
      showLog(id);
      console.warn(spec.description() + " has stopped");
    }
    if (service == null) {
      String variables =
          docker.call("inspect", "--format", "{{range .Config.Env}}{{println .}}{{end}}", id).ask();
      String path =
          variables.lines().filter(line -> line.startsWith("PATH=")).findFirst().orElse("PATH=");
      imageWithFiles = spec.image();
      own = new JobContainer(docker, id, folders, path.substring("PATH=".length()));
      return;
    }
    serviceIds.put(service, id);
    Map<String, String> ports = new LinkedHashMap<>();
    PORT.matcher(docker.call("port", id).ask())
        .results()
        .forEach(port -> ports.put(port.group(1), port.group(2)));
    services.put(
        service,
        Value.object(
            Map.of(
                "id",
                Value.of(id),
                "network",
                Value.of(networkName),
                "ports",
                Value.texts(ports))));
  }

  private DockerCall create(ContainerSpec spec, String name) {
    boolean isJobs = spec.service() == null;
    DockerCall call = docker.call("create", "--name", name, "--label", label);
    call.option(
        "--workdir",
        isJobs ? JobContainer.paths(folders).inContainer(folders.workspace().toString()) : null);
    call.option("--network", network).option("--network-alias", spec.service());
    spec.ports().forEach(port -> call.add("-p", port));
    List<String> options = ArgumentLine.split(spec.options());
    call.add(docker.isPodman() ? PodmanOptions.of(options) : options);
    Map<String, String> variables = new LinkedHashMap<>(spec.env());
    if (isJobs) {
      variables.put("HOME", "/github/home");
    }
    variables.forEach(
        (key, value) -> {
          if (console.holdsSecret(value)) {
            call.passVariable(key, value);
          } else {
            call.showVariable(key, value);
          }
        });
    call.usualVariables();
    if (isJobs) {
      call.mountSocket();
    }
    spec.volumes().forEach(volume -> call.add("-v", volume));
    if (!isJobs) {
      return call.option("--entrypoint", spec.entrypoint())
          .add(spec.image())
          .add(ArgumentLine.split(spec.command()));
    }
    return JobContainer.mount(folders, call)
        .add("--entrypoint", "tail", spec.image(), "-f", "/dev/null");
  }

  private void showLog(String id) throws IOException, InterruptedException {
    console.run(docker.call("logs", "--details", id).program());
  }

  /** Prepares one step of a Docker action. */
  public ActionContainer forAction(
      String image, String entrypoint, List<String> arguments, Map<String, String> variables)
      throws IOException {
    folders.create();
    PathMap paths =
        folders
            .shared()
            .with(folders.temp(), "/github/runner_temp")
            .with(folders.commandFiles(), "/github/file_commands")
            .with(folders.workspace(), "/github/workspace");
    String name = nameFor("", image);
    DockerCall call =
        docker.call(
            "run", "--name", name, "--label", label, "--workdir", "/github/workspace", "--rm");
    Map<String, String> all = new LinkedHashMap<>(variables);
    all.put("HOME", "/github/home");
    all.forEach((key, value) -> call.passVariable(key, paths.inContainer(value)));
    call.usualVariables()
        .option("--entrypoint", entrypoint)
        .option("--network", network)
        .mountSocket();
    for (Path folder :
        List.of(
            folders.temp(),
            folders.home(),
            folders.workflow(),
            folders.commandFiles(),
            folders.workspace())) {
      call.mount(folder, paths.inContainer(folder.toString()));
    }
    created.expect(name);
    imageWithFiles = requireNonNullElse(imageWithFiles, image);
    return new ActionContainer(
        call.add(image).add(arguments).program(),
        paths,
        () -> created.forget(name),
        () -> Stream.ofNullable(created.remove(name)).forEach(console::warn));
  }

  /**
   * Gives the user what root has made in a container, which this machine could else neither change
   * nor remove. An image without a shell cannot do it.
   */
  public void reclaimFiles() throws InterruptedException {
    if (imageWithFiles != null) {
      FileOwners.reclaim(folders, docker.call("run", "--label", label), imageWithFiles);
    }
  }

  public void showServiceLogs() throws IOException, InterruptedException {
    for (Map.Entry<String, String> service : serviceIds.entrySet()) {
      console.say("The log of the service " + service.getKey());
      showLog(service.getValue());
    }
  }

  /** Removes all of them, despite an interrupt. Returns a message for each failure. */
  public List<String> remove() {
    return created.removeAll();
  }

  /**
   * For any thread, where the job has no time left: has those that are still there removed in the
   * background. Returns whether there were any.
   */
  public boolean removeLater() throws IOException, InterruptedException {
    return created.abandon();
  }
}
