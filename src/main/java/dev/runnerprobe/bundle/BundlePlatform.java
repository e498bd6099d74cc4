package dev.runnerprobe.bundle;

import dev.runnerprobe.binary.BinaryFile;
import dev.runnerprobe.binary.BuildReader;
import dev.runnerprobe.text.InputException;
import dev.runnerprobe.text.Version;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.SystemUtils;

/**
 * The system that a bundle is for.
 *
 * @param os {@code linux}, {@code macos} or {@code windows}
 * @param cpu {@code x86_64} or {@code aarch64}
 */
record BundlePlatform(String os, String cpu) {
  private static final Pattern OF_GLIBC =
      Pattern.compile("lib(?:c|m|dl|rt|pthread)\\.so\\.\\d+|ld-linux.*");

  /** The oldest that pip knows a tag for on both processors. */
  private static final Version OLDEST_GLIBC = Version.of(2, 17);

  static BundlePlatform ofThisMachine() {
    String os =
        SystemUtils.IS_OS_LINUX
            ? "linux"
            : SystemUtils.IS_OS_MAC ? "macos" : SystemUtils.IS_OS_WINDOWS ? "windows" : "";
    String cpu = SystemUtils.OS_ARCH.replace("amd64", "x86_64");
    if (os.isEmpty() || !cpu.matches("x86_64|aarch64")) {
      throw new InputException(
          "There is no bundle for "
              + SystemUtils.OS_NAME
              + " on "
              + cpu
              + "; use the plain archive.");
    }
    return new BundlePlatform(os, cpu);
  }

  String name() {
    return os + "-" + cpu;
  }

  boolean isLinux() {
    return os.equals("linux");
  }

  /** Where zstd-jni keeps its library for this system. */
  String zstdFolder() {
    return os.equals("macos")
        ? "darwin/" + cpu
        : (isLinux() ? "linux/" : "win/") + cpu.replace("x86_64", "amd64");
  }

  /**
   * On Linux it is read from the bundle's programs and libraries. On macOS it is this machine's
   * release.
   */
  String wheelTag(Path home) {
    if (isLinux()) {
      List<BinaryFile> files =
          Stream.of("runtime", "lib/runnerprobe.jar")
              .flatMap(part -> BuildReader.read(home.resolve(part), part).files().stream())
              .toList();
      return linuxTag(files);
    }
    return os.equals("macos")
        ? "macosx_"
            + SystemUtils.OS_VERSION.replaceFirst("\\..*", "")
            + "_0_"
            + cpu.replace("aarch64", "arm64")
        : "win_" + cpu.replace("x86_64", "amd64").replace("aarch64", "arm64");
  }

  /**
   * A runtime that needs more of the system than glibc, as a distribution's does, is not manylinux.
   */
  String linuxTag(List<BinaryFile> files) {
    Set<String> own =
        files.stream().map(file -> FilenameUtils.getName(file.path())).collect(Collectors.toSet());
    if (!files.stream()
        .flatMap(file -> file.needs().stream())
        .allMatch(name -> own.contains(name) || OF_GLIBC.matcher(name).matches())) {
      return "linux_" + cpu;
    }
    Version glibc =
        files.stream()
            .flatMap(file -> Stream.ofNullable(file.glibc()))
            .reduce(OLDEST_GLIBC, ObjectUtils::max);
    return "manylinux_" + glibc.majorMinor().toString().replace('.', '_') + "_" + cpu;
  }
}
