package dev.runnerprobe.app.action;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.testing.FakeMachine;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.testing.kube.ControlPlane;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Advice for what the Docker action's container lacks, since nobody can install anything there. */
@Tag("slow")
class ActionContainerTest {
  @TempDir Path folder;

  private String said(Map<String, String> variables, String... words) {
    Map<String, String> environment = new HashMap<>(variables);
    environment.put("PATH", folder.toString());
    environment.put("HOME", folder.toString());
    Run run = Run.in(folder, environment, "", false, words);
    assertThat(run.exitCode()).isNotZero();
    return run.out() + run.err();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Host key verification failed.", "ci@gpu-01: Permission denied (publickey)."})
  void withoutKeysItSaysWhereTheyGo(String refusal) throws IOException {
    FakeMachine.tool(folder, "ssh", "#!/bin/sh\necho '" + refusal + "' >&2; exit 255");
    Map<String, String> inputs = Map.of("INPUT_SSH", "gpu-01");
    assertThat(said(inputs, "action")).contains("_github_home/.ssh");
    assertThat(said(inputs, "action", "--on-host")).contains("Fix:").doesNotContain("_github_home");
  }

  @Test
  void withoutTheExecPluginItPointsToAToken() throws IOException {
    ControlPlane.kubeconfig(
        folder.resolve("config"),
        "{exec: {apiVersion: client.authentication.k8s.io/v1, command: cloud-login, installHint: Install it.}}",
        "{server: 'https://127.0.0.1:1'}");
    Map<String, String> inputs = Map.of("INPUT_KUBE-NODE", "gpu-01", "KUBECONFIG", "config");
    assertThat(said(inputs, "action"))
        .contains("cloud-login", "kubectl create token")
        .doesNotContain("Install");
    assertThat(said(inputs, "dispatch", "--kube-node", "gpu-01")).contains("Install it.");
  }

  @Test
  void withoutAKubeconfigItSaysWhereOneCanBeSeen() {
    assertThat(said(Map.of("INPUT_KUBE-NODE", "gpu-01"), "action")).contains("in the workspace");
  }
}
