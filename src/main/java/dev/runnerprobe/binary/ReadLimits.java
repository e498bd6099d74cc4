package dev.runnerprobe.binary;

import java.io.IOException;
import java.util.Locale;

/** The limits on one build. */
enum ReadLimits {
  FILES(1_000_000, "files"),
  BINARIES(100_000, "libraries, programs and objects"),
  MEMBER_BYTES(4L << 30, "bytes in one member of an archive"),
  EXPANDED_BYTES(32L << 30, "bytes once expanded"),
  METADATA_BYTES(1 << 20, "bytes in a file of metadata"),
  NESTING(4, "archives and compressions inside each other"),
  SECTIONS(2_000_000, "sections in one file"),
  DYNAMIC_BYTES(1 << 16, "bytes in one list of needed libraries or versions"),
  MODULES(100_000, "modules in one file"),
  TARGETS(256, "targets in one module"),
  TARGET_LISTS(1_000, "different lists of targets in one file");

  private final long most;
  private final String unit;

  ReadLimits(long most, String unit) {
    this.most = most;
    this.unit = unit;
  }

  long most() {
    return most;
  }

  /** A negative count is one too large for a signed number. */
  void check(long count) throws IOException {
    if (count > most || count < 0) {
      throw new IOException(String.format(Locale.ROOT, "it has more than %,d %s", most, unit));
    }
  }
}
