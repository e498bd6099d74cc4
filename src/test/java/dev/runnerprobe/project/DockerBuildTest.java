package dev.runnerprobe.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DockerBuildTest {
  private final Checkout checkout;

  DockerBuildTest(@TempDir Path root) {
    checkout = new Checkout(root);
  }

  private static final String STAGES =
      """
      # syntax=docker/dockerfile:1
      ARG CUDA=12.8.1
      ARG MIRROR
      ARG BASE=${MIRROR}nvidia/cuda:${CUDA}
      FROM --platform=linux/amd64 ${BASE}-devel-ubuntu22.04 AS Build
      ARG list='8.0 9.0+PTX'
      ENV TORCH_CUDA_ARCH_LIST=${list}

      from ${BASE}-runtime-ubuntu22.04 as serve
      ARG CUDA
      ARG PIP_INDEX_URL
      WORKDIR /app
      COPY requirements/cuda.txt /tmp/needs.txt
      COPY --from=build /wheels /wheels
      RUN --mount=type=cache,target=/root/.cache \\
          # The index follows the image.
          pip install -r /tmp/needs.txt \\

            --index-url INDEX/cu$(echo $CUDA | cut -d. -f1,2 | tr -d '.')
      FROM serve
      """;

  private String content(String text) {
    return checkout.with("Dockerfile", text).command("docker build .");
  }

  @Test
  void followsArgumentsStagesAndCopiedFiles() {
    checkout.with("requirements/cuda.txt", "torch==2.8.0\n").with("docker/Dockerfile.gpu", STAGES);
    assertThat(checkout.builds("docker/Dockerfile.gpu"))
        .containsExactly(
            "docker-gpu: nvidia/cuda:12.8.1-runtime-ubuntu22.04 torch==2.8.0+cu128 8.0 8.6 9.0 10.0 12.0"
                + " | docker build -f docker/Dockerfile.gpu .");
    String build = "docker build -f docker/Dockerfile.gpu . ";
    assertThat(checkout.command(build + "--build-arg list=7.5 --target build"))
        .isEqualTo("nvidia/cuda:12.8.1-devel-ubuntu22.04 7.5");
    assertThat(checkout.command(build + "--build-arg CUDA=$X")).isEmpty();
    assertThat(checkout.command(build + "--target absent")).isEmpty();
  }

  @Test
  void aCommandKeepsOnlyTheArgumentsThatMakeTheBuild() {
    checkout.with("requirements/cuda.txt", "torch==2.8.0\n").with("Dockerfile", STAGES);
    Build build =
        checkout
            .project()
            .ofCommand(
                checkout.root(),
                "docker buildx build -t a --build-arg TOKEN=t0p --build-arg=CUDA=$V .",
                Map.of("V", "12.6.3"))
            .orElseThrow();
    assertThat(build.definition().pins()).containsExactly("torch==2.8.0+cu126");
    assertThat(build.definition().use())
        .containsExactly("docker build -f Dockerfile --build-arg CUDA=12.6.3 .");
    assertThat(build.position()).hasToString("Dockerfile:9:1");
    assertThat(checkout.command("docker build $ARGS .")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          FROM python:3.12~RUN pip install torch==2.7.1                            | torch==2.7.1
          FROM python:3.12~RUN ["pip", "install", "jax[cuda12]"]                   | jax[cuda12]
          FROM python:3.12~RUN <<EOF~V=128~pip install torch==2.7.1+cu$V~EOF       | torch==2.7.1+cu128
          FROM python:3.12~ARG V=12.6.3~ENV W ${V%.*}~RUN pip install torch==2.7.1+cu${W//./} | torch==2.7.1+cu126
          FROM python:3.12~ARG V~RUN pip install torch==2.7.1 -i INDEX/cu$V        | ``
          FROM python:3.12~ARG V=b~RUN case $V in a) T=118;; b) T=126;; esac; pip install torch==2.7.1+cu$T | torch==2.7.1+cu126
          FROM python:3.12~ARG TARGETARCH~RUN pip install torch==2.7.1; if [ $TARGETARCH = arm64 ]; then pip install torch==2.9.1; fi | torch==2.7.1
          FROM python:3.12~RUN pip install torch==2.7.1; if [ -e /x ]; then pip install torch==2.9.1; fi | ``
          FROM python:3.12~RUN pip install numpy                                   | ``
          FROM ubuntu:24.04~RUN apt-get install -y cuda-toolkit-12-6               | cuda 12.6
          FROM nvidia/cuda:12.4.1-devel-ubi9 AS b~FROM scratch~COPY --from=b /a /a | cuda 12.4
          FROM nvcr.io/nvidia/pytorch:25.03-py3~RUN pip install 'torch>=2'         | nvcr.io/nvidia/pytorch:25.03-py3
          FROM rocm/dev-ubuntu-24.04:6.4~ENV TORCH_CUDA_ARCH_LIST=9.0              | rocm/dev-ubuntu-24.04:6.4
          FROM rocm/dev-ubuntu-24.04:6.4~ENV PYTORCH_ROCM_ARCH=gfx90a;gfx942       | rocm/dev-ubuntu-24.04:6.4 gfx90a gfx942
          FROM python:3.12~ENV TORCH_CUDA_ARCH_LIST="8.0 9.0a"~RUN pip install torch==2.6.0+cu126 | torch==2.6.0+cu126 8.0 9.0a
          FROM python:3.12~ENV TORCH_CUDA_ARCH_LIST="7.5 8.6+PTX"~RUN pip install torch==2.6.0+cu126 | torch==2.6.0+cu126 7.5 8.6 9.0
          FROM python:3.12~ENV TORCH_CUDA_ARCH_LIST="9.0a 12.0"~RUN pip install torch==2.6.0+cu126 | torch==2.6.0+cu126 9.0a
          FROM python:3.12~RUN pip install torch==2.7.1+xpu tensorflow==2.15.1     | torch==2.7.1+xpu
          FROM python:3.12~RUN pip install torch==2.7.1 cuda-bindings==12.9.7      | torch==2.7.1
          ARG V~FROM nvidia/cuda:${V}-devel-ubi9                                   | ``
          ARG V~FROM nvidia/cuda:${V:-13.0.1}-devel-ubi9                           | nvidia/cuda:13.0.1-devel-ubi9
          FROM scratch~ARG V=12.4.1~FROM nvidia/cuda:$V-devel-ubi9                 | ``
          """)
  void readsWhatTheImageHolds(String lines, String expected) {
    assertThat(content(lines.replace('~', '\n'))).isEqualTo(expected);
    assertThat(content("\ufeff" + lines.replace("~", "\r\n"))).isEqualTo(expected);
  }

  @Test
  void aListForOneCommandCountsOnlyWhereThatCompilesTheProject() {
    String start = "FROM nvidia/cuda:12.8.1-devel-ubi9\nCOPY . /src\n";
    assertThat(content(start + "RUN cd /src && cmake -DCMAKE_CUDA_ARCHITECTURES='80;90-real' ."))
        .endsWith("ubi9 80 90-real");
    assertThat(content(start + "RUN cd /src; export TORCH_CUDA_ARCH_LIST=8.6; pip install ."))
        .endsWith("ubi9 8.6");
    assertThat(content(start + "RUN cd /other && TORCH_CUDA_ARCH_LIST=9.0 pip install ."))
        .endsWith("ubi9");
    assertThat(
            content(
                start
                    + "RUN cd /src && TORCH_CUDA_ARCH_LIST=9.0 pip install git+https://example.org/a"))
        .endsWith("ubi9");
  }

  @Test
  void aFileThatEndsInAStageForNoGpuHasItsOtherStages() {
    checkout
        .with("app/main.py", "")
        .with(
            "app/Containerfile",
            "FROM nvidia/cuda:12.8.1-base-ubi9 AS gpu\nCOPY main.py .\nFROM debian AS cpu\n");
    assertThat(checkout.builds("app/Containerfile"))
        .containsExactly(
            "docker-app-gpu: nvidia/cuda:12.8.1-base-ubi9 | docker build -f app/Containerfile --target gpu app");
  }

  @Test
  void aListMayBeAmongCmakesArguments() {
    assertThat(
            content(
                "FROM nvidia/cuda:12.8.1-devel-ubi9\nWORKDIR /a\nCOPY .. .\n"
                    + "RUN make CMAKE_ARGS=\"-DA=1 -DCMAKE_CUDA_ARCHITECTURES='75;80'\""))
        .endsWith("ubi9 75 80");
    assertThat(
            content("FROM rocm/dev-ubuntu-24.04:6.4\nCOPY . .\nRUN cmake -DGPU_TARGETS=gfx1100 ."))
        .endsWith("6.4 gfx1100");
  }

  @Test
  void anArgumentThatSelectsAStageGivesABuildForEach() {
    checkout.with(
        "Dockerfile",
        """
        ARG DEVICE=cpu
        FROM nvidia/cuda:12.4.1-devel-ubi9 AS on-tools
        FROM debian AS on-cpu
        FROM nvidia/cuda:12.8.1-base-ubi9 AS on-cuda
        COPY --from=on-tools /a /a
        FROM rocm/dev-ubuntu-24.04:6.4 AS on-rocm
        FROM on-${DEVICE}
        """);
    assertThat(checkout.builds("Dockerfile"))
        .containsExactly(
            "docker-cuda: nvidia/cuda:12.8.1-base-ubi9 | docker build -f Dockerfile --build-arg DEVICE=cuda .",
            "docker-rocm: rocm/dev-ubuntu-24.04:6.4 | docker build -f Dockerfile --build-arg DEVICE=rocm .");
  }

  @Test
  void variablesThatDoubleEndQuickly() {
    assertThat(content("FROM nvidia/cuda:12.8.1-base-ubi9\nENV A=x\n" + "ENV A=$A$A\n".repeat(200)))
        .endsWith("ubi9");
  }
}
