package dev.runnerprobe.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.Shared;
import dev.runnerprobe.testing.kube.Kubelet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class OwnJobIT extends ClusterFixture {
  private void job(String spec, String pod, String script) throws IOException {
    Files.writeString(
        folder.resolve("job.yaml"),
        """
        apiVersion: batch/v1
        kind: Job
        metadata: {name: burn-in}
        spec:
          %s
          template:
            spec:
              restartPolicy: Never
              %s
              containers:
                - name: main
                  image: ours:1
                  command: [bash, -c, '%s']
                  resources: {limits: {nvidia.com/gpu: 1}}
        """
            .formatted(spec, pod, script));
  }

  @Test
  void theSampleRunsUnchangedOnTheNodeThatItNames() throws Exception {
    Path sample = Shared.file("samples/gpu-canary-job.yaml").toAbsolutePath();
    plane.namespace("maintenance", "baseline");
    plane.node("titan-22", "nvidia.com/gpu.shared", 4, any -> {});
    plane
        .kubelet()
        .play(
            "titan-22",
            Kubelet.status("Succeeded", "cuda-canary", "{'terminated':{'exitCode':0}}"),
            "CUDA canary passed: devices=1 value=22.0\n");

    Run run = text("check --kube-job " + sample);

    assertThat(run.out())
        .contains(
            "titan-22",
            "1 of 1 check passed",
            "titan-22-gpu-canary-20260822",
            "CUDA canary passed");
    assertThat(run.exitCode()).isZero();
    JsonNode written =
        KubeJson.of(new org.yaml.snakeyaml.Yaml().load(Files.readString(sample)))
            .at("/spec/template/spec/containers/0");
    JsonNode ran = plane.kubelet().lastSpec("titan-22").at("/containers/0");
    written.forEachEntry((key, value) -> assertThat(ran.get(key)).isEqualTo(value));
  }

  @Test
  void chosenNodesTakeThePlaceOfTheNamedOneAndEachHasItsVerdict() throws Exception {
    job("backoffLimit: 0", "nodeName: elsewhere", "echo starting; burn");
    node("good", 1);
    node("bad", 1);
    FakeMachine.tool(plane.kubelet().tools("good"), "burn", "#!/bin/sh\necho cool\n");
    FakeMachine.tool(
        plane.kubelet().tools("bad"), "burn", "#!/bin/sh\necho 'too hot' >&2; exit 7\n");

    Run run = run("fleet --kube-job job.yaml --kube-node good --kube-node bad");

    JsonNode good = run.json().at("/nodes/0/checks/0");
    JsonNode bad = run.json().at("/nodes/1/checks/0");
    assertThat(good.get("id").asText() + " " + good.get("status").asText() + " " + good.get("log"))
        .isEqualTo("burn-in passed [\"starting\",\"cool\"]");
    assertThat(bad.get("status").asText() + " " + bad.get("log"))
        .isEqualTo("failed [\"starting\",\"too hot\"]");
    assertThat(bad.get("reason").asText()).contains("exited with 7", "BackoffLimitExceeded");
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void aJobIsNotDoneUntilAllItsCompletionsAre() throws Exception {
    job(
        "completions: 2",
        "nodeSelector: {kubernetes.io/hostname: short-name}",
        "echo x >>tries; wc -l <tries");
    plane.node(
        "long-name.example",
        GPU,
        1,
        node -> node.withObject("/metadata/labels").put("kubernetes.io/hostname", "short-name"));

    Run run = run("dispatch --kube-job job.yaml");

    assertThat(outcomes(run)).containsExactly("long-name.example ok");
    assertThat(run.node().at("/checks/0/log").toString()).isEqualTo("[\"2\"]");
  }

  @Test
  void aJobThatRanAndHungFailsButOneThatNeverRanIsNoAnswer() throws Exception {
    job("backoffLimit: 0", "", "echo waiting; sleep 600");
    node("hanging", 1);
    node("pulling", 1);
    node("rejecting", 1);
    plane
        .kubelet()
        .play(
            "pulling",
            Kubelet.status("Pending", "main", "{'waiting':{'reason':'InvalidImageName'}}"),
            "");
    plane.kubelet().play("rejecting", "{'phase':'Failed','reason':'UnexpectedAdmissionError'}", "");

    Run run =
        run(
            "dispatch --timeout 3s --kube-job job.yaml --kube-node hanging --kube-node pulling --kube-node rejecting");

    assertThat(run.node().at("/checks/0/reason").asText())
        .isEqualTo("The pod did not end within 3s.");
    assertThat(run.node().at("/checks/0/log/0").asText()).isEqualTo("waiting");
    assertThat(outcomes(run))
        .endsWith("pulling unreachable image-pull", "rejecting unreachable pod-rejected");
    assertThat(run.exitCode()).isEqualTo(3);
  }

  @Test
  void aMisspeltFieldIsRefusedNotDropped() throws Exception {
    job("backofLimit: 0", "nodeName: spelling", "true");
    node("spelling", 1);

    Run run = run("dispatch --kube-job job.yaml");

    assertThat(run.finding("kube-refused").get("evidence").asText())
        .contains("unknown field \"spec.backofLimit\"");
    assertThat(run.exitCode()).isEqualTo(3);
  }

  @Test
  void aJobThatRestartsInPlaceIsJudgedByItsLastWholeTry() throws Exception {
    job("backoffLimit: 2", "", "echo x >>tries; try $(wc -l <tries)");
    Path file = folder.resolve("job.yaml");
    Files.writeString(file, Files.readString(file).replace("Never", "OnFailure"));
    node("recovering", 1);
    node("failing", 1);
    FakeMachine.tool(
        plane.kubelet().tools("recovering"), "try", "#!/bin/sh\necho try $1; [ $1 = 2 ]\n");
    FakeMachine.tool(
        plane.kubelet().tools("failing"),
        "try",
        "#!/bin/sh\necho try $1; [ $1 -le 2 ] && exit 7; sleep 600\n");

    Run run = run("check --kube-job job.yaml --kube-node recovering --kube-node failing");

    JsonNode recovered = run.json().at("/nodes/0/checks/0");
    JsonNode failed = run.json().at("/nodes/1/checks/0");
    assertThat(recovered.get("status").asText() + " " + recovered.get("log"))
        .isEqualTo("passed [\"try 2\"]");
    assertThat(failed.get("status").asText() + " " + failed.get("log"))
        .isEqualTo("failed [\"try 2\"]");
    assertThat(failed.get("reason").asText()).contains("exited with 7", "BackoffLimitExceeded");
    assertThat(run.exitCode()).isEqualTo(1);
  }
}
