package dev.runnerprobe.app.init;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.config.Settings;
import dev.runnerprobe.config.SettingsFile;
import dev.runnerprobe.profile.ProfileDefinition;
import dev.runnerprobe.project.Checkout;
import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code init} makes of a project's files and workflows. */
class DeclarationsTest {
  private static final String WORKFLOW = ".github/workflows/test.yml";

  private final Path root;
  private final Checkout checkout;

  DeclarationsTest(@TempDir Path root) {
    this.root = root;
    checkout = new Checkout(root);
  }

  private static String job(String name, String runsOn, String command) {
    return "  %s:\n    runs-on: %s\n    steps:\n      - run: %s\n".formatted(name, runsOn, command);
  }

  private void workflow(String... jobs) {
    checkout.with(WORKFLOW, "on: push\njobs:\n" + String.join("", jobs));
  }

  private String init() {
    Run run = Run.in(root, "init");
    assertThat(run.exitCode()).as(run.err()).isZero();
    return run.out();
  }

  private Settings settings() {
    return SettingsFile.load(root, null, null);
  }

  private List<String> names() {
    return settings().profiles().stream().map(ProfileDefinition::name).toList();
  }

  @Test
  void writesBuildsAndRunnersWithTheirOriginAndAuditAgrees() throws IOException {
    checkout.with("requirements/cuda.txt", "numpy\ntorch==2.9.1+cu130\n");
    workflow(
        job("lint", "ubuntu-latest", "make lint"),
        job("wheel", "[self-hosted, cpu-builder]", "make"),
        job("a", "[self-hosted, Our-H100]", "pip install torch==2.9.1+cu130"),
        job("b", "[self-hosted, gpu, a10]", "pip install torch==2.8.0+cu126"),
        job("c", "[self-hosted, gpu, a10]", "pip install torch==2.8.0+cu129"),
        job("d", "[self-hosted, Our-H100]", "make"),
        job("e", "{group: GPU machines, labels: [l4]}", "make"));
    assertThat(init())
        .contains("with the profile requirements-cuda\n")
        .endsWith("--runner Our-H100\n");
    assertThat(Files.readString(root.resolve(SettingsFile.NAME)))
        .contains(
            "requirements-cuda:  # from requirements/cuda.txt:2",
            "Our-H100:  # from " + WORKFLOW + ":12");
    assertThat(names())
        .containsExactly("requirements-cuda", "torch==2.8.0+cu126", "torch==2.8.0+cu129");
    assertThat(settings().runners()).containsOnlyKeys("Our-H100", "gpu,a10", "GPU-machines-l4");
    assertThat(settings().expectation("our-h100").profile()).isEqualTo("requirements-cuda");
    assertThat(settings().expectation("gpu,a10").profile()).isNull();
    assertThat(settings().placements().get("GPU-machines-l4").group()).isEqualTo("GPU machines");
    assertThat(Run.in(root, "audit", "--fail-on", "warning").exitCode()).isZero();
    assertThat(init()).contains("runnerprobe.yml is up to date").doesNotContain("could add");
  }

  @Test
  void aProjectIsNeverToldToUseABuildThatItLacks() {
    for (String version : List.of("12.9.0", "13.0.1")) {
      checkout.with(
          "docker/Dockerfile." + version, "FROM nvidia/cuda:" + version + "-devel-ubuntu24.04\n");
    }
    checkout.with("requirements.txt", "torch\n");
    init();
    assertThat(names()).containsExactly("docker-12.9.0", "docker-13.0.1");
    Run run =
        Run.analyze(
            root,
            "| NVIDIA-SMI 550.54.15   Driver Version: 550.54.15   CUDA Version: 12.4 |\nGPU 0: NVIDIA A100-SXM4-80GB (UUID: GPU-0)\n");
    assertThat(run.node().path("profiles").findValuesAsText("name"))
        .containsExactlyInAnyOrderElementsOf(names());
  }

  @Test
  void leavesOutWhatIsNotTheProjectsAndWhatRepeats() {
    for (String file :
        List.of(
            "examples/a/requirements.txt",
            "docs/requirements.txt",
            "requirements-docs.txt",
            "third_party/b/requirements.txt",
            "notes.txt")) {
      checkout.with(file, "torch==2.1.0+cu118\n");
    }
    checkout
        .with("Dockerfile", "FROM nvidia/cuda:12.8.1-devel-ubuntu24.04\n")
        .with("docker/Dockerfile.ubi", "FROM nvcr.io/nvidia/cuda:12.8.0-runtime-ubi9\n")
        .with("broken/pyproject.toml", "[project\n");
    assertThat(init()).contains("broken/pyproject.toml was left out", "with your label");
    assertThat(names()).containsExactly("docker");
  }

  @Test
  void aLongListKeepsEachCudaVersion() {
    for (int minor = 0; minor < 20; minor++) {
      checkout.with(
          "requirements-v" + (char) ('a' + minor) + ".txt", "torch==2." + minor + ".0+cu128\n");
    }
    checkout.with("deep/down/requirements.txt", "torch==2.9.1+cu130\n");
    assertThat(init()).contains("9 more were left out");
    assertThat(names()).hasSize(12).contains("requirements-deep-down");
  }

  @Test
  void anOpenRequirementCountsWhereThereIsNothingElse() {
    checkout.with("pyproject.toml", "[project.optional-dependencies]\ngpu = ['torch>=2.4']\n");
    init();
    assertThat(names()).containsExactly("pyproject-gpu");
  }

  @Test
  void anOpenRequirementCountsForAVendorThatHasNoOtherBuild() {
    checkout
        .with("requirements.txt", "torch>=2.4\n")
        .with("requirements-rocm.txt", "torch==2.8.0+rocm6.4\n")
        .with("requirements-windows.txt", "torch==2.8.0+cu128\n");
    init();
    assertThat(names()).containsExactly("requirements", "requirements-rocm");
  }

  @Test
  void takesWhatHostedJobsCompileAndTheLabelsThatAreGivenToOtherWorkflows() {
    checkout.with("Dockerfile", "ARG V=12.6.3\nFROM nvidia/cuda:$V-base-ubi9\n");
    workflow(
        job("image", "ubuntu-latest", "docker build --build-arg V=13.0.1 ."),
        job("win", "[self-hosted, windows, gpu-a10]", "make"),
        """
          wheel:
            runs-on: ubuntu-latest
            strategy: {matrix: {cuda: ["12.9", "13.1"]}}
            steps: [{run: make}]
          kernels:
            runs-on: ubuntu-latest
            container: nvidia/cuda:12.8.1-devel-ubi9
            env: {TORCH_CUDA_ARCH_LIST: 9.0a}
            steps: [{run: make}]
          test:
            uses: others/ci/.github/workflows/job.yml@main
            with: {runner: linux.g5.4xlarge, cuda-version: "12.9"}
          upload:
            uses: others/ci/.github/workflows/job.yml@main
            with: {upload: cu118}
        """);
    assertThat(init()).endsWith("--runner linux.g5.4xlarge\n");
    assertThat(names())
        .containsExactly("docker", "cuda129", "docker-cuda13.0", "cuda131", "workflow-test");
    assertThat(settings().profiles().get(4).archs()).containsExactly("9.0a");
    assertThat(settings().expectation("linux.g5.4xlarge").profile()).isEqualTo("cuda129");
  }

  @Test
  void listingTheImagesOfOneLabelGivesAuditNothingNew() {
    workflow(
        Stream.of("24.12", "25.01")
            .map(
                tag ->
                    job("on-" + tag.substring(0, 2), "[self-hosted, a6000]", "pytest")
                        + "    container: {image: 'nvcr.io/nvidia/pytorch:%s-py3', options: --gpus all}\n"
                            .formatted(tag))
            .toArray(String[]::new));
    Run before = Run.in(root, "audit", "--format", "json");
    init();
    assertThat(names()).hasSize(2);
    assertThat(Run.in(root, "audit", "--format", "json").out().contains("profile-disagreement"))
        .isEqualTo(before.out().contains("profile-disagreement"));
  }

  @Test
  void settingsThatExistAreKeptAndWhatTheyLackIsShown() {
    checkout
        .with("requirements.txt", "torch==2.9.1+cu130\n")
        .with(SettingsFile.NAME, "# ours\nrunners: {big one: {count: 8}}\n");
    assertThat(init())
        .contains("you could add, under profiles:", "deps: torch==2.9.1+cu130")
        .endsWith("--runner 'big one'\n");
    assertThat(root.resolve(SettingsFile.NAME))
        .hasContent("# ours\nrunners: {big one: {count: 8}}\n");
  }

  @Test
  void oddNamesStayText() {
    String folder = "a \"b\": #c\n$(d)\\";
    checkout.with(folder + "/requirements.txt", "torch==2.9.1+cu130\n");
    workflow(
        job("a", "'gpu: #1; ls'", "make"), job("b", "'null'", "pip install torch==2.9.1+cu130"));
    assertThat(init()).endsWith("--runner 'gpu: #1; ls'\n");
    assertThat(settings().runners()).containsOnlyKeys("gpu: #1; ls", "null");
    assertThat(names()).hasSize(1);
    assertThat(String.join("\n", settings().profiles().get(0).use()))
        .isEqualTo("pip install -r '" + folder + "/requirements.txt'");
  }
}
