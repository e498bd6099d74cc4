package dev.runnerprobe.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.kube.ControlPlane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

/** Flags, files and manifests, which need no cluster. */
@Tag("slow")
class NoClusterTest {
  private static final String JOB =
      """
      apiVersion: batch/v1
      kind: Job
      metadata: {name: mine, namespace: theirs}
      spec:
        template:
          spec:
            nodeName: gpu-07
            containers: [{name: main, image: ours}]
      """;

  @TempDir Path folder;

  private Run run(String words) {
    return Run.in(
        folder, Map.of("KUBECONFIG", "first:config"), "", false, ("dispatch " + words).split(" "));
  }

  private JsonNode manifest(String words) {
    Run run = run(words + " --dry-run");
    assertThat(run.exitCode()).as(run.err()).isZero();
    return KubeJson.of(new Yaml().load(run.out()));
  }

  @Test
  void aDryRunNeedsNoKubeconfig() {
    JsonNode job =
        manifest(
            "--kube-node gpu-01 --timeout 5m --gpu-resource nvidia.com/gpu.shared --runtime-class nvidia");

    JsonNode pod = job.at(Manifests.POD_SPEC);
    assertThat(pod.has("nodeName")).isFalse();
    assertThat(pod.at(Manifests.TERMS + "/0/matchFields/0/values/0").asText()).isEqualTo("gpu-01");
    assertThat(pod.get("tolerations").findValuesAsText("key"))
        .containsExactly("nvidia.com/gpu", "nvidia.com/gpu.shared");
    assertThat(pod.get("runtimeClassName").asText()).isEqualTo("nvidia");
    assertThat(job.at("/spec/activeDeadlineSeconds").asInt()).isEqualTo(360);
    assertThat(job.at("/spec/ttlSecondsAfterFinished").asInt()).isEqualTo(600);
    assertThat(run("--kube-selector a=b --dry-run").out())
        .contains("# There is no kubeconfig.", "- example-node");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --kube-node a | no Kubernetes cluster to use
          --kube-node a,metadata.name=b | --kube-node takes a node's name
          --kube-selector= | --kube-selector takes a selector
          --kube-selector a=b=c | --kube-selector takes a selector
          --kube-node a --workflow probe.yml | --workflow applies only to
          --ssh a --workflow probe.yml | --workflow applies only to
          --ssh a --input a=b | --input applies only to
          --local --artifact report | --artifact applies only to
          --kube-node a --gpu-resource cpu | --gpu-resource takes a resource
          --kube-node a --kube-tolerate a=b:NoSchedule | takes a taint's key
          --local --image ours | need --kube-node
          --kube-job job.yaml --image ours | from the file
          --kube-job absent.yaml | cannot read absent.yaml
          """)
  void badUsageNamesItsCause(String words, String message) {
    Run run = run(words);

    assertThat(run.err()).contains(message);
    assertThat(run.exitCode()).isEqualTo(2);
  }

  @Test
  void theFirstFileChoosesTheContextAndAMisspeltOneIsRefused() throws IOException {
    ControlPlane.kubeconfig(folder.resolve("config"), "{}", "{server: 'https://127.0.0.1:1'}");
    Files.writeString(
        folder.resolve("first"),
        "current-context: mine\ncontexts: [{name: mine, context: {cluster: test, namespace: lab}}]\n");

    assertThat(manifest("--kube-node a").at("/metadata/namespace").asText()).isEqualTo("lab");
    assertThat(manifest("--kube-node a --kube-context test").at("/metadata/namespace").asText())
        .isEqualTo("runnerprobe");
    assertThat(run("--kube-node a --kube-context tset").err())
        .contains("has no context tset", "[mine, test]");
  }

  @Test
  void aBrokenKubeconfigIsNotQuoted() throws IOException {
    Files.writeString(folder.resolve("config"), "users: [{name: a, user: {token: secret-token\n");

    assertThat(run("--kube-node a").err())
        .contains("config is not a valid kubeconfig")
        .doesNotContain("secret-token");
  }

  @Test
  void aServerThatIsDownOrAFailingPluginIsNoAnswerForEachTarget() throws IOException {
    String cluster = "{server: 'https://127.0.0.1:" + ControlPlane.freePort() + "'}";
    ControlPlane.kubeconfig(folder.resolve("config"), "{}", cluster);
    Run down = run("--kube-node a --kube-selector b=c --format json");
    ControlPlane.kubeconfig(
        folder.resolve("config"),
        "{exec: {command: /bin/sh, args: [-c, 'echo expired >&2; exit 1']}}",
        cluster);
    Run expired = run("--kube-node a --format json");

    assertThat(ClusterFixture.outcomes(down))
        .containsExactly("a unreachable kube-unreachable", "b=c unreachable kube-unreachable");
    assertThat(expired.finding("kube-unauthorized").get("evidence").asText()).isEqualTo("expired");
    assertThat(List.of(down.exitCode(), expired.exitCode())).containsOnly(3);
  }

  @Test
  void aJobSavedFromAClusterLosesWhatThatAddedAndKeepsTheRest() throws IOException {
    Files.writeString(
        folder.resolve("job.yaml"),
        """
        ---
        apiVersion: batch/v1
        kind: Job
        metadata:
          name: %s
          uid: old
          annotations: {day: 2026-08-22, at: 22:22}
          labels:
        spec:
          activeDeadlineSeconds: 90
          selector: {matchLabels: {controller-uid: old}}
          template:
            metadata: {labels: {controller-uid: old, team: ml}}
            spec:
              unknownToUs: {mode: 0755}
              affinity:
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms:
                      - matchExpressions:
                          - {key: kubernetes.io/hostname, operator: In, values: [gpu-07]}
                          - {key: zone, operator: In, values: [north]}
              containers: [{name: main, image: ours}]
        status: {succeeded: 1}
        ---
        """
            .formatted("n".repeat(63)));

    JsonNode job = manifest("--kube-job job.yaml --kube-node gpu-08");

    assertThat(job.toString())
        .doesNotContain("old", "succeeded", "gpu-07")
        .contains(
            "\"team\":\"ml\"", "north", "gpu-08", "\"mode\":493", "\"2026-08-22\"", "\"22:22\"");
    assertThat(KubeJson.name(job))
        .hasSizeLessThan(63)
        .isNotEqualTo(KubeJson.name(manifest("--kube-job job.yaml")));
    assertThat(job.at("/spec/activeDeadlineSeconds").asInt()).isEqualTo(90);
  }

  @Test
  void theNamespaceFlagOutranksTheFile() throws IOException {
    Files.writeString(folder.resolve("job.yaml"), JOB);

    assertThat(manifest("--kube-job job.yaml").at("/metadata/namespace").asText())
        .isEqualTo("theirs");
    assertThat(manifest("--kube-job job.yaml --namespace ours").at("/metadata/namespace").asText())
        .isEqualTo("ours");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kind: Job | kind: CronJob | but holds CronJob
          nodeName: gpu-07 | restartPolicy: Never | names no node
          nodeName: gpu-07 | nodeName: a: b | job.yaml:7:18:
          nodeName: gpu-07 | affinity: near | has the wrong type
          containers: | container: | no list at spec.template.spec.containers
          """)
  void aBadJobFileNamesItsFault(String good, String bad, String message) throws IOException {
    Files.writeString(folder.resolve("job.yaml"), JOB.replace(good, bad));

    Run run = run("--kube-job job.yaml --dry-run");

    assertThat(run.err()).contains(message);
    assertThat(run.exitCode()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          nvidia.com/gpu | {nvidia.com/gpu: 7} | {nvidia.com/gpu.count: 8} | 7
          nvidia.com/gpu.shared | {nvidia.com/gpu.shared: 8} | {nvidia.com/gpu.count: 2} | 2
          nvidia.com/gpu | {nvidia.com/gpu: 6} | {cloud.google.com/gke-max-shared-clients-per-gpu: 3} | 2
          nvidia.com/gpu | {nvidia.com/gpu: 56} | {nvidia.com/gpu.product: A100-MIG-1g.5gb} |
          nvidia.com/gpu | {nvidia.com/gpu: 4, nvidia.com/mig-1g.5gb: 28} | {} |
          nvidia.com/gpu | {nvidia.com/gpu: 4, nvidia.com/gpu.shared: 16} | {} |
          amd.com/gpu | {amd.com/gpu: 8} | {} | 8
          """)
  void replicasAndSlicesAreNotCountedAsGpus(
      String resource, String capacity, String labels, Integer gpus) {
    JsonNode node =
        KubeJson.of(
            new Yaml()
                .load(
                    "{metadata: {labels: %s}, status: {capacity: %s}}"
                        .formatted(labels, capacity)));

    assertThat(new ClusterNode(node).share(resource, false).nodeGpus()).isEqualTo(gpus);
  }

  @Test
  void checkDoesNotDropCasesForAJob() {
    Run run = Run.in(folder, "check", "cases", "--kube-job", "job.yaml");

    assertThat(run.err()).contains("runs that Job alone");
    assertThat(run.exitCode()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gpu",
        "!gpu",
        "a==b, c != d",
        "nvidia.com/gpu.count>4",
        "a=",
        "pool in (a, b),zone notin(c)"
      })
  void everyFormOfSelectorIsTaken(String selector) {
    assertThat(Run.in(folder, "dispatch", "--dry-run", "--kube-selector", selector).exitCode())
        .isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "'', no Kubernetes cluster to use",
    "127.0.0.1://127.0.0.1, not an http or https address"
  })
  void aKubeconfigThatCannotServeStopsTheCommandBeforeAnyTargetRuns(String server, String message)
      throws IOException {
    if (!server.isEmpty()) {
      ControlPlane.kubeconfig(folder.resolve("config"), "{}", "{server: '" + server + "'}");
    }
    Files.writeString(
        folder.resolve("case.yml"),
        "{id: A, name: a, suite: a, steps: [{name: a, command: touch ran}]}");
    Map<String, String> environment = Map.of("KUBECONFIG", "config", "PATH", "/usr/bin:/bin");
    Run run =
        Run.in(folder, environment, "", false, "check case.yml --local --kube-node a".split(" "));
    assertThat(run.err()).contains(message);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(folder.resolve("ran")).doesNotExist();
  }

  @Test
  void aKubeconfigOfCommentsIsPassedOver() throws IOException {
    Files.writeString(folder.resolve("first"), "# Nothing yet.\n\n");
    ControlPlane.kubeconfig(folder.resolve("config"), "{}", "{server: 'https://127.0.0.1:1'}");
    assertThat(manifest("--kube-node a").at("/metadata/namespace").asText())
        .isEqualTo("runnerprobe");
  }

  @Test
  void aContainerThatTheClusterStoppedIsNotBlamed() {
    String sidecar =
        """
        status:
          initContainerStatuses: [{name: proxy, state: {terminated: {exitCode: 143}}}]
          containerStatuses: [{name: main, state: {terminated: {exitCode: 7}}}]
        """;
    String retry =
        """
        metadata: {deletionTimestamp: now}
        status:
          containerStatuses:
            - {name: main, state: {terminated: {exitCode: 137}}, lastState: {terminated: {exitCode: 7}}}
        """;
    for (String pod : List.of(sidecar, retry)) {
      assertThat(new Pod(KubeJson.of(new Yaml().load(pod))).failure())
          .hasMessage("The container main exited with 7.");
    }
  }

  @Test
  void aPluginsVariableWithNoNameIsAFinding() throws IOException {
    ControlPlane.kubeconfig(
        folder.resolve("config"),
        "{exec: {command: cloud-login, env: [{value: prod}]}}",
        "{server: 'https://127.0.0.1:1'}");
    assertThat(run("--kube-node gpu-01").out()).contains("kube-unauthorized", "under env:");
  }
}
