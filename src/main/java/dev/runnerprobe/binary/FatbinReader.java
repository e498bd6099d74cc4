package dev.runnerprobe.binary;

import static java.util.Comparator.comparingLong;

import dev.runnerprobe.hardware.ArchList;
import dev.runnerprobe.hardware.CudaTarget;
import dev.runnerprobe.hardware.Toolkit;
import dev.runnerprobe.text.Version;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists NVIDIA's fatbin containers. */
final class FatbinReader {
  private static final int MAGIC = 0xBA55ED50;
  private static final int HEADER = 16;

  /** Modules with the same targets come from one toolkit, so one cubin of each list is opened. */
  private static final int TOOLKIT_SAMPLES = 16;

  private final Map<List<CudaTarget>, Integer> modules = new LinkedHashMap<>();
  private final Map<List<CudaTarget>, FatbinEntry> smallestCubins = new LinkedHashMap<>();
  private final Map<String, List<CudaTarget>> byName = new HashMap<>();
  private int containers;
  private int linkTimeModules;

  static boolean matches(byte[] start) {
    return start.length >= 4
        && ByteBuffer.wrap(start).order(ByteOrder.LITTLE_ENDIAN).getInt() == MAGIC;
  }

  void read(FileRange section) throws IOException {
    for (long at = section.skipPadding(0); at < section.size(); ) {
      ReadLimits.MODULES.check(++containers);
      ByteBuffer header = section.read(at, HEADER, "a fatbin container");
      int headerSize = Short.toUnsignedInt(header.getShort(6));
      if (header.getInt(0) != MAGIC || headerSize < HEADER) {
        throw new IOException(
            "it is malformed: " + section.what() + " has no fatbin container at byte " + at);
      }
      FileRange container = section.part(at + headerSize, header.getLong(8), "a fatbin container");
      add(entries(container));
      at = section.skipPadding(at + headerSize + container.size());
    }
  }

  /** What was read so far, with a file's AMD modules. */
  GpuCode code(Map<List<String>, Integer> amdModules) {
    return new GpuCode(modules, amdModules, toolkit(), linkTimeModules);
  }

  private static List<FatbinEntry> entries(FileRange container) throws IOException {
    List<FatbinEntry> entries = new ArrayList<>();
    for (long at = 0; at < container.size(); at += entries.get(entries.size() - 1).length()) {
      entries.add(FatbinEntry.at(container, at));
      ReadLimits.TARGETS.check(entries.size());
    }
    return entries;
  }

  /** nvcc's link step adds a container with no kernel, whose targets say nothing. */
  private void add(List<FatbinEntry> entries) throws IOException {
    List<FatbinEntry> code = new ArrayList<>(entries);
    code.removeIf(entry -> entry.kind() != FatbinEntry.PTX && entry.kind() != FatbinEntry.CUBIN);
    if (code.isEmpty()) {
      linkTimeModules +=
          entries.stream().anyMatch(entry -> entry.kind() == FatbinEntry.LTO) ? 1 : 0;
      return;
    }
    List<FatbinEntry> cubins = new ArrayList<>(code);
    cubins.removeIf(entry -> entry.kind() != FatbinEntry.CUBIN);
    cubins.sort(comparingLong(FatbinEntry::expandedSize));
    if (!(cubins.isEmpty() ? code.get(0) : cubins.get(cubins.size() - 1)).hasKernel()) {
      return;
    }
    List<CudaTarget> targets = new ArrayList<>();
    for (FatbinEntry entry : code) {
      CudaTarget target = target(entry);
      if (!targets.contains(target)) {
        targets.add(target);
      }
    }
    modules.merge(targets, 1, Integer::sum);
    ReadLimits.TARGET_LISTS.check(modules.size());
    if (!cubins.isEmpty()) {
      smallestCubins.merge(
          targets, cubins.get(0), (a, b) -> a.expandedSize() <= b.expandedSize() ? a : b);
    }
  }

  private CudaTarget target(FatbinEntry entry) throws IOException {
    List<CudaTarget> binary =
        byName.computeIfAbsent(entry.target(), name -> ArchList.cuda(name, null));
    if (binary.isEmpty()) {
      throw new IOException("it is malformed: a fatbin entry is for " + entry.target());
    }
    return entry.kind() == FatbinEntry.PTX ? binary.get(0).asPtx(entry.version()) : binary.get(0);
  }

  private @Nullable Version toolkit() {
    Stream<Version> ofCubins =
        smallestCubins.values().stream()
            .limit(TOOLKIT_SAMPLES)
            .flatMap(cubin -> Stream.ofNullable(cubin.toolkit()));
    Stream<Version> ofPtx =
        modules.keySet().stream()
            .flatMap(List::stream)
            .flatMap(target -> Stream.ofNullable(target.ptxVersion()))
            .distinct()
            .flatMap(
                ptx -> Toolkit.ALL.stream().filter(toolkit -> ptx.equals(toolkit.ptx())).limit(1))
            .map(Toolkit::cuda);
    return Stream.concat(ofCubins, ofPtx).max(Comparator.naturalOrder()).orElse(null);
  }
}
