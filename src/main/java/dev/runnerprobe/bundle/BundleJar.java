package dev.runnerprobe.bundle;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Collections;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/**
 * The jar as a bundle has it: for one platform, and with every class fit for the start-up cache.
 */
final class BundleJar {
  /**
   * Java uses the cache only with a jar of the time that it was made for. The launchers set this
   * time again, since pip and cp do not keep it.
   */
  private static final Instant TIME = Instant.parse("2020-01-01T00:00:00Z");

  private static final Pattern NATIVE_LIBRARY = Pattern.compile("(\\w+/\\w+)/libzstd-jni.*");

  private BundleJar() {}

  static void write(Path plain, Path jar, BundlePlatform platform) throws IOException {
    try (ZipFile in = new ZipFile(plain.toFile());
        ZipOutputStream out =
            new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
      // The archive or the wheel around it compresses it better as a whole.
      out.setLevel(Deflater.NO_COMPRESSION);
      for (ZipEntry entry : Collections.list(in.entries())) {
        Matcher library = NATIVE_LIBRARY.matcher(entry.getName());
        if (!entry.isDirectory()
            && (!library.matches() || library.group(1).equals(platform.zstdFolder()))) {
          byte[] bytes = in.getInputStream(entry).readAllBytes();
          out.putNextEntry(new ZipEntry(entry.getName()));
          out.write(entry.getName().matches("picocli/.*\\.class") ? forJava8(bytes) : bytes);
        }
      }
    }
    Files.setLastModifiedTime(jar, FileTime.from(TIME));
  }

  /**
   * picocli is compiled for Java 5, and the cache leaves out such classes, with all that use them.
   */
  private static byte[] forJava8(byte[] original) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    new ClassReader(original)
        .accept(
            new ClassVisitor(Opcodes.ASM9, writer) {
              @Override
              public void visit(
                  int version,
                  int access,
                  String name,
                  String signature,
                  String parent,
                  String[] interfaces) {
                super.visit(
                    Math.max(version, Opcodes.V1_8), access, name, signature, parent, interfaces);
              }
            },
            0);
    return writer.toByteArray();
  }
}
