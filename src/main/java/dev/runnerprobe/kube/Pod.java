package dev.runnerprobe.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.runnerprobe.finding.FindingKind;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pod's status, read. */
record Pod(JsonNode object) {
  private static final Pattern START_FAILURE = Pattern.compile("StartError|ContainerCannotRun");
  private static final Pattern NO_BASH =
      Pattern.compile("bash\\W+(executable file )?not found|bash.*no such file");

  String name() {
    return KubeJson.name(object);
  }

  private String phase() {
    return object.at("/status/phase").asText();
  }

  /** The init containers first. */
  List<JsonNode> containers() {
    return statuses("initContainerStatuses", "containerStatuses");
  }

  private List<JsonNode> statuses(String... keys) {
    return Stream.of(keys).flatMap(key -> object.path("status").path(key).valueStream()).toList();
  }

  /** How the container last ended, or the missing node. */
  static JsonNode termination(JsonNode container) {
    JsonNode now = container.at("/state/terminated");
    return now.isObject() ? now : container.at("/lastState/terminated");
  }

  /** Whether the container's own command ran, or runs. */
  static boolean ran(JsonNode container) {
    JsonNode termination = termination(container);
    String reason = termination.path("reason").asText();
    return container.at("/state/running").isObject()
        || (termination.isObject()
            && !START_FAILURE.matcher(reason).matches()
            && !reason.equals("ContainerStatusUnknown"));
  }

  boolean hasStarted() {
    List<JsonNode> containers = containers();
    if (containers.isEmpty()) {
      return phase().matches("Running|Succeeded");
    }
    // A sidecar or an init container can run while the next container's image cannot be had.
    return containers.stream().anyMatch(Pod::ran)
        && !waiting().path("reason").asText().matches(".*Image.*|Create.*Error");
  }

  boolean isOver() {
    return phase().matches("Succeeded|Failed") || object.path("gone").asBoolean();
  }

  /** An injected sidecar can keep a pod running after our container has ended. */
  boolean hasEnded(String container) {
    return isOver()
        || containers().stream()
            .anyMatch(
                each ->
                    each.path("name").asText().equals(container) && termination(each).isObject());
  }

  /** The most telling reason that a container waits for, or the missing node. */
  JsonNode waiting() {
    return containers().stream()
        .map(container -> container.at("/state/waiting"))
        .filter(JsonNode::isObject)
        .min(
            Comparator.comparing(
                state ->
                    state.path("reason").asText().matches("PodInitializing|ContainerCreating")))
        .orElse(MissingNode.getInstance());
  }

  /** What the cluster, and not the command, did to end the pod. */
  @Nullable KubeException disruption() {
    JsonNode status = object.path("status");
    JsonNode condition = KubeJson.condition(object, "DisruptionTarget");
    String reason = status.path("reason").asText();
    if (phase().equals("Succeeded")) {
      return null;
    }
    if (reason.equals("DeadlineExceeded")) {
      return new KubeException(
          FindingKind.RUN_TIMEOUT,
          "The pod passed its deadline.",
          KubeJson.said(status),
          "Raise --timeout, or the Job's own deadline.");
    }
    if (reason.matches("Evicted|Preempting|Terminated|Shutdown|NodeLost")
        || KubeJson.isTrue(condition)) {
      return new KubeException(
          FindingKind.POD_EVICTED,
          "The pod was evicted.",
          KubeJson.said(reason.isEmpty() ? condition : status),
          "Try again; if the node is short of memory or disk, free some.");
    }
    if (phase().equals("Failed") && !reason.isEmpty() && !hasStarted()) {
      return new KubeException(
          FindingKind.POD_REJECTED,
          "The node's kubelet rejected the pod.",
          KubeJson.said(status),
          "Look at the node and its device plugin, then try again.");
    }
    for (JsonNode container : containers()) {
      if (START_FAILURE.matcher(termination(container).path("reason").asText()).matches()) {
        return notStarted(KubeJson.said(termination(container)));
      }
    }
    return isRemoved()
        ? new KubeException(
            FindingKind.POD_DELETED, "Something else deleted the pod.", null, "Try again.")
        : null;
  }

  /** Whether the container has failed, and its next try runs or was cut short with the pod. */
  boolean isRetrying(JsonNode container) {
    return container.at("/lastState/terminated").isObject()
        && (container.at("/state/running").isObject()
            || (isRemoved() && container.at("/state/terminated/exitCode").asInt() != 0));
  }

  private boolean isRemoved() {
    return object.path("gone").asBoolean() || object.at("/metadata/deletionTimestamp").isTextual();
  }

  /** How a container failed. Init containers come last: a sidecar is killed when the rest end. */
  @Nullable KubeException failure() {
    for (JsonNode container : statuses("containerStatuses", "initContainerStatuses")) {
      JsonNode termination =
          isRetrying(container) ? container.at("/lastState/terminated") : termination(container);
      String name = "The container " + container.path("name").asText();
      if (termination.path("reason").asText().equals("OOMKilled")) {
        return new KubeException(
            FindingKind.OOM_KILLED,
            name + " was killed because it ran out of memory.",
            KubeJson.said(termination),
            "Raise the memory limit, which may be the namespace's default, or free the node's memory.");
      }
      if (termination.path("exitCode").asInt() != 0) {
        return new KubeException(
            FindingKind.JOB_FAILED,
            name + " exited with " + termination.path("exitCode").asInt() + ".",
            KubeJson.said(termination),
            "Check that the image works on this node.");
      }
    }
    return null;
  }

  static KubeException notStarted(@Nullable String said) {
    return said != null && NO_BASH.matcher(said).find()
        ? new KubeException(
            FindingKind.NO_BASH,
            "The image has no bash.",
            said,
            "Use an image that has bash 3.2 or later.")
        : new KubeException(
            FindingKind.CONTAINER_NOT_STARTED,
            "The node could not start the container.",
            said,
            "Fix the problem in its message: the image, or the node's driver or container runtime.");
  }
}
