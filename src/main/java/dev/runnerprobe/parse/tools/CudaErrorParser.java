package dev.runnerprobe.parse.tools;

import dev.runnerprobe.facts.Symptom.Kind;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.log.Line;
import dev.runnerprobe.parse.draft.MachineDraft;
import dev.runnerprobe.parse.draft.Parser;
import dev.runnerprobe.parse.draft.SymptomPatterns;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What CUDA programs say when they cannot use the GPU. */
public final class CudaErrorParser implements Parser {
  /** With this, NGC's banner says that the image cannot run on the driver at all. */
  private static final String NO_FALLBACK = "is UNAVAILABLE";

  public static final List<String> KEYWORDS =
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
          "[[System",
          "[[Forward",
          NO_FALLBACK,
          "ing back to",
          "no compatible GPUs",
          "no GPU detected",
          "failed to initialize CUDA",
          "Skipping registering GPU");

  /** An error's number counts only shortly after a word that shows it to be CUDA's. */
  private static final String CODE =
      "(?:rr|rror|init failure):? %d\\b(?<=(?:CUDA|cuda|cuInit).{0,170})";

  public static final SymptomPatterns PHRASES =
      new SymptomPatterns()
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

  /**
   * An NGC image tries cuda-compat as it starts, and quotes the result to explain why it uses the
   * host's libcuda instead. No program failed. The quotation may be wrapped.
   */
  private static final Pattern COMPAT_STATUS =
      Pattern.compile(
          "\\[\\[(?:System|Forward)[^\\]]{0,200}+(?:\\]\\]|(?<open>$))"
              + "|\\(?CUDA_ERROR_\\w{1,60}+[^\\w\\[]{1,8}cuInit\\(\\)=\\d+");

  private static final int BANNER_LINES = 3;

  private final Consumer<MachineDraft> found;

  /** How many more lines may hold the rest of that quotation. */
  private int inStatus;

  /** How many more lines may hold the reason why there is no fall-back. */
  private int inRefusal;

  CudaErrorParser(Consumer<MachineDraft> found) {
    this.found = found;
  }

  @Override
  public boolean read(Line line) {
    String text = line.text();
    inRefusal = text.contains(NO_FALLBACK) ? BANNER_LINES : Math.max(0, inRefusal - 1);
    PHRASES.read(
        inRefusal > 0 ? text : withoutCompatStatus(text),
        (kind, evidence) -> {
          boolean nvidia = kind != Kind.CPU_FALLBACK && !HIP.matcher(evidence).find();
          found.accept(new MachineDraft(nvidia ? Vendor.NVIDIA : null).show(kind, evidence));
        });
    return inStatus > 0 || inRefusal > 0;
  }

  @Override
  public void finish() {
    inStatus = 0;
    inRefusal = 0;
  }

  private String withoutCompatStatus(String line) {
    String text = line;
    if (inStatus > 0) {
      int end = text.indexOf("]]");
      inStatus = end < 0 ? inStatus - 1 : 0;
      text = end < 0 ? "" : text.substring(end);
    }
    Matcher status = COMPAT_STATUS.matcher(text);
    while (status.find()) {
      inStatus = status.group("open") == null ? 0 : BANNER_LINES;
    }
    return status.replaceAll("");
  }
}
