package dev.runnerprobe.kube;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.finding.FindingKind;
import java.time.Duration;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What keeps a pod from starting.
 *
 * @param state a few words for the progress line
 * @param timeout how long it may last; null for as long as the queue time-out allows
 */
record PendingReason(String state, KubeException failure, @Nullable Duration timeout) {
  private static final String WAIT = "Try again later, or raise --queue-timeout.";

  /** The scheduler may not yet know of a change to the node. */
  private static final Duration SCHEDULER_LAG = Duration.ofSeconds(2);

  /** The kubelet tries again after 10 s, and 20 s later. */
  private static final Duration THREE_TRIES = Duration.ofSeconds(45);

  private static final Pattern LASTING_REFUSAL =
      Pattern.compile(
          "violates PodSecurity|must specify|denied (the )?request|is invalid|RuntimeClass"
              + "|usage per|security context constraint");
  private static final Pattern NO_SUCH_IMAGE =
      Pattern.compile(
          "(?i)not found|manifest unknown|denied|unauthorized|InvalidImageName|NeverPull");
  private static final Pattern WRONG_NODE =
      Pattern.compile(
          "untolerated taint|didn't tolerate|were unschedulable|didn't match Pod's node");

  static PendingReason noPod(@Nullable String evidence) {
    return new PendingReason(
        "waiting for a pod",
        new KubeException(
            FindingKind.POD_REFUSED,
            "The cluster made no pod for the Job, and gave no reason.",
            evidence,
            "Check that no queue holds Jobs in this namespace, or raise --queue-timeout."),
        null);
  }

  static PendingReason refused(String said) {
    boolean quota = said.contains("exceeded quota");
    return new PendingReason(
        quota ? "waiting for quota" : "the pod was refused",
        new KubeException(
            FindingKind.POD_REFUSED,
            quota
                ? "The namespace's quota does not allow the pod."
                : "The cluster refused the Job's pod.",
            KubeJson.brief(said),
            (quota ? "Raise the quota" : "Fix the problem in the cluster's message")
                + ", or choose another --namespace."),
        !quota && LASTING_REFUSAL.matcher(said).find() ? Duration.ZERO : null);
  }

  /** For a pod that has not started. */
  static PendingReason of(Pod pod, Set<String> gpuResources, ClusterNode node) {
    JsonNode scheduled = KubeJson.condition(pod.object(), "PodScheduled");
    if (scheduled.path("status").asText().equals("False")) {
      return unscheduled(scheduled, gpuResources, node);
    }
    JsonNode waiting = pod.waiting();
    String reason = waiting.path("reason").asText();
    String said = KubeJson.said(waiting);
    if (reason.contains("Image")) {
      return new PendingReason(
          "cannot pull the image",
          new KubeException(
              FindingKind.IMAGE_PULL,
              "The node could not pull the image.",
              said,
              "Check the image's name, and the pull secrets of the namespace's service account."),
          NO_SUCH_IMAGE.matcher(String.valueOf(said)).find() ? Duration.ZERO : THREE_TRIES);
    }
    if (reason.endsWith("Error")) {
      return new PendingReason("cannot start", Pod.notStarted(said), THREE_TRIES);
    }
    return KubeJson.isTrue(scheduled) || !waiting.isMissingNode()
        ? new PendingReason(
            "starting",
            new KubeException(
                FindingKind.QUEUE_TIMEOUT,
                "The pod was given its node, but did not start in time.",
                said,
                "Raise --queue-timeout if the image is large; else look at the node's kubelet."),
            null)
        : new PendingReason(
            "waiting for the scheduler",
            new KubeException(
                FindingKind.QUEUE_TIMEOUT, "No scheduler placed the pod in time.", null, WAIT),
            null);
  }

  private static PendingReason unscheduled(
      JsonNode condition, Set<String> gpuResources, ClusterNode node) {
    // What follows is about preemption, and names obstacles that are none.
    String said = condition.path("message").asText().split("preemption:", -1)[0].strip();
    for (String resource : gpuResources) {
      boolean insufficient =
          Pattern.compile("Insufficient " + Pattern.quote(resource) + "[,.]?( |$)")
              .matcher(said)
              .find();
      boolean dynamic = node.offers().containsKey(resource);
      if (dynamic && insufficient) {
        return new PendingReason("cannot be scheduled", node.notDynamic(resource), SCHEDULER_LAG);
      }
      boolean unallocated = dynamic && said.contains("cannot allocate all claims");
      if (unallocated && node.isUncounted(resource)) {
        return new PendingReason(
            "waiting for a device",
            new KubeException(
                FindingKind.UNSCHEDULABLE,
                "The node has no free " + resource + ": other pods hold them, or it has none.",
                KubeJson.brief(said),
                "See kubectl get resourceslices, and grant the rules of kubernetes/rbac.yaml. "
                    + WAIT),
            null);
      }
      if (insufficient || unallocated) {
        return new PendingReason(
            "waiting for a free GPU",
            new KubeException(
                FindingKind.GPUS_BUSY,
                "Other pods hold the node's " + resource + ".",
                KubeJson.brief(said),
                WAIT),
            null);
      }
    }
    boolean lasting = WRONG_NODE.matcher(said).find();
    return new PendingReason(
        "cannot be scheduled",
        new KubeException(
            FindingKind.UNSCHEDULABLE,
            "The scheduler could not place the pod on the node.",
            KubeJson.brief(said),
            !lasting
                ? WAIT
                : said.contains("taint")
                    ? "If the pod may run there, pass the taint's key to --kube-tolerate."
                    : "Choose a node that takes pods and has the labels that the pod asks for."),
        lasting ? SCHEDULER_LAG : null);
  }
}
