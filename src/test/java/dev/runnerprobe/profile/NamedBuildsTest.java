package dev.runnerprobe.profile;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.runnerprobe.facts.Machine;
import dev.runnerprobe.testing.ProbeLog;
import dev.runnerprobe.testing.Run;
import dev.runnerprobe.text.Decoding;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Builds as users type them: their fit, what it rests on, and what to type for them. */
class NamedBuildsTest {
  private static final String INDEX = "https://download.pytorch.org/whl/";

  @TempDir Path folder;

  private JsonNode judge(String capability, String driver, String spec) {
    String cuda = driver.equals("570") ? "12.8" : "13.0";
    ProbeLog machine = ProbeLog.nvidia("NVIDIA Test", capability, driver + ".86.15", cuda);
    return Run.analyze(folder, machine, "--no-fetch", "--profile", spec.replace("$/", INDEX))
        .node()
        .at("/profiles/0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      9.0  | 570 | torch==2.10.0                                   | native       | table
      9.0  | 570 | Torch == 2.11.*                                 | incompatible | table
      9.0  | 580 | torch==2.11.0                                   | native       | table
      9.0  | 570 | torch 2.5.1                                     | native       | table
      9.0  | 570 | torch>=2.1, <2.6                                | native       | table
      9.0  | 570 | torch~=2.4.0                                    | native       | table
      9.0  | 570 | torch~=2.4                                      | unknown      | table
      9.0  | 570 | torch<2                                         | incompatible | table
      9.0  | 570 | torch==2.99.0                                   | unknown      | name
      9.0  | 570 | torch==2.9.0.dev20250801+cu128                  | native       | table
      8.6  | 570 | torch==1.12.1                                   | incompatible | table
      8.6  | 570 | torch==1.12.1 --extra-index-url $/cu113         | native       | table
      8.6  | 570 | torch==1.12.1 --extra-index-url $/cu128         | incompatible | table
      9.0  | 570 | torch --extra-index-url $/cu118                 | unknown      | table
      9.0  | 570 | pip install torch numpy -i $/cu126              | native       | table
      9.0  | 570 | uv add torch==2.11.0 --torch-backend=cu128      | native       | table
      12.0 | 570 | download.pytorch.org/whl/cu126                  | incompatible | table
      9.0  | 570 | torch cu128                                     | native       | table
      9.0  | 570 | pip install "jax[cuda12]>=0.5" numpy            | minor-compat | table
      7.0  | 580 | jax[cuda13]                                     | incompatible | table
      9.0  | 570 | cupy_cuda12x==13.6.0                            | native       | table
      9.0  | 570 | cupy-cuda13x[ctk]                               | incompatible | table
      12.0 | 580 | tensorflow[and-cuda]>=2.16,<2.19                | incompatible | table
      9.0  | 570 | onnxruntime-gpu==1.26.0                         | native       | table
      9.0  | 570 | torch==2.10.0+cu128 onnxruntime-gpu==1.27.0     | incompatible | table
      9.0  | 570 | vllm==0.22.0 --torch-backend=cu129              | incompatible | table
      9.0  | 570 | vllm --torch-backend=cu129                      | unknown      | table
      9.0  | 570 | torch==2.10.0+cu128 vllm                        | native       | table
      9.0  | 570 | vllm==0.25.1 --extra-index-url https://wheels.vllm.ai/0.25.1/cu129 | minor-compat | table
      9.0  | 570 | sglang[all]==0.5.12.post1                       | incompatible | table
      6.0  | 570 | cuml-cu12==25.10.*                              | incompatible | table
      6.0  | 570 | rapids=25.10 cuda-version=12.9                  | incompatible | table
      9.0  | 570 | cuda-version 12.8                               | native       | table
      9.0  | 570 | cuda-version>=12,<13.0a0                        | minor-compat | table
      9.0  | 570 | pytorch-gpu =2.7.1 cuda126*                     | native       | table
      9.0  | 570 | tensorrt-cu13                                   | incompatible | name
      9.0  | 570 | tensorrt-cu12                                   | unknown      | name
      9.0  | 570 | nvidia-cutlass-dsl[cu13]==4.7.0                 | incompatible | name
      9.0  | 570 | cuda-bindings>=13.0.0,<14.0.0                   | incompatible | name
      9.0  | 570 | cuda-bindings>=12                               | unknown      | name
      9.0  | 570 | nvcr.io/nvidia/l4t-jetpack:r36.4.0              | incompatible | name
      9.0  | 570 | xformers                                        | unknown      | name
      9.0  | 570 | nvcr.io/nvidia/pytorch:23.03-py3                | native       | table
      8.9  | 570 | nvcr.io/nvidia/pytorch:22.06-py3                | unknown      | table
      9.0  | 570 | nvcr.io/nvidia/pytorch:22.06-py3                | incompatible | table
      7.0  | 570 | nvcr.io/nvidia/pytorch:25.01-py3                | incompatible | table
      12.0 | 570 | pytorch/pytorch:2.6.0-cuda12.6-cudnn9-runtime   | incompatible | table
      9.0  | 570 | vllm/vllm-openai:v0.11.0                        | native       | table
      9.0  | 570 | vllm/vllm-openai:latest                         | unknown      | name
      9.0  | 570 | nvidia-cuda128                                  | native       | name
      """)
  void judges(String capability, String driver, String spec, String fit, String basis) {
    JsonNode profile = judge(capability, driver, spec);
    assertThat(profile.get("fit").asText()).as(profile.toString()).isEqualTo(fit);
    assertThat(profile.get("basis").asText()).isEqualTo(basis);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      torch==2.10.0                          | pip install torch==2.10.0
      torch>=2.1,<2.6                        | pip install 'torch>=2.1,<2.6'
      torch==2.10.0+cu128                    | pip install torch==2.10.0+cu128 --index-url $/cu128
      cu126                                  | pip install torch --index-url $/cu126
      $/nightly/cu130                        | pip install torch --pre --index-url $/nightly/cu130
      $/cu100/torch-1.0.1-cp37-cp37m-any.whl | pip install $/cu100/torch-1.0.1-cp37-cp37m-any.whl
      jax[cuda12]                            | pip install 'jax[cuda12]'
      cuda-version==12.8                     | conda install cuda-version==12.8
      pytorch pytorch-cuda=12.1              | conda install -c pytorch -c nvidia pytorch pytorch-cuda=12.1
      rapids=25.10 cuda-version=12.9         | conda install -c rapidsai -c conda-forge rapids=25.10 cuda-version=12.9
      nvcr.io/nvidia/pytorch:24.12-py3       | docker pull nvcr.io/nvidia/pytorch:24.12-py3
      cu122                                  |
      torch==2.5.1+cu130                     |
      torch==2.9.0.dev20250801+cu128         |
      torch=2.5.1                            |
      vllm==0.22.0+cu129                     |
      """)
  void saysWhatToTypeAndMakesNothingUp(String spec, String line) {
    assertThat(use(judge("9.0", "580", spec)))
        .isEqualTo(line == null ? List.of() : List.of(line.replace("$/", INDEX)));
  }

  @ParameterizedTest
  @CsvSource({
    "npu-smi-hbm, quay.io/ascend/vllm-ascend:v0.11.0, native",
    "npu-smi-hbm, quay.io/ascend/vllm-ascend:v0.11.0rc1-a3, incompatible",
    "npu-smi-hbm, ascendai/cann:8.2.rc1-910b-ubuntu22.04-py3.11, native",
    "npu-smi-hbm, torch_npu, native",
    "npu-smi-chips, quay.io/ascend/vllm-ascend:main, incompatible",
    "npu-smi-chips, quay.io/ascend/vllm-ascend:v0.10.0rc1-310p-openeuler, native",
    "xpu-smi-intel, intel/vllm:0.10.2-xpu, native",
    "xpu-smi-intel, torch==2.9.0+xpu, native",
    "xpu-smi-intel, torch==2.9.0, incompatible"
  })
  void judgesOtherVendorsByTheChip(String output, String spec, String fit) {
    String paste = Decoding.resource(NamedBuildsTest.class, "/vendors/" + output + ".txt");
    assertThat(Run.analyze(folder, paste, "--no-fetch", "--profile", spec).fit(spec))
        .isEqualTo(fit);
  }

  @Test
  void aPackageIsJudgedForX86WhereNoCpuIsShown() {
    String spec = "vllm/vllm-openai:v0.11.0";
    ProbeLog a100 = ProbeLog.nvidia("NVIDIA A100-SXM4-80GB", "8.0", "580.82.07", "13.0");
    Run run = Run.analyze(folder, a100.without("system"), "--profile", spec);
    assertThat(run.fit(spec)).isEqualTo("native");
    assertThat(run.reason(spec)).contains("x86_64 is assumed");
  }

  @Test
  void aToolkitGetsTheMachinesTargetsIfItHasThem() {
    assertThat(use(judge("8.9", "580", "nvidia-cuda128")))
        .containsExactly(
            "export TORCH_CUDA_ARCH_LIST=8.9",
            "export CUDAARCHS=89 # sets CMAKE_CUDA_ARCHITECTURES");
    assertThat(use(judge("12.0", "580", "nvidia-cuda124"))).isEmpty();
  }

  @Test
  void anIndexsLoginStaysOutOfUse() {
    assertThat(use(judge("9.0", "580", "https://me:secret@mirror.example.org/pytorch/whl/cu128")))
        .containsExactly(
            "pip install torch --index-url https://mirror.example.org/pytorch/whl/cu128");
  }

  @Test
  void pypisTorchNamesAnIndexWhoseWheelRuns() {
    assertThat(judge("9.0", "570", "torch==2.11.0").get("reason").asText())
        .endsWith("torch 2.11+cu129 from PyTorch's index runs here");
  }

  @Test
  void aWheelWithNoTagHasTheCudaOfItsFolder() {
    assertThat(
            Profiles.stack(Candidates.spec(INDEX + "cu100/torch-1.0.1.post2-cp35-cp35m-any.whl")))
        .isEqualTo("nvidia 10.0");
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '`',
      value = {
        "dist/a b.whl, pip install 'dist/a b.whl'",
        "a-1.0-0.conda, conda install a-1.0-0.conda",
        "libkernels.so,"
      })
  void aFileIsInstalledAndGetsNoTargets(String path, String line) {
    Profile file = ProfileResolver.resolve(ProfileDefinition.ofFile(path));
    assertThat(Usage.lines(file, Machine.UNKNOWN))
        .isEqualTo(line == null ? List.of() : List.of(line));
  }

  @Test
  void aLineToTypeHasNoLoginOrQueryOfAnAddress() {
    String spec =
        "torch @ https://me:word@127.0.0.1:1/torch-2.7.0%2Bcu128-cp312-cp312-linux_x86_64.whl?sig=abc#sha256=12";
    List<String> lines =
        Usage.lines(ProfileResolver.resolve(ProfileDefinition.named(spec)), Machine.UNKNOWN);
    assertThat(String.join("\n", lines))
        .contains("127.0.0.1:1/torch-2.7.0", ".whl#sha256=12")
        .doesNotContain("word", "sig=");
  }

  private static List<String> use(JsonNode profile) {
    return profile.get("use").valueStream().map(JsonNode::asText).toList();
  }
}
