package dev.runnerprobe.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.runnerprobe.process.Daemons;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.Errand;
import dev.runnerprobe.transport.Progress;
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
import org.jspecify.annotations.Nullable;

/** One run over many nodes. However it ends, each Job is deleted, or named as left behind. */
final class Tour {
  /** More nodes than this wait their turn, and their time starts with it. */
  private static final int JOBS_AT_ONCE = 256;

  /** Main allows 7 s after a signal. */
  private static final Duration TIME_TO_CLEAN = Duration.ofSeconds(6);

  /** With more nodes than this, progress is counted and not told node by node. */
  private static final int FEW = 8;

  private final Api api;
  private final Errand errand;
  private final Work work;
  private final Manifests manifests;
  private final Progress progress;
  private final Refusals refusals;
  private final DynamicResources dynamic;
  private final Map<String, Visit> visits = new ConcurrentHashMap<>();
  private final List<Watch> watches = new ArrayList<>();
  private int total;
  private int done;

  Tour(Api api, Errand errand, Work work, Manifests manifests, Progress progress) {
    this.api = api;
    this.errand = errand;
    this.work = work;
    this.manifests = manifests;
    this.progress = progress;
    this.refusals = new Refusals(api);
    this.dynamic = new DynamicResources(api);
  }

  Api api() {
    return api;
  }

  Errand errand() {
    return errand;
  }

  Refusals refusals() {
    return refusals;
  }

  DynamicResources dynamic() {
    return dynamic;
  }

  /** One capture for each node, in their order. */
  List<Capture> run(List<ClusterNode> nodes) throws InterruptedException {
    total = nodes.size();
    ExecutorService pool = Executors.newFixedThreadPool(JOBS_AT_ONCE, Daemons.named("kube-job"));
    try {
      watch("pods", Visit::sawPod);
      if (work.needsJobStatus()) {
        watch("jobs", Visit::sawJob);
      }
      ObjectNode template = work.template();
      List<Future<Capture>> futures = new ArrayList<>();
      for (ClusterNode node : nodes) {
        int number = futures.size() + 1;
        futures.add(
            pool.submit(() -> visit(node, manifests.forNode(template, node.name(), number))));
      }
      List<Capture> captures = new ArrayList<>();
      for (Future<Capture> future : futures) {
        captures.add(future.get());
      }
      return captures;
    } catch (Trouble e) {
      return nodes.stream().map(node -> e.capture(node.name())).toList();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    } finally {
      end(pool);
    }
  }

  private void watch(String resource, BiConsumer<Visit, JsonNode> listener)
      throws Trouble, InterruptedException {
    watches.add(
        new Watch(
            api,
            resource,
            manifests.selector(),
            object -> {
              Visit visit =
                  visits.get(object.at("/metadata/labels").path(Manifests.JOB_LABEL).asText());
              if (visit != null) {
                listener.accept(visit, object);
              }
            }));
  }

  private Capture visit(ClusterNode node, JsonNode manifest) throws InterruptedException {
    Visit visit = new Visit(this, node, Json.name(manifest));
    visits.put(visit.name(), visit);
    Capture capture;
    Trouble undeleted;
    try {
      visit.create(manifest);
      capture = work.follow(visit).receivedAt(errand.clock().instant());
    } catch (Trouble e) {
      capture = e.capture(node.name());
    } finally {
      undeleted = delete(visit);
    }
    finished(visit);
    return undeleted == null
        ? capture
        : capture.with(
            new Capture.Remark(
                "job-left",
                "The Job "
                    + visit.name()
                    + " may be left in the cluster. "
                    + undeleted.getMessage(),
                undeleted.remark().evidence(),
                "Its deadline and TTL will remove it; or run " + removal() + "."));
  }

  /** An interrupt does not stop it. */
  private static @Nullable Trouble delete(Visit visit) {
    while (true) {
      try {
        visit.delete();
        return null;
      } catch (Trouble e) {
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
      visits.values().forEach(visit -> progress.done(visit.node().name()));
      progress.done(KubeTransport.NAME);
      if (visits.values().stream().anyMatch(Visit::mayExist)) {
        progress.note("Some Jobs may be left in the cluster. To remove them: " + removal());
      }
    }
  }

  private String removal() {
    return "kubectl delete jobs -n " + api.namespace() + " -l " + manifests.selector();
  }

  /** Throws why the cluster is not being heard, since what we last saw is then stale. */
  void requireWatches() throws Trouble {
    for (Watch watch : watches) {
      Trouble broken = watch.broken();
      if (broken != null) {
        throw broken;
      }
    }
  }

  synchronized void show(Visit visit, String state) {
    if (total <= FEW) {
      progress.state(visit.node().name(), state);
    } else {
      progress.state(KubeTransport.NAME, done * 10 / total * 10 + "% of " + total + " nodes done");
    }
  }

  private synchronized void finished(Visit visit) {
    done++;
    progress.done(visit.node().name());
  }
}
