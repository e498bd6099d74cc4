package dev.runnerprobe.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.runnerprobe.facts.TransportKind;
import dev.runnerprobe.finding.FindingKind;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.Progress;
import dev.runnerprobe.transport.RemoteScript;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.jspecify.annotations.Nullable;

/** One run over many nodes. However it ends, each Job is deleted, or named as left behind. */
final class JobBatch {
  /** More nodes than this wait their turn, and their time starts with it. */
  private static final int JOBS_AT_ONCE = 256;

  /** Main allows 7 s after a signal. */
  private static final Duration TIME_TO_CLEAN = Duration.ofSeconds(6);

  /** With more nodes than this, progress is counted and not told node by node. */
  private static final int FEW = 8;

  private final Api api;
  private final RemoteScript script;
  private final NodeTask task;
  private final Manifests manifests;
  private final Progress progress;
  private final JobCreationFailures creationFailures;
  private final DynamicResources dynamic;
  private final Map<String, NodeJob> nodeJobs = new ConcurrentHashMap<>();
  private final List<Watch> watches = new ArrayList<>();
  private int total;
  private int done;

  JobBatch(Api api, RemoteScript script, NodeTask task, Manifests manifests, Progress progress) {
    this.api = api;
    this.script = script;
    this.task = task;
    this.manifests = manifests;
    this.progress = progress;
    this.creationFailures = new JobCreationFailures(api);
    this.dynamic = new DynamicResources(api);
  }

  Api api() {
    return api;
  }

  RemoteScript script() {
    return script;
  }

  JobCreationFailures creationFailures() {
    return creationFailures;
  }

  DynamicResources dynamic() {
    return dynamic;
  }

  /** One capture for each node, in their order. */
  List<Capture> run(List<ClusterNode> nodes) throws InterruptedException {
    total = nodes.size();
    ExecutorService pool =
        Executors.newFixedThreadPool(
            JOBS_AT_ONCE,
            BasicThreadFactory.builder().namingPattern("kube-job").daemon(true).build());
    try {
      watch("pods", NodeJob::podChanged);
      if (task.needsJobStatus()) {
        watch("jobs", NodeJob::jobChanged);
      }
      ObjectNode template = task.template();
      List<Future<Capture>> futures = new ArrayList<>();
      for (ClusterNode node : nodes) {
        int number = futures.size() + 1;
        futures.add(
            pool.submit(() -> runOn(node, manifests.forNode(template, node.name(), number))));
      }
      List<Capture> captures = new ArrayList<>();
      for (Future<Capture> future : futures) {
        captures.add(future.get());
      }
      return captures;
    } catch (KubeException e) {
      return nodes.stream().map(node -> e.capture(node.name())).toList();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    } finally {
      end(pool);
    }
  }

  private void watch(String resource, BiConsumer<NodeJob, JsonNode> listener)
      throws KubeException, InterruptedException {
    watches.add(
        new Watch(
            api,
            resource,
            manifests.selector(),
            object -> {
              NodeJob nodeJob =
                  nodeJobs.get(object.at("/metadata/labels").path(Manifests.JOB_LABEL).asText());
              if (nodeJob != null) {
                listener.accept(nodeJob, object);
              }
            }));
  }

  private Capture runOn(ClusterNode node, JsonNode manifest) throws InterruptedException {
    NodeJob nodeJob = new NodeJob(this, node, KubeJson.name(manifest));
    nodeJobs.put(nodeJob.name(), nodeJob);
    Capture capture;
    KubeException undeleted;
    try {
      nodeJob.create(manifest);
      capture = task.follow(nodeJob);
    } catch (KubeException e) {
      capture = e.capture(node.name());
    } finally {
      undeleted = delete(nodeJob);
    }
    finished(nodeJob);
    return undeleted == null
        ? capture
        : capture.with(
            FindingKind.JOB_LEFT.found(
                "The Job "
                    + nodeJob.name()
                    + " may be left in the cluster. "
                    + undeleted.getMessage(),
                undeleted.finding().evidence(),
                "Its deadline and TTL will remove it; or run " + removal() + "."));
  }

  /** An interrupt does not stop it. */
  private static @Nullable KubeException delete(NodeJob nodeJob) {
    while (true) {
      try {
        nodeJob.delete();
        return null;
      } catch (KubeException e) {
        return e;
      } catch (InterruptedException e) {
        // The pool interrupts once, and the exception has cleared that.
      }
    }
  }

  private void end(ExecutorService pool) {
    pool.shutdownNow();
    try {
      pool.awaitTermination(TIME_TO_CLEAN.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    watches.forEach(Watch::close);
    synchronized (this) {
      nodeJobs.values().forEach(nodeJob -> progress.done(nodeJob.node().name()));
      progress.done(TransportKind.KUBERNETES.id());
      if (nodeJobs.values().stream().anyMatch(NodeJob::mayExist)) {
        progress.note("Some Jobs may be left in the cluster. To remove them: " + removal());
      }
    }
  }

  private String removal() {
    return "kubectl delete jobs -n " + api.namespace() + " -l " + manifests.selector();
  }

  /** Throws the failure of a broken watch, since what we last saw is then stale. */
  void requireWatches() throws KubeException {
    for (Watch watch : watches) {
      KubeException broken = watch.broken();
      if (broken != null) {
        throw broken;
      }
    }
  }

  synchronized void show(NodeJob nodeJob, String state) {
    if (total <= FEW) {
      progress.state(nodeJob.node().name(), state);
    } else {
      progress.state(
          TransportKind.KUBERNETES.id(), done * 10 / total * 10 + "% of " + total + " nodes done");
    }
  }

  private synchronized void finished(NodeJob nodeJob) {
    done++;
    progress.done(nodeJob.node().name());
  }
}
