package dev.runnerprobe.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.runnerprobe.text.Decoding;
import dev.runnerprobe.text.InputException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A user's Job, freed of its node and of what a cluster adds to a saved copy.
 *
 * @param nodes the nodes that it named
 * @param hosts the nodes that it named by their host name label, which can differ from a node's
 *     name
 */
record JobFile(
    ObjectNode template, @Nullable String namespace, List<String> nodes, List<String> hosts) {

  static JobFile read(Path file, String name) {
    ObjectNode job = only(documents(Decoding.read(file, name, 1), name), name);
    dropNulls(job);
    JsonNode containers = job.at(Manifests.POD_SPEC + "/containers");
    if (!containers.isArray() || containers.isEmpty()) {
      throw new InputException(name + ": the Job has no list at spec.template.spec.containers");
    }
    try {
      JobFile read = withoutNode(job);
      // A field of the wrong type shows here, and not in the midst of a run.
      new Manifests("run", "default", List.of("key"), Duration.ZERO).forNode(job, "node", 1);
      return read;
    } catch (UnsupportedOperationException e) {
      throw new InputException(
          name + ": a field of the Job has the wrong type: " + e.getMessage(), e);
    }
  }

  private static JobFile withoutNode(ObjectNode job) {
    ObjectNode metadata = job.withObject("/metadata");
    String namespace = metadata.path("namespace").textValue();
    String stem = metadata.path("name").asText(metadata.path("generateName").asText("job"));
    metadata.retain("labels", "annotations").put("name", stem.replaceFirst("-$", ""));
    job.remove("status");
    job.withObject("/spec").remove(List.of("selector", "manualSelector"));
    for (String labels : List.of("/metadata/labels", "/spec/template/metadata/labels")) {
      for (String prefix : List.of("", "batch.kubernetes.io/")) {
        job.withObject(labels).remove(List.of(prefix + "controller-uid", prefix + "job-name"));
      }
    }
    ObjectNode pod = job.withObject(Manifests.POD_SPEC);
    List<String> nodes = new ArrayList<>();
    List<String> hosts = new ArrayList<>();
    Optional.ofNullable(pod.remove("nodeName")).ifPresent(node -> nodes.add(node.asText()));
    if (pod.path("nodeSelector") instanceof ObjectNode selector) {
      Optional.ofNullable(selector.remove(ClusterNode.HOSTNAME))
          .ifPresent(host -> hosts.add(host.asText()));
      if (selector.isEmpty()) {
        pod.remove("nodeSelector");
      }
    }
    for (JsonNode term : pod.at(Manifests.TERMS)) {
      take(term.path("matchFields"), "metadata.name", nodes);
      take(term.path("matchExpressions"), ClusterNode.HOSTNAME, hosts);
    }
    return new JobFile(job, namespace, nodes, hosts);
  }

  private static void take(JsonNode requirements, String key, List<String> names) {
    Predicate<JsonNode> naming =
        each ->
            each.path("key").asText().equals(key) && each.path("operator").asText().equals("In");
    if (requirements instanceof ArrayNode list) {
      list.valueStream()
          .filter(naming)
          .forEach(each -> each.path("values").forEach(value -> names.add(value.asText())));
      list.removeIf(naming);
    }
  }

  /** To the cluster, a key with no value is the same as none. */
  private static void dropNulls(JsonNode tree) {
    if (tree instanceof ObjectNode object) {
      object.removeNulls();
    }
    tree.forEach(JobFile::dropNulls);
  }

  private static ObjectNode only(List<JsonNode> documents, String name) {
    List<JsonNode> objects =
        documents.stream()
            .flatMap(each -> each.has("items") ? each.path("items").valueStream() : Stream.of(each))
            .toList();
    List<String> kinds = objects.stream().map(each -> each.path("kind").asText("no kind")).toList();
    if (!kinds.equals(List.of("Job"))) {
      throw new InputException(
          name
              + " must hold one Job and nothing else, but holds "
              + (kinds.isEmpty() ? "nothing" : String.join(", ", kinds))
              + (kinds.contains("Job")
                  ? "; give the Job a file of its own, and apply the rest with kubectl"
                  : ""));
    }
    return (ObjectNode) objects.get(0);
  }

  private static List<JsonNode> documents(String text, String name) {
    JsonNode json = text.stripLeading().startsWith("{") ? KubeJson.parse(text) : KubeJson.object();
    if (!json.isEmpty()) {
      return List.of(json);
    }
    List<JsonNode> documents = new ArrayList<>();
    try {
      for (Object document : new Yaml(new AsKubectlReads()).loadAll(text)) {
        if (document != null) {
          documents.add(KubeJson.of(document));
        }
      }
    } catch (MarkedYAMLException e) {
      throw new InputException(
          "%s:%d:%d: %s"
              .formatted(
                  name,
                  e.getProblemMark().getLine() + 1,
                  e.getProblemMark().getColumn() + 1,
                  e.getProblem()),
          e);
    } catch (YAMLException | IllegalArgumentException e) {
      throw new InputException(name + " is not valid YAML: " + KubeJson.brief(Api.rootCause(e)), e);
    }
    return documents;
  }

  /** YAML 1.1, but a date and a number such as 22:22 stay text. */
  private static final class AsKubectlReads extends SafeConstructor {
    AsKubectlReads() {
      super(new LoaderOptions());
    }

    @Override
    protected Object constructObject(Node node) {
      return node instanceof ScalarNode scalar
              && (scalar.getTag().equals(Tag.TIMESTAMP) || scalar.getValue().contains(":"))
          ? scalar.getValue()
          : super.constructObject(node);
    }
  }
}
