package dev.runnerprobe.kube;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.text.Durations;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** One Job on one node, from its creation to its deletion. The watches feed it. */
final class Visit {
  private static final Duration TICK = Duration.ofMillis(500);

  /** A pod comes at once unless it is refused, or the controller has many to make. */
  private static final Duration POD_IS_DUE = Duration.ofSeconds(2);

  private final Tour tour;
  private volatile ClusterNode node;
  private final String name;
  private final Map<String, Pod> pods = new LinkedHashMap<>();
  private final Semaphore news = new Semaphore(0);
  private volatile JsonNode job = Json.object();
  private volatile boolean mayExist;
  private Set<String> gpuResources = Set.of();
  private long created;
  private boolean started;
  private Obstacle obstacle = Obstacle.noPod(null);
  private long obstacleSince;

  /** What a visit waits for. */
  interface Goal {
    boolean isReached() throws Trouble;
  }

  Visit(Tour tour, ClusterNode node, String name) {
    this.tour = tour;
    this.node = node;
    this.name = name;
  }

  ClusterNode node() {
    return node;
  }

  String name() {
    return name;
  }

  /** Whether the cluster may hold its Job. */
  boolean mayExist() {
    return mayExist;
  }

  synchronized void sawPod(JsonNode pod) {
    pods.put(Json.name(pod), new Pod(pod));
    news.release();
  }

  void sawJob(JsonNode seen) {
    job = seen;
    news.release();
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
  Trouble obstacle() {
    return obstacle.trouble();
  }

  void create(JsonNode manifest) throws Trouble, InterruptedException {
    gpuResources = Manifests.devices(manifest).keySet();
    node = node.withOffers(gpuResources, tour.dynamic());
    if (tour.errand().limit().isOver()) {
      throw new Trouble(
          "run-timeout",
          "The time of --timeout was over before this node's turn.",
          null,
          "Raise --timeout.");
    }
    node.admit(manifest);
    try {
      tour.api().createJob(manifest, () -> mayExist = true);
    } catch (Trouble e) {
      // A refusal is final. After any other failure the server may have acted.
      mayExist = e.httpStatus() / 100 != 4;
      throw e;
    }
    created = System.nanoTime();
  }

  void delete() throws Trouble, InterruptedException {
    if (mayExist) {
      tour.api().deleteJob(name);
      mayExist = false;
    }
  }

  String log(Pod pod, Map<String, String> query) throws Trouble, InterruptedException {
    return tour.api().log(pod.name(), query);
  }

  /** Returns false if a pod started but time ran out, and throws why none started. */
  boolean await(Goal goal) throws Trouble, InterruptedException {
    while (true) {
      news.drainPermits();
      if (goal.isReached()) {
        return true;
      }
      Duration spent = Duration.ofNanos(System.nanoTime() - created);
      boolean late =
          spent.compareTo(tour.errand().timeout()) >= 0 || tour.errand().limit().isOver();
      // A try that the kubelet turned away has not started, and the Job may make another.
      started = hasStarted();
      if (started) {
        tour.show(this, "running");
      } else {
        late |= spent.compareTo(tour.errand().queueTimeout()) >= 0;
        look(spent.compareTo(POD_IS_DUE) >= 0 || late);
      }
      if (late) {
        tour.requireWatches();
        if (started) {
          return false;
        }
        throw obstacle.trouble();
      }
      news.tryAcquire(TICK.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void look(boolean podIsDue) throws Trouble, InterruptedException {
    List<Pod> all = pods();
    Obstacle now = obstacle;
    if (!all.isEmpty()) {
      Pod pod = all.get(all.size() - 1);
      Trouble mishap = pod.mishap();
      if (mishap == null) {
        now = Obstacle.of(pod, gpuResources, node);
      } else if (!mishap.remark().id().equals("pod-deleted")) {
        now = new Obstacle("cannot start", mishap, null);
      }
    } else if (podIsDue) {
      now = tour.refusals().of(name);
    }
    if (!now.state().equals(obstacle.state())) {
      obstacleSince = System.nanoTime();
    }
    obstacle = now;
    tour.show(this, now.state());
    if (now.patience() != null && System.nanoTime() - obstacleSince >= now.patience().toNanos()) {
      throw now.trouble();
    }
  }

  Trouble timedOut() {
    return new Trouble(
        "run-timeout",
        "The pod did not end within " + Durations.format(tour.errand().timeout()) + ".",
        null,
        "Raise --timeout.");
  }
}
