package dev.runnerprobe.transport.actions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.runnerprobe.testing.forge.FakeForge.Kind;
import dev.runnerprobe.testing.forge.ForgeFixture;
import dev.runnerprobe.testing.forge.Replies;
import dev.runnerprobe.text.InputException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What may be sent to a workflow. */
@Tag("slow")
class DispatchInputsTest extends ForgeFixture {
  @BeforeEach
  void startGithub() {
    start(Kind.GITHUB);
  }

  private void assertRefusedUnsent(String label, String words) {
    assertThatThrownBy(() -> probeAll("h100", label))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(words);
    assertThat(server.exchanges(DISPATCH)).isEmpty();
  }

  private void usePlainWith(String input) {
    actions.workflow(PLAIN, PLAIN_TEXT.replace("inputs:\n", "inputs:\n      " + input + "\n"));
    workflow = PLAIN;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"$(true)", "a`true`", "a\"b", "a;b", "a b", "a\n", "-a", "", "a,b", "${{ x }}"})
  void aLabelThatAShellWouldNoticeIsNotSent(String label) {
    workflow = PLAIN;
    assertRefusedUnsent(label, "not a plain runner label");
  }

  @ParameterizedTest
  @ValueSource(strings = {"linux.g5.4xlarge.nvidia.gpu", "gpu=h100/count:8", "8xH100_80GB"})
  void ordinaryLabelsArePlain(String label) throws Exception {
    workflow = PLAIN;
    actions.runner("gpu-03", label);
    assertAnsweredBy("gpu-03", probe(label));
  }

  @Test
  void ourWorkflowTakesALabelWithSpaces() throws Exception {
    actions.runner("gpu-03", "GPU (large)");
    assertAnsweredBy("gpu-03", probe("GPU (large)"));
  }

  @Test
  void aWorkflowOfOurNameThatPastesTheLabelTakesPlainOnesOnly() {
    actions.workflow(OURS, PLAIN_TEXT);
    assertRefusedUnsent("GPU (large)", "paste it into a shell");
  }

  @Test
  void theUsersOwnInputsGoAlong() throws Exception {
    usePlainWith("depth: {required: true}");
    inputs.put("depth", "3");
    probe("h100");
    assertThat(onlyRun().inputs()).isEqualTo(Map.of("runner", "h100", "depth", "3"));
  }

  @Test
  void aRequiredInputIsAskedFor() {
    usePlainWith("depth: {required: true}");
    assertRefusedUnsent("a100", "--input depth=VALUE");
  }

  @Test
  void anotherWorkflowsCanaryIsNeverSwitchedOn() throws Exception {
    usePlainWith("canary: {default: 'false'}");
    probe("h100");
    assertThat(onlyRun().inputs()).containsOnlyKeys("runner");
  }

  @ParameterizedTest
  @CsvSource({
    "colour, declares no input 'colour'",
    "runner, use --runner",
    "targets, use --runner"
  })
  void anInputThatIsUndeclaredOrChoosesTheMachineIsRefused(String name, String words) {
    inputs.put(name, "x");
    assertRefusedUnsent("a100", words);
  }

  @Test
  void inputsOverGithubsLimitAreRefused() {
    inputs.put("id", "x".repeat(65_535));
    assertRefusedUnsent("a100", "65,535");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0123456789abcdef0123456789abcdef01234567", "refs/pull/1/merge"})
  void aRefThatCannotRunIsRefused(String value) {
    ref = value;
    assertRefusedUnsent("a100", "branch or a tag");
  }

  @Test
  void aWorkflowsDisplayNameIsRefused() {
    workflow = "probe node";
    assertRefusedUnsent("a100", "file name");
  }

  @Test
  void aWorkflowWithAFixedLabelServesOnlyThat() throws Exception {
    actions.workflow(PLAIN, "on: workflow_dispatch\njobs: {a: {runs-on: [self-hosted, h100]}}");
    actions.jobsAskFor(sent -> List.of("h100"));
    workflow = PLAIN;
    assertRefusedUnsent("a100", "none of its inputs feeds runs-on");
    assertAnsweredBy("gpu-01", probe("h100"));
  }

  @Test
  void aWorkflowWithoutTheTriggerIsNotDispatched() throws Exception {
    actions.workflow(OURS, "on: push\njobs: {}");
    assertUnreachable("not-dispatchable", probe("h100"));
    assertThat(server.exchanges(DISPATCH)).isEmpty();
  }

  @Test
  void aWorkflowThatIsNotPushedSaysSo() throws Exception {
    workflow = "missing.yml";
    assertThat(assertUnreachable("workflow-not-found", probe("h100")).fix()).contains("push");
  }

  @ParameterizedTest
  @ValueSource(strings = {OURS, PLAIN})
  void aTokenThatMayNotReadFilesCanStillDispatch(String file) throws Exception {
    workflow = file;
    server.answer("GET ~/contents/.*", 1, Replies.error(403, "Resource not accessible"));
    assertAnsweredBy("gpu-01", probe("h100"));
  }
}
