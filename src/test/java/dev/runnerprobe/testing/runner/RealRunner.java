package dev.runnerprobe.testing.runner;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.Offline;
import dev.runnerprobe.testing.Programs;
import dev.runnerprobe.testing.SocketRelay;
import dev.runnerprobe.text.Decoding;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * GitHub's own Runner.Worker, which takes one job over a pipe and needs no registration. It runs in
 * a network namespace that has only loopback, and its jobs find only the programs in {@link
 * #tools}.
 *
 * <pre>
 * RealRunner runner = new RealRunner(folder, "gpu-01");
 * Programs.lend(runner.tools(), "bash");
 * JobResult result = runner.run(new JobRequest(workflowFile, "build"));
 * </pre>
 */
public final class RealRunner {
  private static final Duration LIMIT = Duration.ofMinutes(5);
  private static final int NEW_JOB_REQUEST = 1;

  private final Path worker = Programs.require("Runner.Worker").toRealPath();
  private final Map<String, String> environment = new HashMap<>();
  private final Map<String, Path> archives = new HashMap<>();
  private final List<Integer> ports = new ArrayList<>();
  private final Path folder;
  private final String name;

  /** It keeps all its files in the folder. */
  public RealRunner(Path folder, String name) throws IOException {
    this.folder = folder;
    this.name = name;
    // The runner unpacks actions with these.
    Programs.lend(tools(), "tar", "gzip");
    environment.put("PATH", tools().toString());
    environment.put("HOME", Files.createDirectories(folder.resolve("home")).toString());
    environment.put(Offline.FETCH, "false");
    // With these, .NET needs no ICU.
    environment.put("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
    environment.put("DOTNET_SYSTEM_GLOBALIZATION_PREDEFINED_CULTURES_ONLY", "false");
  }

  /** The one folder on the runner's PATH. */
  public Path tools() {
    return folder.resolve("tools");
  }

  public Path workFolder() {
    return folder.resolve("_work");
  }

  /** Sets a variable for the runner and its jobs, as its .env file does. */
  public void setVariable(String variable, String value) {
    environment.put(variable, value);
  }

  /** Lets jobs reach a server of the test, at the same port on their own loopback. */
  public void forward(int port) {
    ports.add(port);
  }

  /** Serves these files of a folder as every version of the repository {@code OWNER/NAME}. */
  public void addAction(String repository, Path root, String... files)
      throws IOException, InterruptedException {
    Path archive = Files.createTempFile(folder, "action", ".tar.gz");
    List<String> tar =
        new ArrayList<>(List.of("tar", "-czf", archive.toString(), "--transform=s,^,root/,"));
    tar.addAll(List.of(files));
    Subprocess.Result packed = new Subprocess(tar, root, System.getenv()).run("", LIMIT);
    assertThat(packed.succeeded()).as(packed.err()).isTrue();
    archives.put(repository, archive);
  }

  /** Stands in for {@code actions/checkout}, with an action that copies this folder. */
  public void addCheckout(Path repository) throws IOException, InterruptedException {
    Path action = Files.createDirectories(folder.resolve("checkout"));
    Files.writeString(
        action.resolve("action.yml"),
        """
        inputs:
          persist-credentials: {description: Ignored.}
        runs:
          using: composite
          steps:
            - shell: %s -e {0}
              run: %s -R '%s/.' .
        """
            .formatted(Programs.require("sh"), Programs.require("cp"), repository));
    addAction("actions/checkout", action, "action.yml");
  }

  public JobResult run(JobRequest job) throws IOException, InterruptedException {
    Path root = Files.createTempDirectory(folder, "root");
    List<SocketRelay> relays = new ArrayList<>();
    try (ResultsService service = new ResultsService(archives)) {
      writeSettings(root, service.url());
      // conda-forge's runner comes with no Node 20.
      Programs.lendWithAllVariables(root.resolve("externals/node20/bin"), "node");
      List<Integer> forwarded = new ArrayList<>(ports);
      forwarded.add(service.port());
      for (int port : forwarded) {
        relays.add(new SocketRelay(root.resolve(port + ".sock"), port));
      }
      String output = runWorker(root, forwarded, job.message(service.url()));
      return service
          .result()
          .orElseThrow(() -> new AssertionError("The runner did not complete the job:\n" + output));
    } finally {
      for (SocketRelay relay : relays) {
        relay.close();
      }
    }
  }

  private void writeSettings(Path root, String url) throws IOException {
    ObjectMapper json = new ObjectMapper();
    // With a client id, the runner logs its name as a self-hosted one does.
    json.writeValue(
        root.resolve(".credentials").toFile(), Map.of("data", Map.of("clientId", name)));
    json.writeValue(
        root.resolve(".runner").toFile(),
        Map.of(
            "agentName",
            name,
            "poolId",
            1,
            "poolName",
            "Default",
            "serverUrl",
            url,
            "gitHubUrl",
            url,
            "workFolder",
            workFolder().toString()));
  }

  /** Returns what the worker printed. */
  private String runWorker(Path root, List<Integer> forwarded, String message)
      throws IOException, InterruptedException {
    Path output = root.resolve("output.txt");
    ProcessBuilder builder =
        new ProcessBuilder(command(root, forwarded))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      // The pipe stays open until the job has ended, since the worker goes on reading from it.
      process.getOutputStream().write(frame(message));
      process.getOutputStream().flush();
      process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS);
    } finally {
      process.destroyForcibly();
    }
    return Files.readString(output);
  }

  /**
   * The runner keeps its settings and diagnostics beside its programs, so {@code root} is mounted
   * over the installed folder. /run is hidden, with the sockets of this machine's services.
   */
  private List<String> command(Path root, List<Integer> forwarded) {
    Path installed = worker.getParent().getParent();
    List<String> command = new ArrayList<>(List.of(Programs.require("bwrap").toString()));
    command.addAll(List.of("--unshare-net", "--unshare-pid", "--unshare-cgroup-try"));
    command.addAll(List.of("--die-with-parent", "--bind", "/", "/", "--dev", "/dev"));
    command.addAll(List.of("--proc", "/proc", "--tmpfs", "/run"));
    command.addAll(List.of("--bind", root.toString(), installed.toString()));
    command.addAll(
        List.of("--ro-bind", worker.getParent().toString(), worker.getParent().toString()));
    command.addAll(List.of("--chdir", installed.toString(), Programs.require("bash").toString()));
    command.addAll(List.of("-c", Decoding.resource(RealRunner.class, "start-worker.sh"), "bash"));
    command.add(Programs.require("socat").toString());
    forwarded.forEach(port -> command.add(port.toString()));
    return command;
  }

  private static byte[] frame(String message) {
    byte[] text = message.getBytes(UTF_16LE);
    return ByteBuffer.allocate(2 * Integer.BYTES + text.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(NEW_JOB_REQUEST)
        .putInt(text.length)
        .put(text)
        .array();
  }
}
