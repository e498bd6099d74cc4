package dev.runnerprobe.bundle;

import dev.runnerprobe.text.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.io.FilenameUtils;

/** The program behind {@code mvn package -Pbundle}. */
public final class Bundle {
  private Bundle() {}

  /**
   * Takes the version, the project's folder, the build's folder, and {@code jdk=} with a JDK's
   * folder if one is chosen. The build has unpacked the plain archive in {@code bundle/bundle}.
   */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    String version = arguments[0];
    Path project = Path.of(arguments[1]);
    Path target = Path.of(arguments[2]);
    Path home = target.resolve("bundle/bundle");
    try {
      BundleJdk jdk = BundleJdk.find(arguments[3].substring("jdk=".length()));
      BundlePlatform platform = BundlePlatform.ofThisMachine();
      Path jar = home.resolve("lib/runnerprobe.jar");
      BundleJar.write(target.resolve("runnerprobe.jar"), jar, platform);
      jdk.link(home.resolve("runtime"), platform);
      BundleJdk.train(home.resolve("runtime"), jar, home.resolve("lib/runnerprobe.aot"));
      String name = "runnerprobe-" + version + "-" + platform.name();
      archive(home, name, target.resolve(name + ".tar.gz"));
      new WheelFile(version, platform.wheelTag(home)).write(home, project, target);
    } catch (InputException e) {
      System.err.println(e.getMessage());
      System.exit(2);
    }
  }

  /** The files under a folder, through links, by their paths from it. */
  static SortedMap<String, Path> files(Path folder) throws IOException {
    SortedMap<String, Path> files = new TreeMap<>();
    try (Stream<Path> all = Files.walk(folder)) {
      all.filter(Files::isRegularFile)
          .forEach(
              file ->
                  files.put(
                      FilenameUtils.separatorsToUnix(folder.relativize(file).toString()), file));
    }
    return files;
  }

  static int mode(Path file) {
    return UnixStat.FILE_FLAG | (Files.isExecutable(file) ? 0b111_101_101 : 0b110_100_100);
  }

  /** A tar file for Windows too, since a zip file does not keep the jar's time. */
  private static void archive(Path home, String name, Path file) throws IOException {
    try (TarArchiveOutputStream tar =
        new TarArchiveOutputStream(new GZIPOutputStream(Files.newOutputStream(file), 1 << 16))) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (Map.Entry<String, Path> each : files(home).entrySet()) {
        TarArchiveEntry entry = new TarArchiveEntry(name + "/" + each.getKey());
        entry.setSize(Files.size(each.getValue()));
        entry.setMode(mode(each.getValue()));
        entry.setModTime(Files.getLastModifiedTime(each.getValue()));
        tar.putArchiveEntry(entry);
        Files.copy(each.getValue(), tar);
        tar.closeArchiveEntry();
      }
    }
  }
}
