package dev.runnerprobe.kube;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.transport.Capture;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The nodes that were asked for.
 *
 * @param hosts values of the host name label
 */
record NodeChoice(List<String> names, List<String> hosts, List<String> selectors) {
  /**
   * What the cluster made of them.
   *
   * @param misses one capture for each name or selector that gave no node
   */
  record Found(List<ClusterNode> nodes, List<Capture> misses) {}

  /** As they were typed. */
  List<String> targets() {
    return Stream.of(names, hosts, selectors).flatMap(List::stream).distinct().toList();
  }

  Found find(Api api) throws InterruptedException {
    Map<String, ClusterNode> nodes = new LinkedHashMap<>();
    List<Capture> misses = new ArrayList<>();
    KubeException lasting = null;
    for (String target : targets()) {
      try {
        if (lasting != null) {
          throw lasting;
        }
        list(api, target)
            .forEach(node -> nodes.putIfAbsent(KubeJson.name(node), new ClusterNode(node)));
      } catch (KubeException e) {
        misses.add(e.capture(target));
        // Asking again for each name would only take time.
        lasting =
            switch (e.finding().kind()) {
              case KUBE_UNREACHABLE, KUBE_UNAUTHORIZED, KUBE_FORBIDDEN -> e;
              default -> null;
            };
      }
    }
    return new Found(List.copyOf(nodes.values()), misses);
  }

  private List<JsonNode> list(Api api, String target) throws KubeException, InterruptedException {
    boolean named = names.contains(target);
    String labels = hosts.contains(target) ? ClusterNode.HOSTNAME + "=" + target : target;
    List<JsonNode> found =
        named
            ? api.list("nodes", "fieldSelector", "metadata.name=" + target).items()
            : api.list("nodes", "labelSelector", labels).items();

    if (found.isEmpty()) {
      throw new KubeException(
          FindingKind.NO_SUCH_NODE,
          named ? "The cluster has no node " + target + "." : "No node matches " + labels + ".",
          null,
          "See kubectl get nodes --show-labels, in the same context.");
    }
    return found;
  }
}
