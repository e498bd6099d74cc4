package dev.runnerprobe.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.runnerprobe.binary.BinaryFile.Role;
import dev.runnerprobe.binary.SectionTable.Section;
import dev.runnerprobe.text.Version;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.fornwall.jelf.ElfDynamicSection;
import net.fornwall.jelf.ElfException;
import net.fornwall.jelf.ElfFile;
import net.fornwall.jelf.ElfSectionHeader;
import org.jspecify.annotations.Nullable;

/** Reads a library, program or object: its CPU, what it needs, and its sections of GPU code. */
final class ElfReader {
  static final String MAGIC = "\177ELF";

  /** By {@code e_machine}, as in glibc's elf.h. */
  private static final Map<Integer, String> CPUS =
      Map.of(
          3,
          "i686",
          21,
          "ppc64le",
          22,
          "s390x",
          40,
          "armv7l",
          62,
          "x86_64",
          183,
          "aarch64",
          243,
          "riscv64",
          258,
          "loongarch64");

  private static final int SHT_GNU_VERNEED = 0x6ffffffe;
  private static final int HEADER = 64;
  private static final int VER_FLG_WEAK = 2;
  private static final int VERSION_ENTRY = 16;
  private static final int LONGEST_NAME = 1024;
  private static final int LONGEST_SECTION_NAME = 16;
  private static final Set<String> CODE_SECTIONS =
      Set.of(".nv_fatbin", "__nv_relfatbin", ".hip_fatbin", ".rocm_kpack_ref");
  private static final Pattern GLIBC = Pattern.compile("GLIBC_(\\d\\.\\d{1,3}(?:\\.\\d{1,3})?)");

  private final FileRange file;
  private final ByteBuffer header;
  private final ByteOrder order;
  private final SectionTable table;
  private final FatbinReader fatbins = new FatbinReader();
  private final BundleReader bundles = new BundleReader();
  private final List<String> needs = new ArrayList<>();
  private @Nullable String soname;
  private @Nullable Version glibc;

  private ElfReader(FileRange file) throws IOException {
    this.file = file;
    header = file.read(0, HEADER, "the ELF header");
    order = header.get(5) == ElfFile.DATA_LSB ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    table = new SectionTable(file, header.order(order));
  }

  static boolean matches(byte[] start) {
    return new String(start, ISO_8859_1).startsWith(MAGIC);
  }

  /** Null for the code of a GPU or of another device, which a program loads by its own choice. */
  static @Nullable BinaryFile read(String path, FileRange file) throws IOException {
    try {
      return new ElfReader(file).read(path);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (ElfException e) {
      throw new IOException("it is malformed: " + e.getMessage(), e);
    } catch (NegativeArraySizeException e) {
      throw new IOException("it is a linked file with more than 32,767 sections or segments", e);
    }
  }

  private @Nullable BinaryFile read(String path) throws IOException {
    String cpu = CPUS.get((int) header.getChar(18));
    if (cpu == null) {
      return null;
    }
    Role role = header.getShort(16) == ElfFile.ET_REL ? Role.INPUT : Role.LOADED;
    Map<String, FileRange> sections = new HashMap<>();
    FileRange names = table.count() == 0 ? null : strings(table.namesIndex());
    for (int index = 1; names != null && index < table.count(); index++) {
      Section section = table.get(index);
      if (section.type() == ElfSectionHeader.SHT_DYNAMIC && needs.isEmpty()) {
        readDynamic(section, index);
      } else if (section.type() == SHT_GNU_VERNEED && glibc == null) {
        readVersions(section);
      } else if (section.type() == ElfSectionHeader.SHT_PROGBITS) {
        String name = string(names, section.name(), LONGEST_SECTION_NAME);
        if (CODE_SECTIONS.contains(name)) {
          sections.put(name, range(section, "section " + name));
        }
      }
    }
    // A linked file keeps __nv_relfatbin, with code that the driver never sees.
    for (String name :
        role == Role.INPUT ? List.of(".nv_fatbin", "__nv_relfatbin") : List.of(".nv_fatbin")) {
      if (sections.containsKey(name)) {
        fatbins.read(sections.get(name));
      }
    }
    FileRange hip = sections.get(".hip_fatbin");
    if (sections.containsKey(".rocm_kpack_ref")) {
      role = Role.KPACK_HOST;
    } else if (hip != null) {
      bundles.read(hip);
    }
    return new BinaryFile(
        path, role, cpu, glibc, soname, List.copyOf(needs), fatbins.code(bundles.modules()));
  }

  private void readDynamic(Section section, int index) throws IOException {
    // jelf allocates what a section's header states, so the sizes are checked before it sees them.
    ReadLimits.DYNAMIC_BYTES.check(range(section, "the list of needed libraries").size());
    FileRange names = strings(section.link());
    ElfDynamicSection dynamic =
        (ElfDynamicSection) ElfFile.from(new ElfInput(file)).getSection(index);
    for (ElfDynamicSection.ElfDynamicStructure entry : dynamic.entries) {
      if (entry.d_tag == ElfDynamicSection.DT_NEEDED) {
        needs.add(string(names, entry.d_val_or_ptr, LONGEST_NAME));
      } else if (entry.d_tag == ElfDynamicSection.DT_SONAME) {
        soname = string(names, entry.d_val_or_ptr, LONGEST_NAME);
      }
    }
  }

  /** Each needed library has a list of versions, and each entry says how far off the next is. */
  private void readVersions(Section section) throws IOException {
    FileRange names = strings(section.link());
    FileRange list = range(section, "the list of needed versions");
    ReadLimits.DYNAMIC_BYTES.check(list.size());
    long left = list.size() / VERSION_ENTRY;
    for (long at = 0, next = 1; next != 0 && left-- > 0; at += next) {
      ByteBuffer library = list.read(at, VERSION_ENTRY, "a needed library").order(order);
      next = Integer.toUnsignedLong(library.getInt(12));
      long first = at + Integer.toUnsignedLong(library.getInt(8));
      for (long from = first, step = library.getShort(2); step != 0 && left-- > 0; from += step) {
        ByteBuffer version = list.read(from, VERSION_ENTRY, "a needed version").order(order);
        step = Integer.toUnsignedLong(version.getInt(12));
        Matcher number = GLIBC.matcher(string(names, version.getInt(8), LONGEST_NAME));
        if (number.matches() && (version.getShort(4) & VER_FLG_WEAK) == 0) {
          Version needed = Version.of(number.group(1));
          glibc = glibc == null || needed.isAbove(glibc) ? needed : glibc;
        }
      }
    }
  }

  private FileRange strings(int index) throws IOException {
    if (index <= 0
        || index >= table.count()
        || table.get(index).type() != ElfSectionHeader.SHT_STRTAB) {
      throw new IOException("it is malformed: section " + index + " is no table of names");
    }
    return range(table.get(index), "a table of names");
  }

  private static String string(FileRange names, long offset, int longest) throws IOException {
    String text = new String(names.peek(offset, longest), ISO_8859_1);
    int end = text.indexOf(0);
    return end < 0 ? text : text.substring(0, end);
  }

  private FileRange range(Section section, String what) throws IOException {
    return file.part(section.offset(), section.size(), what);
  }
}
