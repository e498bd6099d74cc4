package dev.runnerprobe.kube;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.text.Escape;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.Progress;
import dev.runnerprobe.transport.RemoteScript;
import dev.runnerprobe.transport.Transport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reaches nodes through one Job each. The cluster schedules; we watch, read logs and clean up. */
public final class KubeTransport implements Transport {

  private final RemoteScript script;
  private final KubeOptions options;
  private final Map<String, String> environment;
  private final Path folder;
  private final Progress progress;
  private final boolean inAction;
  private final @Nullable JobFile job;
  private final @Nullable Kubeconfig kubeconfig;
  private final NodeChoice choice;

  /**
   * Throws {@link InputException} for a bad Job file or kubeconfig. It sends nothing.
   *
   * @param inAction whether this is the Docker action's container
   */
  public KubeTransport(
      RemoteScript script,
      KubeOptions options,
      Map<String, String> environment,
      Path folder,
      Progress progress,
      boolean inAction) {
    this.script = script;
    this.options = options;
    this.environment = environment;
    this.folder = folder;
    this.progress = progress;
    this.inAction = inAction;
    Path file = options.job();
    job = file == null ? null : JobFile.read(folder.resolve(file), file.toString());
    choice =
        job != null && options.nodes().isEmpty() && options.selectors().isEmpty()
            ? new NodeChoice(job.nodes(), job.hosts(), List.of())
            : new NodeChoice(options.nodes(), List.of(), options.selectors());
    if (choice.targets().isEmpty()) {
      throw new InputException(file + " names no node; choose with --kube-node or --kube-selector");
    }
    kubeconfig = Kubeconfig.find(environment, folder, options.context()).orElse(null);
  }

  /** The user's files that it reads. */
  public static List<Path> inputs(
      KubeOptions options, Map<String, String> environment, Path folder) {
    return Stream.concat(
            Stream.ofNullable(options.job()), Kubeconfig.paths(environment, folder).stream())
        .toList();
  }

  /** The variables that the user's Job sets to plain values, which its log may show. */
  public List<Map.Entry<String, String>> jobVariables() {
    return Stream.ofNullable(job)
        .flatMap(file -> file.template().findValues("env").stream())
        .flatMap(JsonNode::valueStream)
        .map(variable -> Map.entry(variable.path("name").asText(), variable.path("value").asText()))
        .toList();
  }

  @Override
  public void verify() {
    task();
    connection();
  }

  @Override
  public List<Capture> run() throws InterruptedException {
    NodeTask task = task();
    try (Api api = connect()) {
      NodeChoice.Found found = choice.find(api);
      List<Capture> captures = new ArrayList<>();
      if (!found.nodes().isEmpty()) {
        captures.addAll(new JobBatch(api, script, task, manifests(), progress).run(found.nodes()));
      }
      captures.addAll(found.misses());
      return captures;
    } catch (KubeException e) {
      return choice.targets().stream().map(e::capture).toList();
    }
  }

  /**
   * The manifests, as YAML that kubectl takes. It asks the cluster only what a selector matches.
   */
  @Override
  public String describe() throws InterruptedException {
    StringBuilder text = new StringBuilder();
    List<String> nodes = choice.targets();
    if (!choice.selectors().isEmpty()) {
      nodes = matches(text);
    }
    Manifests manifests = manifests();
    var template = task().template();
    for (int i = 0; i < nodes.size(); i++) {
      text.append("---\n").append(KubeJson.yaml(manifests.forNode(template, nodes.get(i), i + 1)));
    }
    return text.toString();
  }

  private List<String> matches(StringBuilder comments) throws InterruptedException {
    List<String> reasons = new ArrayList<>();
    List<String> nodes = List.of();
    try {
      if (kubeconfig == null) {
        reasons.add("There is no kubeconfig.");
      } else {
        try (Api api = connect()) {
          NodeChoice.Found found = choice.find(api);
          nodes = found.nodes().stream().map(ClusterNode::name).toList();
          found.misses().forEach(miss -> reasons.add(miss.findings().get(0).message()));
        }
      }
    } catch (KubeException e) {
      reasons.add(e.finding().message());
    }
    if (nodes.isEmpty()) {
      reasons.add("Each node that matches would get a Job like the one for example-node.");
      nodes = Stream.concat(choice.names().stream(), Stream.of("example-node")).toList();
    }
    reasons.stream()
        .distinct()
        .forEach(reason -> comments.append("# ").append(Escape.terminal(reason)).append('\n'));
    return nodes;
  }

  private NodeTask task() {
    return job == null ? new ScriptTask(options, script.text()) : new UserJobTask(job.template());
  }

  private Manifests manifests() {
    String run = UUID.randomUUID().toString().substring(0, 8);
    return new Manifests(run, namespace(), options.tolerated(), script.timeouts().total());
  }

  private String namespace() {
    if (options.namespace() != null) {
      return options.namespace();
    }
    if (job != null && job.namespace() != null) {
      return job.namespace();
    }
    return kubeconfig == null ? "default" : kubeconfig.namespace();
  }

  private Connection connection() {
    if (kubeconfig == null) {
      throw Kubeconfig.missing(environment, folder, inAction);
    }
    return new Connection(kubeconfig, environment, inAction);
  }

  private Api connect() throws KubeException, InterruptedException {
    return new Api(connection(), namespace(), script.limit());
  }
}
