package dev.runnerprobe.parse.draft;

import dev.runnerprobe.facts.Host;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Facts about a host, from the words of {@code uname} and its like. */
public final class HostValues {
  private static final Pattern ARCH =
      Pattern.compile("\\b(x86_64|amd64|AMD64|aarch64|arm64|ARM64|ppc64le|riscv64|loongarch64)\\b");
  private static final Pattern NAME = Pattern.compile("^\\S+ ([\\w.-]+) \\d");
  private static final Pattern WINDOWS = Pattern.compile("Windows|MINGW|MSYS|CYGWIN");
  private static final Pattern WSL = Pattern.compile("(?i)-microsoft|WSL2");
  private static final Pattern OTHER = Pattern.compile("Darwin|macOS|Mac OS|BSD|SunOS");

  /** Version 1 of cgroups gives a number near 2^63 for "no limit". */
  private static final long NO_LIMIT = 1L << 59;

  private HostValues() {}

  public static Host running(Host.Os os) {
    return new Host(os, null, null, null, null, null, null);
  }

  public static Host.@Nullable Os os(String text) {
    if (WSL.matcher(text).find()) {
      return Host.Os.WSL;
    }
    if (text.contains("Linux")) {
      return Host.Os.LINUX;
    }
    if (WINDOWS.matcher(text).find()) {
      return Host.Os.WINDOWS;
    }
    return OTHER.matcher(text).find() ? Host.Os.OTHER : null;
  }

  /** The CPU architecture that the text names, as Linux spells it. */
  public static @Nullable String arch(String text) {
    String arch = PrintedValues.find(ARCH, text);
    return arch == null
        ? null
        : arch.toLowerCase(Locale.ROOT).replace("amd64", "x86_64").replace("arm64", "aarch64");
  }

  /** The host's name in the output of {@code uname -a}. */
  public static @Nullable String name(@Nullable String uname) {
    return PrintedValues.find(NAME, uname);
  }

  public static @Nullable Long limitMib(@Nullable String bytes) {
    Long limit = PrintedValues.number(bytes);
    return limit == null || limit >= NO_LIMIT ? null : Long.valueOf(limit >> 20);
  }
}
