package dev.runnerprobe.facts;

import dev.runnerprobe.text.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is installed beside the driver.
 *
 * @param nvcc its release, such as 13.0
 * @param sdk the installed SDK of the machine's vendor, where that is not NVIDIA: ROCm, CANN, MACA
 * @param kernelModule the version of NVIDIA's loaded kernel module
 * @param libcuda the real path of the libcuda that the loader would take
 * @param cudaFolders such as {@code /usr/local/cuda-12.9}
 */
public record Software(
    @Nullable Version python,
    @Nullable Version nvcc,
    @Nullable String sdk,
    @Nullable Version kernelModule,
    @Nullable String libcuda,
    List<String> cudaFolders) {

  public static final Software UNKNOWN = new Software(null, null, null, null, null, List.of());
}
