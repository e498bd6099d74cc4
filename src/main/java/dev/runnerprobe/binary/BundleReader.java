package dev.runnerprobe.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.InflaterInputStream;
import org.apache.commons.io.EndianUtils;
import org.apache.commons.io.IOUtils;

/** Lists clang's offload bundles, which hold AMD's code. */
final class BundleReader {
  private static final String PLAIN = "__CLANG_OFFLOAD_BUNDLE__";
  private static final String COMPRESSED = "CCOB";
  private static final int ZLIB = 0;
  private static final int ZSTD = 1;
  private static final int LONGEST_ID = 256;

  /** What the linker aligns a section's bundles to. */
  private static final int ALIGNMENT = 4096;

  private final Map<List<String>, Integer> modules = new LinkedHashMap<>();
  private int bundles;

  static boolean matches(byte[] start) {
    return startsWith(start, PLAIN) || startsWith(start, COMPRESSED);
  }

  private static boolean startsWith(byte[] bytes, String magic) {
    return new String(bytes, ISO_8859_1).startsWith(magic);
  }

  Map<List<String>, Integer> modules() {
    return modules;
  }

  void read(FileRange section) throws IOException {
    for (long at = section.skipPadding(0); at < section.size(); ) {
      ReadLimits.MODULES.check(++bundles);
      FileRange rest = section.part(at, section.size() - at, section.what());
      byte[] start = rest.peek(0, PLAIN.length());
      if (!matches(start)) {
        throw new IOException(
            "it is malformed: " + section.what() + " has no offload bundle at byte " + at);
      }
      long length = startsWith(start, PLAIN) ? plain(rest) : compressed(rest);
      at = section.skipPadding(at + length);
    }
  }

  /** Returns the bundle's size. */
  private long plain(FileRange rest) throws IOException {
    return rest.part(0, list(new BufferedInputStream(rest.stream())), "an offload bundle").size();
  }

  /** Returns the bundle's size. Only the start of the stream is expanded: the ids are there. */
  private long compressed(FileRange rest) throws IOException {
    ByteBuffer header = rest.read(0, 20, "a compressed bundle");
    int version = header.getShort(4);
    int method = header.getShort(6);
    if (version < 1 || version > 3 || (method != ZLIB && method != ZSTD)) {
      throw new IOException(
          "it has a compressed bundle of version %d and method %d, which we cannot read"
              .formatted(version, method));
    }
    int headerSize = version == 1 ? 20 : version == 2 ? 24 : 32;
    long size =
        version == 1
            ? nextAligned(rest)
            : version == 2 ? Integer.toUnsignedLong(header.getInt(8)) : header.getLong(8);
    InputStream data = rest.part(headerSize, size - headerSize, "a compressed bundle").stream();
    try (InputStream bundle =
        method == ZSTD ? new ZstdInputStreamNoFinalizer(data) : new InflaterInputStream(data)) {
      list(new BufferedInputStream(bundle, 1024));
    }
    return size;
  }

  /** Version 1 does not state its size, so it reaches to the next bundle that the linker placed. */
  private static long nextAligned(FileRange rest) throws IOException {
    long at = ALIGNMENT;
    while (at < rest.size() && !matches(rest.peek(at, PLAIN.length()))) {
      at += ALIGNMENT;
    }
    return Math.min(at, rest.size());
  }

  /** Adds the bundle's targets, and returns where its last entry ends. */
  private long list(InputStream bundle) throws IOException {
    try {
      if (!startsWith(IOUtils.readFully(bundle, PLAIN.length()), PLAIN)) {
        throw new IOException("it is malformed: a compressed bundle holds no offload bundle");
      }
      long count = EndianUtils.readSwappedLong(bundle);
      ReadLimits.TARGETS.check(count);
      List<String> targets = new ArrayList<>();
      long table = (long) PLAIN.length() + Long.BYTES;
      long end = 0;
      for (long i = 0; i < count; i++) {
        long offset = EndianUtils.readSwappedLong(bundle);
        long size = EndianUtils.readSwappedLong(bundle);
        long length = EndianUtils.readSwappedLong(bundle);
        if ((offset | size | length | (offset + size)) < 0 || length > LONGEST_ID) {
          throw new IOException("it is malformed: an offload bundle has an impossible entry");
        }
        String id = new String(IOUtils.readFully(bundle, (int) length), ISO_8859_1);
        table += 3 * Long.BYTES + length;
        end = Math.max(end, size == 0 ? 0 : offset + size);
        if (!id.startsWith("host-") && !targets.contains(target(id))) {
          targets.add(target(id));
        }
      }
      if (!targets.isEmpty()) {
        modules.merge(targets, 1, Integer::sum);
        ReadLimits.TARGET_LISTS.check(modules.size());
      }
      return Math.max(table, end);
    } catch (EOFException cut) {
      throw new IOException("it is cut: an offload bundle ends in its list of targets", cut);
    }
  }

  /** The id is a kind, a triple and the target, as {@code hipv4-amdgcn-amd-amdhsa--gfx942}. */
  private static String target(String id) {
    return id.replaceFirst("^.*?-amdhsa-(?:unknown)?-?", "");
  }
}
