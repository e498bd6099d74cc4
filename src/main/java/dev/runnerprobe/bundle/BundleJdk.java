package dev.runnerprobe.bundle;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.process.Subprocess;
import dev.runnerprobe.text.InputException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The JDK that a bundle's runtime is cut from. */
record BundleJdk(Path home) {
  /** The first that makes its ahead-of-time cache in one step. */
  private static final int OLDEST = 25;

  private static final Pattern RELEASE = Pattern.compile("JAVA_VERSION=\"(\\d+)");
  private static final String MODULES =
      "java.base,java.logging,java.sql,java.xml,jdk.httpserver,jdk.unsupported";

  /**
   * These go into the runtime, so that no launcher repeats them. Reflection makes no classes of its
   * own, which a short command would use once. The cache is mapped at its own address, as Java 17
   * maps one: moving it would copy most of its pages. The JVM's warnings stay off stdout.
   */
  private static final String OPTIONS =
      "-XX:+UseSerialGC -XX:-UsePerfData --enable-native-access=ALL-UNNAMED"
          + " -Djdk.reflect.useNativeAccessorOnly=true"
          + " -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0"
          + " -Xlog:disable -Xlog:all=warning,cds*=off,aot*=off:stderr";

  /**
   * The chosen one, else the one that runs Maven, else one that is installed beside that.
   *
   * @param chosen empty for none
   */
  static BundleJdk find(String chosen) {
    Path own = Path.of(System.getProperty("java.home"));
    File[] beside = requireNonNullElse(own.toFile().getParentFile().listFiles(), new File[0]);
    return (chosen.isEmpty()
            ? Stream.concat(Stream.of(own), Stream.of(beside).map(File::toPath).sorted())
            : Stream.of(Path.of(chosen)))
        .filter(home -> release(home) >= OLDEST)
        .findFirst()
        .map(BundleJdk::new)
        .orElseThrow(
            () ->
                new InputException(
                    "A bundle needs JDK "
                        + OLDEST
                        + " or later: set JAVA_HOME to one, or pass -Dbundle.jdk=FOLDER."));
  }

  private static int release(Path home) {
    try {
      Matcher version = RELEASE.matcher(Files.readString(home.resolve("release")));
      return version.find() ? Integer.parseInt(version.group(1)) : 0;
    } catch (IOException noJdk) {
      return 0;
    }
  }

  void link(Path runtime, BundlePlatform platform) throws IOException, InterruptedException {
    FileUtils.deleteDirectory(runtime.toFile());
    run(
        home.resolve("bin/jlink").toString(),
        "--add-modules",
        MODULES,
        "--add-options=" + OPTIONS,
        "--strip-java-debug-attributes",
        "--no-man-pages",
        "--no-header-files",
        "--output",
        runtime.toString());
    // On Linux a JDK's trust store is often that of the machine, with its private authorities.
    // Without one, the program trusts those of the machine that it runs on.
    if (platform.isLinux()) {
      Files.delete(runtime.resolve("lib/security/cacerts"));
    }
  }

  /**
   * Makes the start-up cache. It holds no machine code, which would be for this processor alone,
   * and no profiles, which only slow a short command.
   */
  static void train(Path runtime, Path jar, Path cache) throws IOException, InterruptedException {
    Files.deleteIfExists(cache);
    run(
        runtime.resolve("bin/java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-XX:-AOTAdapterCaching",
        "-XX:-AOTStubCaching",
        "-XX:-AOTRecordTraining",
        "-XX:AOTCacheOutput=" + cache,
        "-cp",
        jar.toString(),
        "dev.runnerprobe.cli.Training");
    if (!Files.exists(cache)) {
      throw new InputException("Java made no start-up cache at " + cache);
    }
  }

  private static void run(String... command) throws IOException, InterruptedException {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment
        .keySet()
        .removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    Subprocess.Result result =
        new Subprocess(List.of(command), Path.of("."), environment).run("", Duration.ofMinutes(10));
    if (!result.succeeded()) {
      throw new InputException(command[0] + " failed: " + result.out() + result.err());
    }
  }
}
