package dev.runnerprobe.facts;

import dev.runnerprobe.facts.Symptom.Kind;
import dev.runnerprobe.text.Line;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** What CUDA programs say when they cannot use the GPU. */
final class CudaErrors implements Parser {
  static final List<String> CUES =
      List.of(
          "CUDA_ERROR_",
          "cudaError",
          "is insufficient for",
          "system is too old",
          "unsupported toolchain",
          "nsupported .version",
          "unsupported display driver",
          "forward compatibility was",
          "no kernel image",
          "rror 80",
          "rror: 80",
          "init failure",
          "cuInit",
          "ing back to",
          "no compatible GPUs",
          "no GPU detected",
          "failed to initialize CUDA",
          "Skipping registering GPU");

  /** An error's number counts only shortly after a word that shows it to be CUDA's. */
  private static final String CODE =
      "(?:rr|rror|init failure):? %d\\b(?<=(?:CUDA|cuda|cuInit).{0,170})";

  static final Phrases PHRASES =
      new Phrases()
          .add(
              Kind.CUDA_ERROR_35,
              "CUDA driver version is insufficient for CUDA runtime",
              "cudaErrorInsufficientDriver|CUDA_ERROR_INSUFFICIENT_DRIVER",
              "NVIDIA driver on your system is too old")
          .add(
              Kind.CUDA_ERROR_222,
              "PTX was compiled with an unsupported toolchain",
              "cudaErrorUnsupportedPtxVersion|CUDA_ERROR_UNSUPPORTED_PTX_VERSION",
              "Unsupported \\.version \\d+\\.\\d+; current version")
          .add(
              Kind.CUDA_ERROR_803,
              "unsupported display driver / cuda driver",
              "cudaErrorSystemDriverMismatch|CUDA_ERROR_SYSTEM_DRIVER_MISMATCH",
              CODE.formatted(803))
          .add(
              Kind.CUDA_ERROR_804,
              "forward compatibility was attempted on non supported",
              "cudaErrorCompatNotSupportedOnDevice|CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE",
              CODE.formatted(804))
          .add(
              Kind.NO_KERNEL_IMAGE,
              "no kernel image is available",
              "cudaErrorNoKernelImageForDevice|CUDA_ERROR_NO_BINARY_FOR_GPU")
          // Of a whole program only: many say the same of one operator that has no GPU form.
          .add(
              Kind.CPU_FALLBACK,
              "msg=\"no compatible GPUs were discovered|(?:\\.go:\\d+: |msg=\")no GPU detected",
              "GPU is too old\\. Falling back to CPU",
              "ggml_cuda_init: failed to initialize CUDA",
              "(?:No GPU/TPU found|CUDA-enabled jaxlib is not installed)[.,] [Ff]alling back to (?:CPU|cpu)",
              "Falling back to \\[?'?CPUExecutionProvider",
              "Skipping registering GPU devices");

  /** ROCm has the same words for some errors. */
  private static final Pattern HIP = Pattern.compile("HIP|hipError|ROCm");

  private final Consumer<Sighting> found;

  CudaErrors(Consumer<Sighting> found) {
    this.found = found;
  }

  @Override
  public boolean read(Line line) {
    PHRASES.read(
        line.text(),
        (kind, evidence) -> {
          boolean nvidia = kind != Kind.CPU_FALLBACK && !HIP.matcher(evidence).find();
          found.accept(new Sighting(nvidia ? Machine.NVIDIA : null).show(kind, evidence));
        });
    return false;
  }
}
