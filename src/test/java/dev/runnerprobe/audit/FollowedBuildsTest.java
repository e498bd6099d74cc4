package dev.runnerprobe.audit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.probe.ProbeWorkflow;
import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Builds that a job names only through its commands, the project's files or an earlier job. */
class FollowedBuildsTest {
  private static final String CUDA_13 = "nvidia/cuda:13.0.0-base-ubuntu24.04";
  private static final String LEGS =
      """
      [{"runner": "h100", "backend": "cu130"},
       {"runner": "a100", "backend": "cu126", "enabled": false}]""";

  @TempDir Path parent;
  private Path folder;

  @BeforeEach
  void writeProject() throws IOException {
    folder = Files.createDirectories(parent.resolve("project/.git")).resolve("..").normalize();
    write(
        "pyproject.toml",
        """
        [project]
        name = "demo"
        optional-dependencies = {gpu = ["torch==2.8.0"], cpu = ["torch==2.8.0"]}
        [tool.uv]
        sources.torch = [{index = "gpu", extra = "gpu"}, {index = "cpu", extra = "cpu"}]
        index = [
          {name = "gpu", url = "https://download.pytorch.org/whl/cu129", explicit = true},
          {name = "cpu", url = "https://download.pytorch.org/whl/cpu", explicit = true},
        ]
        """);
    write("pins.txt", "torch==2.11.0\n");
    write("Dockerfile", "ARG V=12.8.0\nFROM nvidia/cuda:$V-base-ubuntu24.04\n");
    write("ci/legs.json", LEGS);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).resolve("..").normalize());
    Files.writeString(folder.resolve(name), text);
  }

  private void workflow(String jobs) throws IOException {
    write(".github/workflows/a.yml", "on: push\njobs:\n" + jobs.indent(2));
  }

  private void script(String label, String script) throws IOException {
    workflow("test:\n  runs-on: " + label + "\n  steps:\n  - run: |\n" + script.indent(6));
  }

  /** A job whose matrix is what an earlier job's script puts in {@code $LEGS}. */
  private void matrixFrom(String script) throws IOException {
    workflow(
        """
        load:
          runs-on: ubuntu-latest
          outputs: {legs: "${{ steps.s.outputs.legs }}"}
          steps:
          - id: s
            run: |
              %s
              echo "legs=$LEGS" >> "$GITHUB_OUTPUT"
        test:
          needs: load
          strategy: {matrix: {include: "${{ fromJSON(needs.load.outputs.legs) }}"}}
          runs-on: ${{ matrix.runner }}
          steps: [{run: "./setup.sh ${{ matrix.backend }}"}]
        """
            .formatted(script));
  }

  private List<String> rows(String list, String keys, String... flags) {
    Run run =
        Run.in(
            folder,
            Stream.concat(Stream.of("audit", "--format", "json"), Stream.of(flags))
                .toArray(String[]::new));
    assertThat(run.exitCode()).as(run.err()).isLessThan(2);
    return run.json()
        .path(list)
        .valueStream()
        .map(
            row ->
                Stream.of(keys.split(" ")).map(key -> row.get(key).asText()).collect(joining(" ")))
        .toList();
  }

  private List<String> pairs() {
    return rows("mappings", "label profile").stream().distinct().toList();
  }

  private void probe(String label, String gpu, String capability, String driver, String cuda) {
    ProbeLog machine = ProbeLog.nvidia(gpu, capability, driver, cuda);
    Run.analyze(folder, machine, "--label", label, "--save", "fleet.json");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      uv sync --extra gpu                                        => torch==2.8.0+cu129
      uv sync --extra cu130                                      => cu130
      pip install -r pins.txt                                    => torch==2.11.0
      pip install torch==2.6.0; pip install torch==2.11.0        => torch==2.11.0
      pip install torch==2.11.0; pytest; pip uninstall -y torch  => torch==2.11.0
      pip install -r pins.txt -i https://download.pytorch.org/whl/cu126 => cu126
      pip install 'jax[cuda13]'                                  => jax[cuda13]
      pip install cupy-cuda12x                                   => cupy-cuda12x
      pip install cudf-cu12==25.6.0                              => cudf-cu12==25.6.0
      pip install onnxruntime-gpu==1.22.0                        => onnxruntime-gpu==1.22.0
      pip install vllm==0.11.0                                   => vllm==0.11.0
      pip install ours -i https://me:pw@example.com/whl/cu129    => https://example.com/whl/cu129
      conda install cuda-version=13.0                            => cuda-version=13.0
      TORCH_CUDA_ARCH_LIST=8.0 pip install -e . && pytest        => TORCH_CUDA_ARCH_LIST=8.0
      cmake -B b -DGPU_TARGETS=gfx942; ctest                     => GPU_TARGETS=gfx942
      cmake -B b -D CMAKE_CUDA_ARCHITECTURES=80-real; ctest      => CMAKE_CUDA_ARCHITECTURES=80-real
      /usr/bin/docker run --gpus=all -e A=b vllm/vllm-openai:v0.11.0 => vllm/vllm-openai:v0.11.0
      docker build -t ci .; docker run --gpus all ci             => ci (nvidia/cuda:12.8.0-base-ubuntu24.04)
      docker build -t a --build-arg V=13.0.0 .; docker tag a b; docker run --gpus all b => b (nvidia/cuda:13.0.0-base-ubuntu24.04)
      docker run --gpus all a/b:1 sh -c 'pip list | grep x'      => a/b:1
      ssh -T git@example.com; pip install -r pins.txt            => torch==2.11.0
      """)
  void seesWhatACommandInstallsOrStarts(String script, String build) throws IOException {
    script("rack-4", script);
    assertThat(pairs()).containsExactly("rack-4 " + build);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      echo docker run --gpus all a/b:1 make build                => no GPU build was found
      uv sync --extra cpu                                        => no GPU build was found
      ./install_torch.sh; pip install -r pins.txt                => no GPU build was found
      sed -i s/2.11/2.6/ pins.txt; pip install -r pins.txt       => no GPU build was found
      pip install torch==2.11.0; pip uninstall -y torch          => no GPU build was found
      pip install --dry-run torch==2.11.0+cu130                  => no GPU build was found
      uv pip compile pins.txt --torch-backend=cu130              => no GPU build was found
      pip install vllm==0.11.0 --no-binary vllm                  => no GPU build was found
      TORCH_CUDA_ARCH_LIST=8.0 pip wheel .; cp -r tests out      => no GPU build was found
      cmake -DCMAKE_CUDA_ARCHITECTURES=80 -DBUILD_TESTS=OFF .    => no GPU build was found
      docker run nvidia/cuda:13.0.0-base-ubuntu24.04 nvcc a.cu   => no GPU build was found
      pip install torch==2.11.0; pip install -U torch            => it pins no release of torch
      pip install dist/*.whl                                     => a wheel that the repository lacks
      uv sync --extra $FLAVOUR                                   => what it installs is known only at run time
      docker run --gpus all $IMAGE                               => the image is known only at run time
      docker build -t a .; docker build -t a --build-arg V=13.0.0 .; docker run --gpus all a => its Dockerfile does not show
      docker build -t a -f Other .; docker run --gpus all a      => its Dockerfile does not show
      pip install torch==2.11.0 || true                          => only a run can tell whether it uses torch==2.11.0
      ! docker run --gpus all nvidia/cuda:13.0.0-base-ubuntu24.04 => only a run can tell
      ssh far pip install torch==2.11.0+cu130                    => on another machine
      """)
  void saysWhyACommandGivesNoMapping(String script, String reason) throws IOException {
    script("h100", script);
    assertThat(pairs()).isEmpty();
    assertThat(rows("left_out", "label job reason"))
        .singleElement()
        .asString()
        .startsWith("h100 test ")
        .contains(reason);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"modal run -m ci.tests", "sky launch a.yml", "kubectl -n ci apply -f a.yml"})
  void aJobThatOnlyStartsWorkElsewhereSendsItsLabelNothing(String command) throws IOException {
    script("gateway", "export CUDA_VERSION=13.0\n" + command);
    assertThat(pairs()).isEmpty();
    assertThat(rows("left_out", "reason")).containsExactly(RemoteWork.REASON);
    script("gateway", "export CUDA_VERSION=13.0\n" + command + "\npytest");
    assertThat(pairs()).containsExactly("gateway cuda130");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
      pip install torch==2.11.0                                  => incompatible
      pip install torch==2.7.1                                   => native
      pip install cupy-cuda13x                                   => incompatible
      uv sync --extra cu13                                       => incompatible
      cmake -DCMAKE_CUDA_ARCHITECTURES=75-real .; ctest          => incompatible
      cmake -DCMAKE_CUDA_ARCHITECTURES=75 .; ctest               => unknown
      docker build -t a .; docker run --gpus all a               => native
      docker run --gpus all example.com/ours:1                   => unknown
      """)
  void judgesEachKindOfBuild(String script, String fit) throws IOException {
    probe("rtx", "NVIDIA GeForce RTX 4090", "8.9", "570.133.07", "12.8");
    script("rtx", script);
    assertThat(rows("mappings", "fit", "--inventory", "fleet.json")).containsExactly(fit);
  }

  @Test
  void aCommittedWheelIsABuildOfItsOwn() throws IOException {
    write("wheels/ops-1-cp312-abi3-linux_x86_64.whl", "not a zip");
    write("wheels/tool-1-py3-none-any.whl", "");
    script(
        "h100", "cd wheels; pip install tool-1-py3-none-any.whl ops-1-cp312-abi3-linux_x86_64.whl");
    probe("h100", "NVIDIA H100 PCIe", "9.0", "570.133.07", "12.8");
    assertThat(rows("mappings", "profile fit", "--inventory", "fleet.json"))
        .containsExactly("wheels/ops-1-cp312-abi3-linux_x86_64.whl unknown");
  }

  @Test
  void seesAServiceThatHasGpus() throws IOException {
    workflow(
        """
        test:
          runs-on: h100
          services:
            model: {image: "vllm/vllm-openai:v0.11.0", options: --gpus all}
            db: {image: "example/db:16", options: --health-cmd "db ready"}
          steps: [{run: pytest}]
        """);
    assertThat(rows("mappings", "profile line")).containsExactly("vllm/vllm-openai:v0.11.0 6");
  }

  @Test
  void anImageThatOneWorkflowPushesIsKnownInAnother() throws IOException {
    write(
        ".github/workflows/image.yml",
        """
        on: push
        jobs:
          push:
            runs-on: h100
            steps:
            - uses: docker/build-push-action@v6
              with: {push: true, tags: "ours/ci:latest,ours/ci:cpu", build-args: V=13.0.0}
        """);
    workflow("test: {runs-on: a100, container: ours/ci, steps: [{run: pytest}]}");
    assertThat(pairs()).containsExactly("a100 ours/ci (" + CUDA_13 + ")");
    assertThat(rows("left_out", "job")).isEmpty();
    workflow("test: {runs-on: a100, container: 'ours/ci:cpu', steps: [{run: pytest}]}");
    assertThat(pairs()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "LEGS=$(jq -c 'map(select(.enabled != false))' ci/legs.json)",
        "cd ci; LEGS=$(jq -c '.[:1]' < legs.json)",
        "LEGS=$(python3 choose.py ci/legs.json)"
      })
  void followsAMatrixFromACommittedFile(String script) throws IOException {
    matrixFrom(script);
    assertThat(pairs()).containsExactly("h100 cu130");
    write("ci/legs.json", "\uFEFF" + LEGS.replace("\n", "\r\n"));
    assertThat(pairs()).containsExactly("h100 cu130");
  }

  @Test
  void aFileThatIsMalformedTooLargeOrOutsideTheRepositoryGivesNoMatrix() throws IOException {
    write("cut.json", LEGS.substring(0, 50));
    write("large.json", LEGS + " ".repeat(1 << 20));
    Files.createSymbolicLink(
        folder.resolve("link.json"), Files.writeString(parent.resolve("outside.json"), LEGS));
    for (String name : List.of("cut", "large", "link", "../outside", "missing")) {
      matrixFrom("LEGS=$(jq -c . " + name + ".json)");
      assertThat(pairs()).as(name).isEmpty();
      assertThat(rows("left_out", "reason"))
          .containsExactly("its labels are known only at run time");
    }
  }

  @Test
  void theProbesWorkflowIsNotListedAsUnjudged() throws IOException {
    write(".github/workflows/runnerprobe.yml", ProbeWorkflow.text());
    assertThat(rows("left_out", "reason")).isEmpty();
  }

  @Test
  void aScriptsWaysAreNotMixed() throws IOException {
    workflow(
        """
        pick:
          runs-on: ubuntu-latest
          outputs: {label: "${{ steps.s.outputs.label }}", build: "${{ steps.s.outputs.build }}"}
          steps:
          - id: s
            run: |
              case "$GPU" in V100) L=v100 B=cu126 ;; *) L=h100 B=cu130 ;; esac
              { echo "label=$L"; echo "build=$B"; } >> "$GITHUB_OUTPUT"
        test:
          needs: pick
          runs-on: ${{ needs.pick.outputs.label }}
          env: {BACKEND: "${{ needs.pick.outputs.build }}"}
          steps: [{run: make}]
        """);
    assertThat(pairs()).containsExactly("h100 cu130", "v100 cu126");
  }

  @Test
  void auditFollowsAConstantOutputAndThePlanLeavesItUnknown() throws IOException {
    workflow(
        """
        pick:
          runs-on: ubuntu-latest
          outputs: {image: "${{ steps.s.outputs.image }}"}
          steps: [{id: s, run: 'echo "image=%s" >> "$GITHUB_OUTPUT"'}]
        test:
          needs: pick
          runs-on: h100
          container: ${{ needs.pick.outputs.image }}
          steps: [{run: make}]
        """
            .formatted(CUDA_13));
    assertThat(pairs()).containsExactly("h100 " + CUDA_13);
    assertThat(Run.in(folder, "workflow", "plan", ".github/workflows/a.yml").out())
        .contains("needs.pick.outputs.image")
        .doesNotContain(CUDA_13);
  }

  @Test
  void aRunnerGroupIsJudgedOnceTheSettingsNameIt() throws IOException {
    workflow("test: {runs-on: {group: Big}, container: '" + CUDA_13 + "', steps: [{run: make}]}");
    probe("big", "NVIDIA GeForce RTX 4090", "8.9", "570.133.07", "12.8");
    assertThat(rows("mappings", "label fit reason", "--inventory", "fleet.json"))
        .singleElement()
        .asString()
        .startsWith("group:big not-probed")
        .contains("name the runner group");
    write(".github/runnerprobe.yml", "runners: {big: {group: Big, labels: []}}\n");
    assertThat(rows("findings", "id", "--inventory", "fleet.json"))
        .containsExactly("profile-cannot-run");
  }

  @ParameterizedTest
  @CsvSource({"true, 1", "false, 0"})
  void anActionsInputCountsOnlyIfItsBranchIsTaken(boolean install, int mappings)
      throws IOException {
    write(
        "setup/action.yml",
        """
        runs:
          using: composite
          steps:
          - shell: bash
            run: |
              if [ ${{ inputs.install }} = true ]; then
                ./get ${{ inputs.cuda }}
              fi
        """);
    workflow(
        "test: {runs-on: h100, steps: [{uses: ./setup, with: {cuda: cu128, install: "
            + install
            + "}}]}");
    assertThat(pairs()).hasSize(mappings);
  }

  @Test
  void aBuildFromAnExpressionIsPlacedInItsOwnScript() throws IOException {
    workflow(
        """
        test:
          runs-on: h100
          strategy: {matrix: {v: ['130']}}
          steps:
          - run: |
              true
              pip install torch -i https://download.pytorch.org/whl/cu${{ matrix.v }}
        other: {name: cu130, runs-on: ubuntu-latest, steps: [{run: make}]}
        """);
    assertThat(rows("mappings", "profile line")).containsExactly("cu130 9");
  }

  @Test
  void theTextSaysWhyEachMappingIsUnjudged() throws IOException {
    workflow(
        """
        a: {runs-on: h100, steps: [{run: docker run --gpus all example.com/ours:1}]}
        b: {runs-on: a100, env: {B: cu128}, steps: [{run: make}]}
        c: {runs-on: l40s, steps: [{run: ./ci.sh}]}
        """);
    assertThat(Run.in(folder, "audit").out()).contains("Every mapping: there is no inventory");
    probe("h100", "NVIDIA H100 PCIe", "9.0", "570.133.07", "12.8");
    assertThat(Run.in(folder, "audit", "--inventory", "fleet.json").out())
        .contains(
            "example.com/ours:1 on h100: ",
            "a100: not probed",
            "c (.github/workflows/a.yml:5): no GPU build");
    write(".github/runnerprobe.yml", "runners: {l40s: {profile: cu128}}\n");
    assertThat(rows("left_out", "job")).isEmpty();
  }
}
