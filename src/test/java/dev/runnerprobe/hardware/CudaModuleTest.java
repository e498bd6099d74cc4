package dev.runnerprobe.hardware;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.hardware.CudaModule.Load;
import dev.runnerprobe.text.Version;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which of a module's entries the driver loads. */
class CudaModuleTest {
  private static final Version HOPPER = Version.of("9.0");

  private static CudaTarget binary(String capability) {
    return CudaTarget.binary(Version.of(capability));
  }

  private static CudaTarget ptx(String capability, String version) {
    return binary(capability).asPtx(Version.of(version));
  }

  private static Load load(CudaTarget... entries) {
    return new CudaModule(List.of(entries), null).load(HOPPER, Version.of("9.0"));
  }

  @Test
  void aBinaryIsPreferredToPtx() {
    assertThat(load(ptx("9.0", "8.8"), binary("9.0"))).isEqualTo(new Load.Loaded(binary("9.0")));
  }

  @Test
  void theNewestPtxThatTheDriverCompilesIsTaken() {
    assertThat(load(ptx("7.5", "8.8"), ptx("8.0", "9.0"), ptx("9.0", "9.2")))
        .isEqualTo(new Load.Loaded(ptx("8.0", "9.0")));
  }

  @Test
  void error222IsOnlyForPtxThatTheGpuCouldTake() {
    assertThat(load(binary("8.0"), ptx("8.0", "9.2")))
        .isEqualTo(new Load.PtxTooNew(ptx("8.0", "9.2")));
    assertThat(load(binary("8.0"), ptx("10.0", "9.2"))).isEqualTo(new Load.NoCode());
  }
}
