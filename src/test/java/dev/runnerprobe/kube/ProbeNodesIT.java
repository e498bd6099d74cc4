package dev.runnerprobe.kube;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.text.TimeLimit;
import dev.runnerprobe.transport.Capture;
import dev.runnerprobe.transport.OutputBuffers;
import dev.runnerprobe.transport.Progress;
import dev.runnerprobe.transport.RemoteScript;
import dev.runnerprobe.transport.Timeouts;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProbeNodesIT extends ClusterFixture {
  @Test
  void theProbeRunsInARestrictedPodThatTheSchedulerPlaces() throws Exception {
    plane.namespace("strict", "restricted");
    node("strict-1", 8);
    FakeMachine.h100().install(plane.kubelet().tools("strict-1"));

    Run run = text("dispatch --kube-node strict-1 --namespace strict --no-canary");

    assertThat(run.out())
        .contains(
            "strict-1 · 1× NVIDIA H100 80GB HBM3 80 GiB (of 8 on the node)",
            "Use nvidia-cuda130",
            "The pod saw 1 of the node's 8 GPUs.");
    assertThat(run.exitCode()).as(run.out()).isZero();
    JsonNode spec = plane.kubelet().lastSpec("strict-1");
    assertThat(spec.has("volumes")).as("a token's volume").isFalse();
    assertThat(spec.at("/containers/0/resources/limits").toString())
        .isEqualTo("{\"nvidia.com/gpu\":\"1\"}");
  }

  @Test
  void aLargeScriptArrivesByteForByte() throws Exception {
    node("bytes-1", 1);
    String body =
        "$$ $$$ $(HOME) $$(HOME) $HOME \\n \\\\ \\x41 \\c %s ' \" ` é 😀 \t \r\n".repeat(5000)
            + "$(".repeat(35_000)
            + "\n";
    String script = "echo noise >&2\ncat <<'END'\n" + body + "END\n";
    KubeOptions options =
        new KubeOptions(
            List.of("bytes-1"), List.of(), null, null, null, null, null, List.of(), null);
    Progress quiet =
        new Progress(new PrintStream(OutputStream.nullOutputStream()), false, Clock.systemUTC());

    List<Capture> captures =
        new KubeTransport(
                new RemoteScript(
                    script,
                    "a test",
                    Timeouts.of(Duration.ofMinutes(1), Duration.ofMinutes(1)),
                    TimeLimit.NONE,
                    Map.of(),
                    OutputBuffers.NONE,
                    Clock.systemUTC()),
                options,
                environment(),
                folder,
                quiet,
                false)
            .run();

    assertThat(script.length()).isGreaterThan(300_000);
    assertThat(captures.get(0).findings()).isEmpty();
    assertThat(((Capture.Answered) captures.get(0)).text().equals(body)).isTrue();
  }

  @Test
  void aSelectorTakesOneWatchAndThreeRequestsANode() throws Exception {
    for (int i = 1; i <= 12; i++) {
      h200(
          "pool-%02d".formatted(i),
          1,
          node -> node.withObject("/metadata/labels").put("pool", "a"));
    }
    int before = plane.requests().size();
    long dropped = plane.droppedWatches();

    Run run = run("fleet --kube-selector pool=a --kube-selector pool=a");

    assertThat(outcomes(run))
        .hasSize(12)
        .startsWith("pool-01 ok")
        .allMatch(line -> line.endsWith(" ok"));
    assertThat(run.node().get("transport").asText()).isEqualTo("kubernetes");
    Map<String, Long> requests =
        plane.requests().stream().skip(before).collect(groupingBy(each -> each, counting()));
    // On a slow machine a pod can be late, which has the events read, and the server drops watches.
    requests.remove("list events");
    long renewals = requireNonNullElse(requests.remove("list pods"), 0L);
    assertThat(renewals).isLessThanOrEqualTo(plane.droppedWatches() - dropped);
    assertThat(requests)
        .isEqualTo(
            Map.of(
                "list nodes",
                1L,
                "watch pods",
                1 + renewals,
                "create jobs",
                12L,
                "get pods/log",
                12L,
                "delete jobs",
                12L));
  }

  @Test
  void countsAreHeldAgainstTheNodesCapacity() throws Exception {
    h200("whole", 8, any -> {});
    h200("short", 7, any -> {});
    h200("ill", 8, node -> node.withObject("/status/allocatable").put(GPU, "6"));
    h200(
        "sliced",
        32,
        node -> node.withObject("/metadata/labels").put("nvidia.com/gpu.replicas", "4"));
    Files.writeString(
        folder.resolve("settings.yml"),
        "runners: {whole: {count: 8}, short: {count: 8}, ill: {count: 8}, sliced: {count: 8}}");

    Run run =
        run(
            "dispatch --config settings.yml --kube-node whole --kube-node short --kube-node ill --kube-node sliced");

    assertThat(outcomes(run))
        .containsExactly(
            "whole ok", "short error gpu-missing", "ill warning gpu-unhealthy", "sliced ok");
    assertThat(run.health("passed")).contains("gpu-count");
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void aSharedResourceIsAskedForAndItsReplicasAreNoGpus() throws Exception {
    plane.node("shared-1", "nvidia.com/gpu.shared", 4, any -> {});
    plane.kubelet().play("shared-1", DONE, H200);
    Files.writeString(folder.resolve("settings.yml"), "runners: {shared-1: {count: 1}}");

    Run run =
        run(
            "dispatch --config settings.yml --kube-node shared-1 --gpu-resource nvidia.com/gpu.shared");

    assertThat(outcomes(run)).containsExactly("shared-1 ok");
    assertThat(run.health("unknown")).contains("gpu-count");
    assertThat(run.finding("gpus-seen").get("evidence").asText())
        .contains("4 nvidia.com/gpu.shared");
    assertThat(
            run("dispatch --kube-node shared-1")
                .finding("no-gpu-resource")
                .get("evidence")
                .asText())
        .isEqualTo("it offers nvidia.com/gpu.shared");
  }

  @Test
  void aLostGpuIsDrift() throws Exception {
    h200("drifting", 8, any -> {});
    run("fleet --kube-node drifting --save before.json");
    plane.call(
        "PATCH",
        "/api/v1/nodes/drifting/status",
        "{\"status\":{\"capacity\":{\"nvidia.com/gpu\":\"7\"},\"allocatable\":{\"nvidia.com/gpu\":\"7\"}}}");

    JsonNode drift = run("fleet --kube-node drifting --baseline before.json").json().get("drift");

    assertThat(drift).hasSize(1);
    assertThat(drift.at("/0/before").asText() + " to " + drift.at("/0/after").asText())
        .isEqualTo("8 to 7");
  }

  @Test
  void aPodThatWasGivenNoGpuIsUnknownAndNeverCpu() throws Exception {
    node("bare-1", 1);

    Run run = run("dispatch --kube-node bare-1");

    assertThat(run.recommended()).isNull();
    assertThat(run.finding("gpu-not-in-pod").get("fix").asText()).contains("--runtime-class");
    assertThat(run.findings()).noneMatch(finding -> finding.startsWith("error"));
    assertThat(run.exitCode()).isEqualTo(3);
  }

  @Test
  void onlyAChosenImagesGlibcCounts() throws Exception {
    h200("glibc-1", 1, any -> {});

    assertThat(run("dispatch --kube-node glibc-1").node().at("/facts/glibc").isNull()).isTrue();
    assertThat(
            run("dispatch --kube-node glibc-1 --image ours:1").node().at("/facts/glibc").asText())
        .startsWith("2.");
    assertThat(plane.kubelet().lastSpec("glibc-1").at("/containers/0/image").asText())
        .isEqualTo("ours:1");
  }

  @Test
  void aDryRunPrintsWhatTheServerAcceptsAndCreatesNothing() throws Exception {
    h200("dry-1", 1, node -> node.withObject("/metadata/labels").put("pool", "dry"));
    h200("dry-2", 1, node -> node.withObject("/metadata/labels").put("pool", "dry"));
    int before = plane.requests().size();

    Run run = text("dispatch --kube-selector pool=dry --dry-run");

    assertThat(plane.requests().stream().skip(before)).containsExactly("list nodes");
    assertThat(run.out()).contains("- dry-1\n", "- dry-2\n");
    assertThat(plane.kubectl(run.out(), "create --dry-run=server -o name -f -").lines()).hasSize(2);
  }

  @Test
  void testCasesRunInThePod() throws Exception {
    node("cases-1", 4);
    FakeMachine.h100().install(plane.kubelet().tools("cases-1"));
    Files.writeString(
        folder.resolve("case.yml"),
        "{id: TC-1, name: Sees a GPU, suite: runtime, steps: [{name: smi, command: 'echo $(nvidia-smi)', expectPatterns: [H100]}]}");

    Run run = run("check case.yml --kube-node cases-1");

    assertThat(run.node().at("/checks/0/status").asText()).isEqualTo("passed");
    assertThat(run.node().at("/facts/pod/node_gpus").asInt()).isEqualTo(4);
    assertThat(run.exitCode()).isZero();
  }

  @Test
  void theExclusiveModeIsNoWarningOnANodeThatSharesByMps() throws Exception {
    for (String strategy : List.of("mps", "time-slicing")) {
      plane.node(
          "by-" + strategy,
          GPU,
          4,
          node ->
              node.withObject("/metadata/labels").put("nvidia.com/gpu.sharing-strategy", strategy));
      plane.kubelet().play("by-" + strategy, DONE, H200.replace("Default", "Exclusive_Process"));
    }
    assertThat(outcomes(run("fleet --kube-node by-mps --kube-node by-time-slicing")))
        .containsExactly("by-mps ok", "by-time-slicing warning compute-exclusive");
  }

  @Test
  void aNodeThatOffersMoreGpusThanItsBusHasSharesThem() throws Exception {
    String device = "| 0000:00:06.0 vendor=10de device=2335 class=030200\n";
    node("unlabelled", 8);
    plane
        .kubelet()
        .play("unlabelled", DONE, H200.replace(device, device + device.replace(":06", ":07")));
    JsonNode pod = run("dispatch --kube-node unlabelled").node().at("/facts/pod");
    assertThat(pod.get("node_gpus").asInt()).isEqualTo(2);
    assertThat(pod.get("shared").asBoolean()).isTrue();
  }
}
