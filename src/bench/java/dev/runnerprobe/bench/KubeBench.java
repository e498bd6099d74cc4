package dev.runnerprobe.bench;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.testing.kube.ControlPlane;
import dev.runnerprobe.testing.kube.Kubelet;
import dev.runnerprobe.text.Decoding;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** 200 nodes, probed by us and by a kubectl script in turn. It exits 1 on a missed target. */
public final class KubeBench {
  private static final int NODES = 200;

  /** kubectl at its best: one create, one wait, logs sixteen at a time, and one delete. */
  private static final String PEER =
      """
      set -euo pipefail
      rm -rf logs; mkdir logs
      kubectl get nodes -l pool=bench -o name >nodes
      kubectl create -f jobs.yaml >/dev/null
      until [ "$(kubectl get pods -l runnerprobe.dev/run --field-selector status.phase=Succeeded --no-headers | tee pods | wc -l)" = "$(wc -l <nodes)" ]; do
        sleep 0.5
      done
      cut -d' ' -f1 pods | xargs -P 16 -I{} sh -c 'kubectl logs {} >logs/{}'
      kubectl delete jobs -l runnerprobe.dev/run --wait=false >/dev/null
      grep -l runnerprobe-end logs/* | wc -l
      """;

  private final ControlPlane plane;
  private final Path work;
  private final Map<String, String> environment = new HashMap<>(System.getenv());

  private record Round(double seconds, long answered, List<String> requests) {}

  private KubeBench(Path work) throws Exception {
    this.plane = ControlPlane.shared();
    this.work = work;
    environment.put(
        "KUBECONFIG",
        plane.kubeconfig(work.resolve("config"), "{token: " + plane.token() + "}").toString());
    environment.put("KUBECACHEDIR", work.resolve("cache").toString());
    String transcript = Decoding.resource(KubeBench.class, "/transcripts/h200-pass.txt");
    for (int i = 0; i < NODES; i++) {
      plane.node(
          "gpu-" + i,
          "nvidia.com/gpu",
          8,
          node -> node.withObject("/metadata/labels").put("pool", "bench"));
      plane
          .kubelet()
          .play(
              "gpu-" + i,
              Kubelet.status("Succeeded", "probe", "{'terminated':{'exitCode':0}}"),
              transcript);
    }
    // kubectl logs reads the pod first.
    plane.kubectl("", "create role peer -n runnerprobe --verb get --resource pods");
    plane.kubectl(
        "", "create rolebinding peer -n runnerprobe --role peer --user " + ControlPlane.USER);
  }

  public static void main(String[] arguments) throws Exception {
    System.exit(
        new KubeBench(Path.of(arguments[0])).compare(Integer.parseInt(arguments[1])) ? 0 : 1);
  }

  private boolean compare(int rounds) throws Exception {
    String fleet =
        "'" + Path.of("bin/runnerprobe").toAbsolutePath() + "' fleet --kube-selector pool=bench ";
    List<Round> ours = new ArrayList<>();
    List<Round> theirs = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      ours.add(
          time(
              "runnerprobe",
              fleet + "--format json >report.json; grep -c '\"recommended\" *: *\"' report.json"));
      bash(fleet + "--dry-run >jobs.yaml");
      theirs.add(time("kubectl", PEER));
    }
    System.out.println("watches that the server dropped, of any client: " + plane.droppedWatches());
    double ratio = median(ours) / median(theirs);
    System.out.printf(
        Locale.ROOT,
        "medians: %.1f s and %.1f s; ratio %.2f%n",
        median(ours),
        median(theirs),
        ratio);
    return ratio <= 1
        && Stream.concat(ours.stream(), theirs.stream()).allMatch(each -> each.answered() == NODES)
        && ours.stream()
            .allMatch(
                each ->
                    each.requests().size() <= 4 * NODES
                        && each.requests().stream()
                                .filter(request -> request.startsWith("watch"))
                                .count()
                            == 1);
  }

  private Round time(String name, String script) throws Exception {
    int before = plane.requests().size();
    long start = System.nanoTime();
    long answered = Long.parseLong(bash(script).strip());
    Round round =
        new Round(
            (System.nanoTime() - start) / 1e9,
            answered,
            plane.requests().stream().skip(before).toList());
    System.out.printf(
        Locale.ROOT,
        "%-12s %5.1f s, %d answered, load %.1f, %d requests %s%n",
        name,
        round.seconds(),
        answered,
        ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage(),
        round.requests().size(),
        round.requests().stream().collect(groupingBy(each -> each, TreeMap::new, counting())));
    ControlPlane.await("the pods to go", () -> plane.ours().isEmpty());
    return round;
  }

  private String bash(String script) throws Exception {
    Subprocess.Result result =
        new Subprocess(List.of("bash", "-c", script), work, environment)
            .run("", Duration.ofMinutes(10));
    if (!result.succeeded()) {
      throw new IOException(result.err());
    }
    return result.out();
  }

  private static double median(List<Round> rounds) {
    double[] sorted = rounds.stream().mapToDouble(Round::seconds).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
