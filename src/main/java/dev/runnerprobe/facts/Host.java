package dev.runnerprobe.facts;

import dev.runnerprobe.text.Version;
import org.jspecify.annotations.Nullable;

/**
 * The machine around the GPUs.
 *
 * @param arch {@code x86_64}, {@code aarch64} or whatever else {@code uname -m} gives
 * @param memoryLimitMib the cgroup's limit; null also where there is none
 * @param l4t a Jetson's Linux for Tegra release, such as 36.4
 */
public record Host(
    @Nullable Os os,
    @Nullable String arch,
    @Nullable Version glibc,
    @Nullable Boolean container,
    @Nullable Long memoryMib,
    @Nullable Long memoryLimitMib,
    @Nullable Version l4t) {

  public static final Host UNKNOWN = new Host(null, null, null, null, null, null, null);

  /** The operating system. Under WSL the driver is the Windows one. */
  public enum Os {
    LINUX,
    WINDOWS,
    WSL,
    OTHER
  }
}
