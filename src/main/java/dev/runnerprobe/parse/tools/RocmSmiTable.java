package dev.runnerprobe.parse.tools;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.facts.Reading;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.parse.draft.AmdGpus;
import dev.runnerprobe.parse.draft.BlockParser;
import dev.runnerprobe.parse.draft.GpuDraft;
import dev.runnerprobe.parse.draft.GpuNames;
import dev.runnerprobe.parse.draft.MachineDraft;
import dev.runnerprobe.parse.draft.PrintedValues;
import dev.runnerprobe.parse.draft.TextBlock;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The "concise" tables of {@code rocm-smi} and {@code hy-smi}. The column titles show how rows
 * begin.
 */
final class RocmSmiTable {
  private static final Pattern TITLES =
      Pattern.compile(
          "(?:GPU|DCU|HCU|Device) (?:Temp (?:\\(\\w+\\) )?AvgPwr|Node IDs|NODE DID|DID (?:GFX|Temp)|\\[Model)");
  private static final String INDEX = "(?<=\\s)(\\d{1,3})\\s";
  private static final Pattern WITH_NODE = Pattern.compile(INDEX + "\\d{1,3}\\s0x");
  private static final Pattern WITH_MODEL = Pattern.compile(INDEX + "\\[(?:0x|N/A)");
  private static final Pattern WITH_ID = Pattern.compile(INDEX + "\\p{XDigit}{4}\\s");
  private static final Pattern PLAIN =
      Pattern.compile(INDEX + "(?:\\d{1,3}(?:\\.\\d+)?°?[cC]|N/A)\\s");

  private static final Pattern DEVICE_ID = Pattern.compile("^\\d+ (?:\\d+ 0x)?(\\p{XDigit}{4}),? ");
  private static final Pattern GUID = Pattern.compile("^\\d+ \\d+ 0x\\w+,? (\\d+) ");
  private static final Pattern TARGET = Pattern.compile(" (gfx\\w+) ");
  private static final Pattern BUS = Pattern.compile(" (" + PrintedValues.BUS + ")\\s");
  private static final Pattern NAME = Pattern.compile("%\\s([^%=\\n]{1,20})\\s\\z");

  private static final Pattern SENSOR = Pattern.compile("\\((?:Die)?(Edge|Junction|Memory)\\)");
  private static final Pattern DEGREES =
      Pattern.compile(" (\\d{1,3}(?:\\.\\d)?)[^\\s\\w.,]{0,2}[cC]\\s");

  /** It follows the power cap, and the load follows it. */
  private static final Pattern VRAM =
      Pattern.compile("(?:\\dW|Unsupported|[a-y] N/A)\\s(\\d{1,3})%\\s(?=\\d{1,3}%|N/A)");

  private static final List<Pattern> ONCE_A_ROW =
      Stream.of("\\[", "0x\\w{4},", "\\.\\d°?[cC]", ":\\w\\w:\\w\\w\\.")
          .map(Pattern::compile)
          .toList();

  /** The titles and their rule fit in so many characters. */
  private static final int TOP = 500;

  private RocmSmiTable() {}

  static List<MachineDraft> read(String text) {
    return BlockParser.parts(TITLES, text).stream().map(RocmSmiTable::table).toList();
  }

  private static MachineDraft table(String text) {
    MachineDraft seen = AmdGpus.draft(text.substring(0, Math.min(text.length(), 10)));
    Pattern row = rowStart(text);
    Matcher first = row.matcher(text);
    if (!first.find() || first.start() > TOP) {
      return seen;
    }
    int end = text.indexOf("==", first.start());
    String body = text.substring(first.start() - 1, end < 0 ? text.length() : end);
    String titles = TextBlock.squeeze(text.substring(0, first.start()));
    String sensor =
        requireNonNullElse(PrintedValues.find(SENSOR, titles), titles.contains("(") ? "" : "edge");
    for (String cells : BlockParser.parts(row, body)) {
      int index = Integer.parseInt(cells.split("\\s", 2)[0]);
      if (seen.hasReached(index)) {
        return seen;
      }
      GpuDraft gpu = seen.addGpu(index);
      gpu.uuid = PrintedValues.find(GUID, cells);
      gpu.busId = PrintedValues.find(BUS, cells);
      gpu.gfx = AmdGpus.target(PrintedValues.find(TARGET, cells));
      gpu.gfx =
          PrintedValues.either(
              gpu.gfx, AmdGpus.targetOfDevice(PrintedValues.find(DEVICE_ID, cells)));
      if (Vendor.AMD.equals(seen.vendor)) {
        AmdGpus.putTemperature(gpu, sensor, PrintedValues.find(DEGREES, cells));
        gpu.put(
            Reading.MEMORY_USED_PERCENT,
            titles.contains("VRAM%") ? PrintedValues.find(VRAM, cells) : null);
      }
      boolean bounded = end >= 0 || !body.endsWith(cells);
      gpu.name =
          bounded && row.equals(WITH_MODEL) ? GpuNames.of(PrintedValues.find(NAME, cells)) : null;
    }
    // A wrap inside a row's start would hide the row.
    String squeezed = TextBlock.squeeze(body);
    boolean allRead =
        !body.contains("...")
            && ONCE_A_ROW.stream()
                .allMatch(mark -> mark.matcher(squeezed).results().count() <= seen.gpus.size());
    if (end >= 0 && allRead && seen.numberedFromZero()) {
      seen.extent = MachineDraft.Extent.ALL;
    }
    return seen;
  }

  private static Pattern rowStart(String table) {
    return switch (table.split(" ", 3)[1]) {
      case "Node", "NODE" -> WITH_NODE;
      case "DID" -> WITH_ID;
      case "Temp" -> PLAIN;
      default -> WITH_MODEL;
    };
  }
}
