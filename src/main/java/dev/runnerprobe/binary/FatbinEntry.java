package dev.runnerprobe.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.runnerprobe.text.Version;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorInputStream;
import org.jspecify.annotations.Nullable;

/**
 * One cubin or PTX text in a fatbin container.
 *
 * @param version for PTX, its ISA version
 * @param sm the capability, as in {@code sm_90}
 * @param length the bytes that the entry takes in its container
 * @param expandedSize the size of the payload without compression
 */
record FatbinEntry(
    int kind,
    Version version,
    int sm,
    long flags,
    long length,
    long expandedSize,
    FileRange payload) {

  static final int PTX = 1;
  static final int CUBIN = 2;
  static final int LTO = 8;

  private static final int HEADER = 64;
  private static final long ZLIB = 0x1000;
  private static final long LZ4 = 0x2000;
  private static final long ZSTD = 0x8000;
  private static final long ARCHITECTURE_ONLY = 0x100000;
  private static final long FAMILY = 0x200000;

  /** Code with no kernel has a few tables at most, so a larger entry is not expanded to look. */
  private static final int LARGEST_WITHOUT_KERNEL = 256 << 10;

  /** A cubin starts with the names of its sections. */
  private static final int FIRST_NAMES = 2 << 10;

  /** A cubin's notes follow its tables of names. */
  private static final int NOTES_WITHIN = 4 << 20;

  private static final int ELF_HEADER = 24;
  private static final int OLDEST_TOOLKIT = 50;
  private static final Pattern RELEASE = Pattern.compile("release (\\d{1,2}\\.\\d{1,2}), V");

  static FatbinEntry at(FileRange container, long offset) throws IOException {
    ByteBuffer header = container.read(offset, HEADER, "a fatbin entry");
    long headerSize = Integer.toUnsignedLong(header.getInt(4));
    if (headerSize < HEADER) {
      throw new IOException(
          "it is malformed: a fatbin entry's header has " + headerSize + " bytes");
    }
    FileRange padded = container.part(offset + headerSize, header.getLong(8), "a fatbin entry");
    long compressed = Integer.toUnsignedLong(header.getInt(16));
    long flags = header.getLong(40);
    boolean isCompressed = (flags & (ZLIB | LZ4 | ZSTD)) != 0 && compressed > 0;
    return new FatbinEntry(
        Short.toUnsignedInt(header.getShort(0)),
        Version.of(
            Short.toUnsignedInt(header.getShort(26)), Short.toUnsignedInt(header.getShort(24))),
        header.getInt(28),
        flags,
        headerSize + padded.size(),
        isCompressed ? header.getLong(56) : padded.size(),
        isCompressed ? padded.part(0, compressed, "compressed code") : padded);
  }

  /** As nvcc spells it. */
  String target() {
    String suffix = (flags & ARCHITECTURE_ONLY) != 0 ? "a" : (flags & FAMILY) != 0 ? "f" : "";
    return "sm_" + sm + suffix;
  }

  /** True too where the code cannot be expanded. */
  boolean hasKernel() {
    return expandedSize > LARGEST_WITHOUT_KERNEL
        || hasKernel(start(FIRST_NAMES))
        || hasKernel(start(LARGEST_WITHOUT_KERNEL));
  }

  private boolean hasKernel(String code) {
    return kind == PTX
        ? !code.contains(".version") || code.contains(".entry") || code.contains(".func")
        : !code.startsWith(ElfReader.MAGIC) || code.contains(".text.");
  }

  /** The toolkit that built a cubin: its ELF version up to CUDA 12, and a note from then on. */
  @Nullable Version toolkit() {
    String header = start(ELF_HEADER);
    if (header.length() < ELF_HEADER || !header.startsWith(ElfReader.MAGIC)) {
      return null;
    }
    int number = header.charAt(20);
    if (number >= OLDEST_TOOLKIT) {
      return Version.of(number / 10, number % 10);
    }
    Matcher note = RELEASE.matcher(start(NOTES_WITHIN));
    return note.find() ? Version.of(note.group(1)) : null;
  }

  /** Empty where it cannot be expanded: the format is not documented, so that is no error. */
  private String start(int most) {
    try (InputStream code = expanded()) {
      return new String(code.readNBytes(most), ISO_8859_1);
    } catch (IOException otherCompression) {
      return "";
    }
  }

  private InputStream expanded() throws IOException {
    if ((flags & ZSTD) != 0) {
      return new ZstdInputStreamNoFinalizer(payload.stream());
    }
    return (flags & LZ4) == 0
        ? payload.stream()
        : new BlockLZ4CompressorInputStream(new BufferedInputStream(payload.stream()));
  }
}
