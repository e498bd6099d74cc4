package dev.runnerprobe.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/** What every Job of ours gets, the user's too: a name, a node, tolerations and an end. */
final class Manifests {
  static final String RUN_LABEL = "runnerprobe.dev/run";
  static final String JOB_LABEL = "runnerprobe.dev/job";
  static final String POD_SPEC = "/spec/template/spec";
  static final String TERMS =
      "/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms";

  /** Our own time-out comes first: at a deadline the cluster deletes the pod, and its log. */
  private static final Duration MARGIN = Duration.ofMinutes(1);

  /** For a Job that we could not delete. It is long, since the log must be read first. */
  private static final Duration TTL = Duration.ofMinutes(10);

  /** A Job's name becomes a label's value, and an indexed Job adds to it. */
  private static final int LONGEST_NAME = 56;

  private final String run;
  private final String namespace;
  private final List<String> tolerated;
  private final Duration timeout;

  Manifests(String run, String namespace, List<String> tolerated, Duration timeout) {
    this.run = run;
    this.namespace = namespace;
    this.tolerated = tolerated;
    this.timeout = timeout;
  }

  String selector() {
    return RUN_LABEL + "=" + run;
  }

  /** A copy of the template for this node, which is the run's {@code number}th. */
  ObjectNode forNode(ObjectNode template, String node, int number) {
    ObjectNode job = template.deepCopy();
    String suffix = "-" + run + "-" + number;
    String stem = KubeJson.name(template);
    String name =
        StringUtils.left(stem, LONGEST_NAME - suffix.length()).replaceFirst("[-.]+$", "") + suffix;
    job.withObject("/metadata").put("name", name).put("namespace", namespace);
    for (String labels : List.of("/metadata/labels", "/spec/template/metadata/labels")) {
      job.withObject(labels).put(RUN_LABEL, run).put(JOB_LABEL, name);
    }
    ObjectNode spec = job.withObject("/spec").put("ttlSecondsAfterFinished", TTL.toSeconds());
    if (!spec.hasNonNull("activeDeadlineSeconds")) {
      spec.put("activeDeadlineSeconds", timeout.plus(MARGIN).toSeconds());
    }
    pin(job.withObject(POD_SPEC), node);
    // A shared or MIG resource has the taint of its vendor's whole GPUs.
    for (String resource : devices(job).keySet()) {
      tolerate(job, resource.replaceFirst(".*nvidia\\.com.*", "nvidia.com/gpu"));
      tolerate(job, resource);
    }
    tolerated.forEach(key -> tolerate(job, key));
    return job;
  }

  /** By affinity, since {@code nodeName} would pass over the scheduler and its count of GPUs. */
  private static void pin(ObjectNode pod, String node) {
    ArrayNode terms = pod.withArray(TERMS);
    if (terms.isEmpty()) {
      terms.addObject();
    }
    for (JsonNode term : terms) {
      term.withArrayProperty("matchFields")
          .addObject()
          .put("key", "metadata.name")
          .put("operator", "In")
          .putArray("values")
          .add(node);
    }
  }

  /** NoExecute stays untolerated, so that the cluster can still clear a node. */
  private static void tolerate(ObjectNode job, String key) {
    if (!tolerates(job, key)) {
      job.withArray(POD_SPEC + "/tolerations")
          .addObject()
          .put("key", key)
          .put("operator", "Exists")
          .put("effect", "NoSchedule");
    }
  }

  static boolean tolerates(JsonNode job, String key) {
    return job.at(POD_SPEC + "/tolerations")
        .valueStream()
        .filter(each -> each.path("effect").asText("").matches("(NoSchedule)?"))
        .map(each -> each.path("key").asText(""))
        .anyMatch(tolerated -> tolerated.isEmpty() || tolerated.equals(key));
  }

  /** How much of each device plugin's resource the pod's containers ask for. */
  static Map<String, Long> devices(JsonNode job) {
    Map<String, Long> devices = new LinkedHashMap<>();
    for (JsonNode container : job.at(POD_SPEC + "/containers")) {
      container
          .at("/resources/limits")
          .forEachEntry(
              (resource, amount) -> {
                long count = ClusterNode.count(amount.asText());
                if (resource.contains("/") && count > 0) {
                  devices.merge(resource, count, Long::sum);
                }
              });
    }
    return devices;
  }
}
