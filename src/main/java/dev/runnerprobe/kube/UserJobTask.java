package dev.runnerprobe.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.transport.Capture;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a user's own Job. The verdict comes from the Job controller, which knows its retries and
 * rules.
 */
record UserJobTask(ObjectNode template) implements NodeTask {
  private static final Map<String, String> TAIL =
      Map.of("tailLines", "200", "limitBytes", "262144");

  @Override
  public boolean needsJobStatus() {
    return true;
  }

  @Override
  public Capture follow(NodeJob nodeJob) throws KubeException, InterruptedException {
    // The controller deletes the pod of a Job that restarts in place and then fails, so each
    // failed try is read as it ends.
    Logs logs = new Logs(nodeJob);
    boolean inPlace =
        template.at(Manifests.POD_SPEC + "/restartPolicy").asText().equals("OnFailure");
    boolean inTime;
    do {
      long seen = tries(nodeJob);
      inTime =
          nodeJob.await(
              () -> !verdict(nodeJob).isMissingNode() || (inPlace && tries(nodeJob) > seen));
      logs.read(inTime);
    } while (inTime && verdict(nodeJob).isMissingNode());
    JsonNode verdict = verdict(nodeJob);
    if (isSuccess(verdict)) {
      return logs.capture(null);
    }
    if (!inTime) {
      return logs.capture(nodeJob.timedOut().getMessage());
    }
    String why = "The Job failed: " + KubeJson.said(verdict) + ".";
    boolean late = verdict.path("reason").asText().equals("DeadlineExceeded");
    List<Pod> pods = nodeJob.pods();
    if (!nodeJob.hasStarted() && (late || pods.isEmpty())) {
      throw nodeJob.pendingReason();
    }
    KubeException disruption = null;
    for (int i = pods.size() - 1; i >= 0 && !late; i--) {
      Pod pod = pods.get(i);
      KubeException failure = pod.failure();
      KubeException own = pod.disruption();
      boolean removedForFailing =
          own != null && inPlace && own.finding().kind() == FindingKind.POD_DELETED;
      if (failure != null && (own == null || removedForFailing)) {
        return logs.capture(failure.getMessage() + " " + why);
      }
      disruption = disruption == null ? own : disruption;
    }
    if (disruption != null && disruption.finding().kind() != FindingKind.RUN_TIMEOUT) {
      throw disruption;
    }
    return logs.capture(why);
  }

  private static JsonNode verdict(NodeJob nodeJob) throws KubeException {
    JsonNode job = nodeJob.job();
    Optional<JsonNode> verdict =
        Stream.of("Complete", "Failed", "SuccessCriteriaMet", "FailureTarget")
            .map(type -> KubeJson.condition(job, type))
            .filter(KubeJson::isTrue)
            .findFirst();
    if (verdict.isEmpty() && job.path("gone").asBoolean()) {
      throw new KubeException(
          FindingKind.POD_DELETED, "Something else deleted the Job.", null, "Try again.");
    }
    // The two watches race: a verdict waits for the pods' ends that it counts.
    long counted = job.at("/status/succeeded").asLong() + job.at("/status/failed").asLong();
    boolean upToDate =
        nodeJob.pods().stream().filter(pod -> pod.isOver() || pod.disruption() != null).count()
            >= Math.max(counted, nodeJob.pods().isEmpty() ? 0 : 1);
    return verdict.filter(any -> upToDate).orElse(MissingNode.getInstance());
  }

  private static long tries(NodeJob nodeJob) {
    return nodeJob.pods().stream()
        .flatMap(pod -> pod.containers().stream())
        .mapToLong(
            container ->
                container.path("restartCount").asLong()
                    + (container.at("/state/running").isObject() || !Pod.ran(container) ? 0 : 1))
        .sum();
  }

  private static boolean isRetrying(Pod pod, String container) {
    return pod.containers().stream()
        .anyMatch(each -> each.path("name").asText().equals(container) && pod.isRetrying(each));
  }

  private static boolean isSuccess(JsonNode condition) {
    return KubeJson.isTrue(condition)
        && condition.path("type").asText().matches("Complete|SuccessCriteriaMet");
  }

  /** The end of the log of the pod that decided. */
  private final class Logs {
    private final NodeJob nodeJob;
    private String text = "";
    private @Nullable KubeException unread;

    Logs(NodeJob nodeJob) {
      this.nodeJob = nodeJob;
    }

    /** A try that is under way says less than the one that failed, unless time has run out. */
    void read(boolean inTime) throws InterruptedException {
      List<Pod> started = nodeJob.pods().stream().filter(Pod::hasStarted).toList();
      if (started.isEmpty()) {
        return;
      }
      boolean passed =
          nodeJob.job().at("/status/conditions").valueStream().anyMatch(UserJobTask::isSuccess);
      Pod pod =
          started.stream()
              .filter(each -> (each.failure() == null) == passed)
              .reduce((earlier, later) -> later)
              .orElse(started.get(started.size() - 1));
      List<String> names = containers(pod);
      StringBuilder all = new StringBuilder();
      try {
        for (String name : names) {
          Map<String, String> query = new HashMap<>(TAIL);
          query.put("container", name);
          if (inTime && !passed && isRetrying(pod, name)) {
            query.put("previous", "true");
          }
          all.append(names.size() > 1 ? "[" + name + "]\n" : "")
              .append(nodeJob.log(pod, query).stripTrailing())
              .append('\n');
        }
        text = all.toString().isBlank() ? text : all.toString();
      } catch (KubeException e) {
        unread = e;
      }
    }

    /** The containers that ran, with a failed one last, since a report shows a log's end. */
    private List<String> containers(Pod pod) {
      return pod.containers().isEmpty()
          ? List.of(template.at(Manifests.POD_SPEC + "/containers/0/name").asText())
          : pod.containers().stream()
              .filter(Pod::ran)
              .sorted(
                  Comparator.comparing(each -> Pod.termination(each).path("exitCode").asInt() != 0))
              .map(each -> each.path("name").asText())
              .toList();
    }

    Capture capture(@Nullable String failure) {
      return new Capture.JobRan(
          nodeJob.origin(),
          KubeJson.name(template),
          failure,
          text,
          unread != null && text.isEmpty() ? List.of(unread.finding()) : List.of());
    }
  }
}
