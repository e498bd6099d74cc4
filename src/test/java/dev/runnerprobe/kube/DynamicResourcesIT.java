package dev.runnerprobe.kube;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.kube.ControlPlane;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Nodes whose GPUs are in ResourceSlices, and not in their capacity. */
class DynamicResourcesIT extends ClusterFixture {
  private static final String DRIVER = "gpu.example.com";
  private static final String RESOURCE = "example.com/dra-gpu";

  @BeforeEach
  void makeClass() throws Exception {
    deviceClass(
        DRIVER,
        RESOURCE,
        "device.driver == '%1$s' && device.attributes['%1$s'].type == 'gpu'".formatted(DRIVER));
  }

  private void deviceClass(String name, String resource, String selector) throws Exception {
    plane.apply(
        """
        apiVersion: resource.k8s.io/v1
        kind: DeviceClass
        metadata: {name: %s}
        spec:
          extendedResourceName: %s
          selectors: [{cel: {expression: "%s"}}]
        """
            .formatted(name, resource, selector));
  }

  private void draNode(String name, String... types) throws Exception {
    h200(
        name,
        0,
        node -> {
          node.withObject("/status/capacity").remove(GPU);
          node.withObject("/status/allocatable").remove(GPU);
          node.withObject("/spec").remove("taints");
        });
    plane.apply(
        """
        apiVersion: resource.k8s.io/v1
        kind: ResourceSlice
        metadata: {name: %1$s}
        spec:
          driver: %2$s
          nodeName: %1$s
          pool: {name: %1$s, generation: 1, resourceSliceCount: 1}
          devices: [%3$s]
        """
            .formatted(
                name,
                DRIVER,
                IntStream.range(0, types.length)
                    .mapToObj(
                        i -> "{name: d%d, attributes: {type: {string: %s}}}".formatted(i, types[i]))
                    .collect(joining(", "))));
  }

  private Run probe(String node, String resource) {
    return run("dispatch --queue-timeout 8s --kube-node " + node + " --gpu-resource " + resource);
  }

  @Test
  void aNodeWhoseGpusComeByDraIsProbedAndCounted() throws Exception {
    draNode("dra-4", "gpu", "gpu", "gpu", "gpu");
    for (String resource :
        new String[] {RESOURCE, "deviceclass.resource.kubernetes.io/" + DRIVER}) {
      Run run = probe("dra-4", resource);
      assertThat(outcomes(run)).as(run.out()).containsExactly("dra-4 ok");
      assertThat(run.node().at("/facts/gpus/0/name").asText()).isEqualTo("NVIDIA H200");
      assertThat(run.node().at("/facts/pod/node_gpus").asInt()).isEqualTo(4);
    }
  }

  @Test
  void aNodeWithNoDeviceOfTheClassIsNotWaitedFor() throws Exception {
    draNode("dra-mig", "mig");
    assertThat(outcomes(probe("dra-mig", RESOURCE)))
        .containsExactly("dra-mig unreachable no-gpu-resource");
  }

  @Test
  void aClassThatIsNotUnderstoodIsProbedButNotCounted() throws Exception {
    deviceClass("odd", "example.com/odd", "device.driver.startsWith('gpu.')");
    draNode("dra-odd", "gpu", "gpu");
    Run run = probe("dra-odd", "example.com/odd");
    assertThat(outcomes(run)).as(run.out()).containsExactly("dra-odd ok");
    assertThat(run.node().at("/facts/pod/node_gpus").isNull()).isTrue();
  }

  @Test
  void aNodeWhoseDevicesAreAllClaimedIsBusy() throws Exception {
    draNode("dra-busy", "gpu");
    plane.kubelet().play("dra-busy", "{'phase':'Running'}", "");
    plane.apply(
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: dra-holder, namespace: %s}
        spec:
          nodeSelector: {kubernetes.io/hostname: dra-busy}
          containers: [{name: a, image: any, resources: {limits: {%s: 1}}}]
        """
            .formatted(ControlPlane.NAMESPACE, RESOURCE));
    ControlPlane.await("the holder's node", () -> plane.kubelet().lastSpec("dra-busy") != null);
    Run run = probe("dra-busy", RESOURCE);
    assertThat(outcomes(run)).as(run.out()).containsExactly("dra-busy busy gpus-busy");
  }

  @Test
  void anAccountThatMayNotListDevicesLeavesItToTheScheduler() throws Exception {
    plane.apply(
        Files.readString(Path.of("kubernetes/rbac.yaml"))
            .replaceAll(".*deviceclasses.*\n", "")
            .replace("runnerprobe", "older"));
    String token = plane.kubectl("", "create token older -n older").strip();
    plane.kubeconfig(kubeconfig, "{token: " + token + "}");
    draNode("dra-old", "gpu");

    Run run = probe("dra-old", RESOURCE + " --namespace older");
    assertThat(outcomes(run)).as(run.out()).containsExactly("dra-old ok");
    assertThat(outcomes(probe("dra-old", "example.com/none --namespace older")))
        .containsExactly("dra-old unreachable no-gpu-resource");
  }
}
