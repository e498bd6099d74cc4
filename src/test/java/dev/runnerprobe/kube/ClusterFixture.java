package dev.runnerprobe.kube;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.kube.ControlPlane;
import dev.runnerprobe.testing.kube.Kubelet;
import dev.runnerprobe.text.Decoding;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The control plane and the shipped account. Each test must leave no Job and no pod. */
abstract class ClusterFixture {
  static final String GPU = "nvidia.com/gpu";
  static final String DONE = Kubelet.status("Succeeded", "probe", "{'terminated':{'exitCode':0}}");
  static final String H200 = Decoding.resource(ClusterFixture.class, "/transcripts/h200-pass.txt");

  @TempDir Path folder;
  ControlPlane plane;
  Path kubeconfig;

  @BeforeEach
  void signIn() throws Exception {
    plane = ControlPlane.shared();
    kubeconfig = plane.kubeconfig(folder.resolve("config"), "{token: " + plane.token() + "}");
  }

  @AfterEach
  void nothingIsLeft() throws Exception {
    if (plane != null) {
      assertThat(plane.ours())
          .as("Jobs")
          .noneMatch(object -> object.at("/spec/template").isObject());
      ControlPlane.await("the pods to go", () -> plane.ours().isEmpty());
    }
  }

  /** Its pods run their command. */
  void node(String name, int gpus) throws Exception {
    plane.node(name, GPU, gpus, any -> {});
  }

  /** Its pods give a real H200's transcript. */
  void h200(String name, int gpus, Consumer<ObjectNode> change) throws Exception {
    plane.node(name, GPU, gpus, change);
    plane.kubelet().play(name, DONE, H200);
  }

  Map<String, String> environment() {
    return Map.of("KUBECONFIG", kubeconfig.toString(), "PATH", "/usr/bin:/bin");
  }

  Run text(String words) {
    return Run.in(folder, environment(), "", false, words.split(" "));
  }

  Run run(String words) {
    return text(words + " --format json");
  }

  /** Each node as {@code target status ids}, with the findings that are no mere information. */
  static List<String> outcomes(Run run) {
    return run.json().get("nodes").valueStream().map(ClusterFixture::outcome).toList();
  }

  private static String outcome(JsonNode node) {
    return node.get("target").asText()
        + " "
        + node.get("status").asText()
        + node.get("findings")
            .valueStream()
            .filter(
                each ->
                    !each.get("severity").asText().equals("info")
                        || node.get("status").asText().equals("busy"))
            .map(each -> " " + each.get("id").asText())
            .collect(joining());
  }
}
