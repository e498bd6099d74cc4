package dev.runnerprobe.hardware;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The names and meanings of the CUDA driver's errors. */
public final class CudaErrors {
  private static final List<DataTable.Row> ERRORS =
      DataTable.read("cuda-errors.txt", Function.identity());

  private CudaErrors() {}

  /** Such as {@code error 100, CUDA_ERROR_NO_DEVICE: CUDA sees no GPU}. */
  public static String explain(int code) {
    return "error "
        + code
        + row(code).map(row -> ", " + row.text(1) + ": " + row.text(2)).orElse("");
  }

  public static String fix(int code) {
    return row(code)
        .map(row -> row.text(3))
        .orElse(
            "Look the number up among CUresult's values, and read the kernel log for Xid lines.");
  }

  static boolean isCompatRefusal(@Nullable Integer code) {
    return code != null && (code == 803 || code == 804);
  }

  private static Optional<DataTable.Row> row(int code) {
    return ERRORS.stream().filter(row -> row.version(0).major() == code).findFirst();
  }
}
