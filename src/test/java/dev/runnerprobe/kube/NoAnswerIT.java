package dev.runnerprobe.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.kube.ControlPlane;
import dev.runnerprobe.testing.kube.Kubelet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Why a node gave no answer. */
class NoAnswerIT extends ClusterFixture {
  @Test
  void aNodeThatCannotTakeAPodIsToldApartWithNoJob() throws Exception {
    h200("cordoned", 1, node -> node.withObject("/spec").put("unschedulable", true));
    h200("down", 1, node -> node.withObject("/status/conditions/0").put("status", "Unknown"));
    h200("no-gpu", 0, any -> {});
    h200("all-ill", 2, node -> node.withObject("/status/allocatable").put(GPU, "0"));
    int before = plane.requests().size();

    Run run =
        run(
            "dispatch --kube-node cordoned --kube-node down --kube-node no-gpu --kube-node all-ill --kube-node absent --kube-selector pool=none");

    assertThat(outcomes(run))
        .containsExactly(
            "cordoned unreachable unschedulable",
            "down unreachable node-not-ready",
            "no-gpu unreachable no-gpu-resource",
            "all-ill unreachable no-gpu-resource",
            "absent unreachable no-such-node",
            "pool=none unreachable no-such-node");
    assertThat(run.exitCode()).isEqualTo(3);
    assertThat(plane.requests().stream().skip(before)).doesNotContain("create jobs");
    assertThat(
            outcomes(
                run(
                    "dispatch --kube-node cordoned --kube-tolerate node.kubernetes.io/unschedulable")))
        .containsExactly("cordoned ok");
  }

  @Test
  void takenGpusAreBusyButATaintOrFullMemoryIsNot() throws Exception {
    node("taken", 1);
    plane.kubelet().play("taken", Kubelet.status("Running", "c", "{'running':{}}"), "");
    plane.apply(
        "{\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"metadata\":{\"name\":\"trainer\",\"namespace\":\"runnerprobe\"},\"spec\":{\"nodeName\":\"taken\",\"containers\":[{\"name\":\"c\",\"image\":\"any\",\"resources\":{\"limits\":{\"nvidia.com/gpu\":1}}}]}}");
    h200(
        "tainted",
        1,
        node ->
            node.withArray("/spec/taints")
                .addObject()
                .put("key", "team")
                .put("effect", "NoSchedule"));
    h200("full", 1, node -> node.withObject("/status/allocatable").put("memory", "1Mi"));

    Run run =
        run("dispatch --queue-timeout 3s --kube-node taken --kube-node tainted --kube-node full");

    assertThat(outcomes(run))
        .containsExactly(
            "taken busy gpus-busy",
            "tainted unreachable unschedulable",
            "full unreachable unschedulable");
    assertThat(run.json().at("/nodes/1/findings/0/fix").asText()).contains("--kube-tolerate");
    assertThat(run.json().at("/nodes/2/findings/0/evidence").asText())
        .contains("Insufficient memory");
    assertThat(run.exitCode()).isEqualTo(3);
    assertThat(
            run("fleet --queue-timeout 2s --kube-node taken --kube-node tainted --kube-tolerate team")
                .exitCode())
        .isZero();
  }

  @Test
  void whatTheKubeletReportsIsNamed() throws Exception {
    Map<String, String> statuses = new LinkedHashMap<>();
    statuses.put(
        "image-pull",
        Kubelet.status(
            "Pending",
            "probe",
            "{'waiting':{'reason':'ErrImagePull','message':'manifest unknown'}}"));
    statuses.put("oom-killed", ended("'exitCode':137,'reason':'OOMKilled'"));
    statuses.put(
        "no-bash",
        ended(
            "'exitCode':128,'reason':'StartError','message':'exec: bash: executable file not found in $PATH'"));
    statuses.put(
        "container-not-started",
        ended(
            "'exitCode':128,'reason':'StartError','message':'nvidia-container-cli: initialization error'"));
    statuses.put("job-failed", ended("'exitCode':255,'reason':'Error'"));
    statuses.put(
        "pod-evicted",
        "{'phase':'Failed','reason':'Evicted','message':'The node was low on memory.'}");
    statuses.put("pod-rejected", "{'phase':'Failed','reason':'UnexpectedAdmissionError'}");
    statuses.put("run-timeout", "{'phase':'Failed','reason':'DeadlineExceeded'}");
    for (String id : statuses.keySet()) {
      plane.node(id, GPU, 1, node -> node.withObject("/metadata/labels").put("pool", "unwell"));
      plane.kubelet().play(id, statuses.get(id), "");
    }

    Run run = run("dispatch --kube-selector pool=unwell --timeout 1m");

    assertThat(outcomes(run))
        .containsExactlyInAnyOrderElementsOf(
            statuses.keySet().stream().map(id -> id + " unreachable " + id).toList());
  }

  private static String ended(String how) {
    return Kubelet.status("Failed", "probe", "{'terminated':{" + how + "}}");
  }

  @Test
  void atTheTimeOutWhatWasPrintedIsKept() throws Exception {
    node("slow", 1);
    plane
        .kubelet()
        .play(
            "slow",
            Kubelet.status("Running", "probe", "{'running':{}}"),
            H200.substring(0, H200.indexOf("== section nvcc")));
    node("backing-off", 1);
    plane
        .kubelet()
        .play(
            "backing-off",
            Kubelet.status("Pending", "probe", "{'waiting':{'reason':'ImagePullBackOff'}}"),
            "");

    Run run = run("dispatch --timeout 3s --kube-node slow --kube-node backing-off");

    assertThat(outcomes(run))
        .containsExactly(
            "slow warning run-timeout transcript-cut", "backing-off unreachable image-pull");
    assertThat(run.node().at("/facts/driver").asText()).startsWith("580.");
  }

  @Test
  void aPodThatAdmissionOrAQuotaRefusesIsExplained() throws Exception {
    plane.namespace("guarded", "restricted");
    plane.kubectl("", "create quota none -n guarded --hard requests.nvidia.com/gpu=0");
    ControlPlane.await(
        "the quota",
        () ->
            plane
                .call("GET", "/api/v1/namespaces/guarded/resourcequotas/none", "")
                .at("/status/used")
                .isObject());
    plane.node(
        "guarded-1",
        GPU,
        1,
        node -> {
          node.withObject("/status/capacity").put("amd.com/gpu", "1");
          node.withObject("/status/allocatable").put("amd.com/gpu", "1");
        });

    Run quota = run("dispatch --namespace guarded --kube-node guarded-1 --queue-timeout 2s");
    Run admission =
        run("dispatch --namespace guarded --kube-node guarded-1 --gpu-resource amd.com/gpu");

    assertThat(quota.finding("pod-refused").get("evidence").asText()).contains("exceeded quota");
    assertThat(admission.finding("pod-refused").get("evidence").asText())
        .contains("violates PodSecurity");
    assertThat(List.of(quota.exitCode(), admission.exitCode())).containsOnly(3);
  }

  @Test
  void aRefusedPermissionNamesTheVerbAndResource() throws Exception {
    h200("refusing", 1, any -> {});
    plane.kubectl("", "create namespace partial");
    String command = "dispatch --kube-node refusing --namespace partial";
    assertThat(run(command).finding("kube-forbidden").get("message").asText())
        .isEqualTo("The account may not watch pods in the namespace partial.");

    plane.kubectl("", "create role reader -n partial --verb watch --resource pods");
    plane.kubectl(
        "", "create rolebinding reader -n partial --role reader --user " + ControlPlane.USER);
    assertThat(run(command).finding("kube-forbidden").get("message").asText())
        .isEqualTo("The account may not create jobs in the namespace partial.");
  }

  @Test
  void aSelectorThatOnlyTheServerRefusesCostsNoOtherAnswer() throws Exception {
    h200("beside", 1, any -> {});
    assertThat(outcomes(run("dispatch --kube-selector a/b/c=d --kube-node beside")))
        .containsExactly("beside ok", "a/b/c=d unreachable kube-refused");
  }
}
