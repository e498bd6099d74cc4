package dev.runnerprobe.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import okio.ByteString;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;

/** A bundle as a Python wheel, in the binary distribution format. */
record WheelFile(String version, String platformTag) {
  private static final String METADATA =
      """
      Metadata-Version: 2.1
      Name: runnerprobe
      Version: %s
      Summary: Probes GPU machines behind runner labels, and says which build fits each.
      License: Apache-2.0; the Java runtime in it is GPL-2.0 with the Classpath exception
      Requires-Python: >=3.8
      Description-Content-Type: text/markdown

      """;
  private static final String WHEEL =
      """
      Wheel-Version: 1.0
      Generator: runnerprobe
      Root-Is-Purelib: false
      Tag: py3-none-%s
      """;
  private static final String ENTRY_POINTS =
      """
      [console_scripts]
      runnerprobe = runnerprobe:main
      """;

  /** Maven's 1.0.0-SNAPSHOT is Python's 1.0.0.dev0. */
  WheelFile {
    version = version.replace("-SNAPSHOT", ".dev0");
  }

  void write(Path home, Path project, Path target) throws IOException {
    String name = "runnerprobe-" + version;
    String about = name + ".dist-info/";
    Map<String, Path> folders = new LinkedHashMap<>();
    folders.put("runnerprobe/", project.resolve("src/dist/python"));
    folders.put("runnerprobe/lib/", home.resolve("lib"));
    folders.put("runnerprobe/runtime/", home.resolve("runtime"));
    folders.put(name + ".data/data/share/", home.resolve("share"));
    StringBuilder record = new StringBuilder();
    try (ZipArchiveOutputStream zip =
        new ZipArchiveOutputStream(target.resolve(name + "-py3-none-" + platformTag + ".whl"))) {
      for (Map.Entry<String, Path> folder : folders.entrySet()) {
        for (Map.Entry<String, Path> file : Bundle.files(folder.getValue()).entrySet()) {
          record.append(
              add(
                  zip,
                  folder.getKey() + file.getKey(),
                  Files.readAllBytes(file.getValue()),
                  Bundle.mode(file.getValue())));
        }
      }
      Map<String, String> texts = new LinkedHashMap<>();
      texts.put("LICENSE", Files.readString(home.resolve("LICENSE")));
      texts.put(
          "METADATA", METADATA.formatted(version) + Files.readString(home.resolve("README.md")));
      texts.put("WHEEL", WHEEL.formatted(platformTag));
      texts.put("entry_points.txt", ENTRY_POINTS);
      int plain = UnixStat.FILE_FLAG | UnixStat.DEFAULT_FILE_PERM;
      for (Map.Entry<String, String> text : texts.entrySet()) {
        record.append(add(zip, about + text.getKey(), text.getValue().getBytes(UTF_8), plain));
      }
      add(zip, about + "RECORD", (record + about + "RECORD,,\n").getBytes(UTF_8), plain);
    }
  }

  /** Returns its line of RECORD. */
  private static String add(ZipArchiveOutputStream zip, String path, byte[] bytes, int mode)
      throws IOException {
    ZipArchiveEntry entry = new ZipArchiveEntry(path);
    entry.setUnixMode(mode);
    entry.setSize(bytes.length);
    zip.putArchiveEntry(entry);
    zip.write(bytes);
    zip.closeArchiveEntry();
    return path
        + ",sha256="
        + ByteString.of(bytes).sha256().base64Url().replace("=", "")
        + ","
        + bytes.length
        + "\n";
  }
}
