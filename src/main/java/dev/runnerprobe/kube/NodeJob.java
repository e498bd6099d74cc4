package dev.runnerprobe.kube;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.facts.Origin;
import dev.runnerprobe.facts.TransportKind;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.text.Durations;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** One Job on one node, from its creation to its deletion. The watches feed it. */
final class NodeJob {
  private static final Duration TICK = Duration.ofMillis(500);

  /** A pod comes at once unless it is refused, or the controller has many to make. */
  private static final Duration POD_IS_DUE = Duration.ofSeconds(2);

  private final JobBatch batch;
  private volatile ClusterNode node;
  private final String name;
  private final Map<String, Pod> pods = new LinkedHashMap<>();
  private final Semaphore changes = new Semaphore(0);
  private volatile JsonNode job = KubeJson.object();
  private volatile boolean mayExist;
  private Set<String> gpuResources = Set.of();
  private long created;
  private boolean started;
  private PendingReason pendingReason = PendingReason.noPod(null);
  private long pendingSince;

  /** What a node's Job is waited on for. */
  interface Goal {
    boolean isReached() throws KubeException;
  }

  NodeJob(JobBatch batch, ClusterNode node, String name) {
    this.batch = batch;
    this.node = node;
    this.name = name;
  }

  ClusterNode node() {
    return node;
  }

  /** The origin of an answer that comes now. */
  Origin origin() {
    return Origin.of(node.name(), TransportKind.KUBERNETES).at(batch.script().clock().instant());
  }

  String name() {
    return name;
  }

  /** Whether the cluster may hold its Job. */
  boolean mayExist() {
    return mayExist;
  }

  synchronized void podChanged(JsonNode pod) {
    pods.put(KubeJson.name(pod), new Pod(pod));
    changes.release();
  }

  void jobChanged(JsonNode seen) {
    job = seen;
    changes.release();
  }

  /** In the order that they came. */
  synchronized List<Pod> pods() {
    return List.copyOf(pods.values());
  }

  JsonNode job() {
    return job;
  }

  boolean hasStarted() {
    return started || pods().stream().anyMatch(Pod::hasStarted);
  }

  /** What last kept the pod from starting. */
  KubeException pendingReason() {
    return pendingReason.failure();
  }

  void create(JsonNode manifest) throws KubeException, InterruptedException {
    gpuResources = Manifests.devices(manifest).keySet();
    node = node.withOffers(gpuResources, batch.dynamic());
    if (batch.script().limit().isOver()) {
      throw new KubeException(
          FindingKind.RUN_TIMEOUT,
          "The time of --timeout was over before this node was started.",
          null,
          "Raise --timeout.");
    }
    node.requireSchedulable(manifest);
    try {
      batch.api().createJob(manifest, () -> mayExist = true);
    } catch (KubeException e) {
      // A refusal is final. After any other failure the server may have acted.
      mayExist = e.httpStatus() / 100 != 4;
      throw e;
    }
    created = System.nanoTime();
  }

  void delete() throws KubeException, InterruptedException {
    if (mayExist) {
      batch.api().deleteJob(name);
      mayExist = false;
    }
  }

  String log(Pod pod, Map<String, String> query) throws KubeException, InterruptedException {
    return batch.api().log(pod.name(), query);
  }

  /** Returns false if a pod started but time ran out, and throws why none started. */
  boolean await(Goal goal) throws KubeException, InterruptedException {
    while (true) {
      changes.drainPermits();
      if (goal.isReached()) {
        return true;
      }
      Duration spent = Duration.ofNanos(System.nanoTime() - created);
      boolean late =
          spent.compareTo(batch.script().timeouts().total()) >= 0
              || batch.script().limit().isOver();
      // A try that the kubelet turned away has not started, and the Job may make another.
      started = hasStarted();
      if (started) {
        batch.show(this, "running");
      } else {
        late |= spent.compareTo(batch.script().timeouts().queue()) >= 0;
        updatePendingReason(spent.compareTo(POD_IS_DUE) >= 0 || late);
      }
      if (late) {
        batch.requireWatches();
        if (started) {
          return false;
        }
        throw pendingReason.failure();
      }
      changes.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void updatePendingReason(boolean podIsDue) throws KubeException, InterruptedException {
    List<Pod> all = pods();
    PendingReason now = pendingReason;
    if (!all.isEmpty()) {
      Pod pod = all.get(all.size() - 1);
      KubeException disruption = pod.disruption();
      if (disruption == null) {
        now = PendingReason.of(pod, gpuResources, node);
      } else if (disruption.finding().kind() != FindingKind.POD_DELETED) {
        now = new PendingReason("cannot start", disruption, null);
      }
    } else if (podIsDue) {
      now = batch.creationFailures().of(name);
    }
    if (!now.state().equals(pendingReason.state())) {
      pendingSince = System.nanoTime();
    }
    pendingReason = now;
    batch.show(this, now.state());
    if (now.timeout() != null && System.nanoTime() - pendingSince >= now.timeout().toNanos()) {
      throw now.failure();
    }
  }

  KubeException timedOut() {
    return new KubeException(
        FindingKind.RUN_TIMEOUT,
        "The pod did not end within " + Durations.format(batch.script().timeouts().total()) + ".",
        null,
        "Raise --timeout.");
  }
}
