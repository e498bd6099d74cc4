package dev.runnerprobe.parse.tools;

import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.parse.draft.PrintedValues;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What sets one vendor's boxed table apart. No pattern crosses a line break, so a wrapped cell
 * gives nothing.
 *
 * @param keyword literal text of the banner
 * @param opening the exact start of the banner's line, by which a log's prefix is recognised; null
 *     where it varies
 * @param driver found in the table's top, without its spaces
 * @param name found in a device's rows, which begin without a bar and have no space beside one
 * @param memory found in the same rows, with the group {@code total} in MiB and perhaps {@code
 *     used}
 */
public record VendorTableLayout(
    Vendor vendor,
    String keyword,
    @Nullable String opening,
    Pattern banner,
    Pattern driver,
    Pattern name,
    Pattern memory) {

  private static final String VERSION = "v?(\\d[\\w.+-]{0,40}?)";
  private static final String WORDS = "([^|\\n]{1,100}?)";
  private static final String NUMBERED = "^\\d+ " + WORDS;
  private static final String BEFORE_PERSISTENCE = NUMBERED + " (?:N/A|On|Off)\\|";
  private static final String USED_OF_TOTAL =
      "\\|(?<used>\\d{1,9}) ?(?:MiB)? ?/ ?(?<total>\\d{1,9}) ?MiB\\|";

  public static final List<VendorTableLayout> ALL =
      List.of(
          of(
              Vendor.AMD,
              "AMD-SMI",
              "| AMD-SMI ",
              "AMD-SMI \\d",
              "amdgpu[vV]ersion:" + VERSION + "(?:ROCm|\\|)",
              "^" + PrintedValues.BUS + " " + WORDS + "\\|",
              " (?<used>\\d{1,9})/(?<total>\\d{1,9}) MB\\|"),
          of(
              Vendor.ASCEND,
              "npu-smi",
              "| npu-smi 2",
              "npu-smi [\\w.*]{1,30} Version",
              "Version:" + VERSION + "\\|",
              "^\\d+[ |]([^|\\s]+)\\|",
              // Chips with HBM have a second pair, and show 0 / 0 or the host's share in the first.
              "(?:\\.\\d|NA)\\|[\\w.-]+ (?:\\d+(?: ?/ ?\\d+)? )?(?<used>\\d{1,9}) ?/ ?(?<total>\\d{1,9})\\|"),
          of(
              Vendor.CAMBRICON,
              "CNMON",
              "| CNMON ",
              "CNMON v?\\d",
              "(?:Driver|\\|On)v(\\d[\\d.]{0,20})\\|",
              "^\\d+ \\S+ " + WORDS + " v\\d[\\d.]*\\|",
              // Older tables have virtual memory in the next cell.
              "(?:W|N/A)" + USED_OF_TOTAL),
          of(
              Vendor.ENFLAME,
              "EFSMI",
              "| EFSMI",
              "EFSMI:? V?\\d",
              "DriverVer:" + VERSION + "\\|",
              NUMBERED + "\\|",
              "\\|(?<total>\\d{1,9})MiB[ |]"),
          of(
              Vendor.HABANA,
              "HL-SMI",
              "| HL-SMI ",
              "HL-SMI Version",
              "\\|DriverVersion:" + VERSION + "\\|",
              BEFORE_PERSISTENCE,
              USED_OF_TOTAL),
          of(
              Vendor.ILUVATAR,
              "IX-ML",
              "|  IX-ML: ",
              "IX-ML: \\S+ Driver",
              "DriverVersion:" + VERSION + "(?:CUDA|\\|)",
              NUMBERED + "\\|",
              USED_OF_TOTAL),
          of(
              Vendor.INTEL,
              "Device Information",
              null,
              "Device ID \\| Device Information(?=[^:]{0,400}Device Name: Intel|[^:]{0,400}Device Type: GPU)",
              "DriverVersion:" + VERSION + "\\|",
              "\\|Device Name: " + WORDS + "\\|",
              "\\|Memory Physical Size: (?<total>\\d{1,9})(?:\\.\\d+)? MiB\\|"),
          of(
              Vendor.INTEL,
              "Intel XPU-SMI",
              null,
              "Intel XPU-SMI v\\d",
              "KMDVersion:" + VERSION + "\\|",
              BEFORE_PERSISTENCE,
              USED_OF_TOTAL),
          of(
              Vendor.KUNLUNXIN,
              "XPU-SMI",
              "| XPU-SMI ",
              "XPU-SMI (?:[\\d.]+ )?Driver Version",
              "DriverVersion:" + VERSION + "(?:XPU|CUDA|\\|)",
              BEFORE_PERSISTENCE,
              // The cell below holds the L3 cache's size in the same form.
              "(?:W|N/A)" + USED_OF_TOTAL),
          of(
              Vendor.METAX,
              "MX-SMI",
              "| MX-SMI ",
              "MX-SMI \\d",
              "DriverVersion:" + VERSION + "\\|",
              NUMBERED + "\\|",
              USED_OF_TOTAL),
          of(
              Vendor.MTHREADS,
              "mthreads-gmi:",
              null,
              "mthreads-gmi: ?\\d",
              "DriverVersion:" + VERSION + "---",
              NUMBERED + "\\|",
              "% (?<used>\\d{1,9})MiB\\((?<total>\\d{1,9})MiB\\)"),
          of(
              Vendor.THEAD,
              "PPU-SMI",
              "| PPU-SMI ",
              "PPU-SMI [\\d.]+ Driver",
              "DriverVersion:" + VERSION + "(?:HGGC|CUDA|\\|)",
              BEFORE_PERSISTENCE,
              USED_OF_TOTAL),
          of(
              Vendor.TSINGMICRO,
              "Chip count:",
              null,
              "SMI V[\\d.]+ Chip count:",
              "DriverVersion:" + VERSION + "\\|",
              "^\\d+ ([A-Z][^|\\s]*)\\|",
              "W (?<used>\\d{1,9})M / (?<total>\\d{1,9})M "));

  private static VendorTableLayout of(
      Vendor vendor,
      String keyword,
      @Nullable String opening,
      String banner,
      String driver,
      String name,
      String memory) {
    return new VendorTableLayout(
        vendor,
        keyword,
        opening,
        Pattern.compile(banner),
        Pattern.compile(driver),
        Pattern.compile(name),
        Pattern.compile(memory));
  }

  /** These list each chip of a card, so the number that begins a row is not a device's own. */
  boolean listsChips() {
    return vendor.equals(Vendor.ASCEND) || vendor.equals(Vendor.TSINGMICRO);
  }
}
