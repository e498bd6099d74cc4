package dev.runnerprobe.hardware;

import dev.runnerprobe.facts.Host;
import dev.runnerprobe.facts.Machine;
import java.util.Locale;

/** The systems for which PyTorch builds different CUDA wheels. */
public enum Platform {
  X86_64("x86_64"),
  AARCH64("aarch64"),
  WINDOWS("Windows"),
  OTHER("this CPU architecture");

  private final String title;

  Platform(String title) {
    this.title = title;
  }

  /** Where no CPU architecture is shown, the GPUs decide. */
  public static Platform of(Machine machine) {
    String arch = machine.host().arch();
    if (arch == null) {
      arch = machine.gpusSeen().stream().anyMatch(GpuModels::impliesArm) ? "aarch64" : "x86_64";
    }
    boolean windows = machine.host().os() == Host.Os.WINDOWS;
    return switch (arch.toLowerCase(Locale.ROOT)) {
      case "x86_64", "amd64" -> windows ? WINDOWS : X86_64;
      case "aarch64", "arm64" -> windows ? OTHER : AARCH64;
      default -> OTHER;
    };
  }

  /** Whether {@link #of} says x86_64 only because nothing shows another system. */
  public static boolean isAssumed(Machine machine) {
    return machine.host().arch() == null && of(machine) == X86_64;
  }

  @Override
  public String toString() {
    return title;
  }
}
