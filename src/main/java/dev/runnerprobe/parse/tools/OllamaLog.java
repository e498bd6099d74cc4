package dev.runnerprobe.parse.tools;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.facts.Symptom.Kind;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.log.Line;
import dev.runnerprobe.parse.draft.GpuDraft;
import dev.runnerprobe.parse.draft.GpuNames;
import dev.runnerprobe.parse.draft.MachineDraft;
import dev.runnerprobe.parse.draft.Parser;
import dev.runnerprobe.parse.draft.PrintedValues;
import dev.runnerprobe.parse.draft.TextBlock;
import dev.runnerprobe.text.Version;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The lines in which an Ollama server names the devices that it found, or had to pass over. */
final class OllamaLog implements Parser {
  private static final String COMPUTE = "inference compute";
  private static final String TOO_OLD = "NVIDIA driver too old";
  static final List<String> KEYWORDS = List.of("source=types.go", COMPUTE, TOO_OLD);

  private static final Pattern RECORD =
      Pattern.compile(
          "msg=\"(inference\\scompute|NVIDIA\\sdriver\\stoo\\sold)\""
              + "(?:.{0,600}?(?:\\savailable=\"[^\"]*\"|(?=\\s(?:time|msg)=|\\z))|.{600})",
          Pattern.DOTALL);

  /** A bare value is whole only before the next key, or at the end of the record's last line. */
  private static final Pattern PAIR =
      Pattern.compile("\\s([a-z_]+)=(?:\"([^\"]*)\"|([^\\s\"]++)(?=\\s[a-z_]+=|\\n\\z))");

  private static final Pattern MINUTE = Pattern.compile("time=(\\S{10}T\\d\\d:\\d\\d)");
  private static final Pattern BRANCH = Pattern.compile("\\d{3,4}");
  private static final Pattern TARGET = Pattern.compile("gfx\\p{XDigit}{3,4}");

  /** With an integrated GPU beside a card, the card is the machine's GPU. */
  private static final List<Vendor> VENDORS =
      List.of(Vendor.NVIDIA, Vendor.AMD, Vendor.INTEL, Vendor.of("apple"));

  private final Consumer<MachineDraft> found;
  private final TextBlock block = new TextBlock(1 << 17, 30);

  /** What one start of the server listed, by vendor. */
  private final Map<Vendor, MachineDraft> start = new HashMap<>();

  private final Set<String> ids = new HashSet<>();
  private boolean whole;

  OllamaLog(Consumer<MachineDraft> found) {
    this.found = found;
  }

  @Override
  public boolean read(Line line) {
    if (!block.add(line, line.text().contains("library="))) {
      finish();
    }
    return !block.isEmpty();
  }

  @Override
  public void finish() {
    String text = block.take();
    int stated = TextBlock.squeeze(text).split("inferencecompute", -1).length - 1;
    whole = stated <= RECORD.matcher(text).results().count();
    String time = null;
    int from = 0;
    for (Matcher record = RECORD.matcher(text); record.find(); from = record.end()) {
      String before = text.substring(Math.max(from, record.start() - 100), record.start());
      if (!PrintedValues.agree(time, PrintedValues.find(MINUTE, before))) {
        endStart();
      }
      time = PrintedValues.find(MINUTE, before);
      Map<String, String> pairs = new HashMap<>();
      PAIR.matcher(record.group())
          .results()
          .forEach(
              pair ->
                  pairs.putIfAbsent(
                      pair.group(1), PrintedValues.either(pair.group(2), pair.group(3))));
      if (record.group(1).startsWith("NVIDIA")) {
        tooOld(pairs);
      } else if ("cpu".equalsIgnoreCase(pairs.get("library"))) {
        endStart();
        found.accept(
            new MachineDraft(null)
                .show(Kind.CPU_FALLBACK, record.group().lines().findFirst().orElse("")));
      } else {
        whole &= pairs.containsKey("available");
        device(pairs);
      }
    }
    endStart();
  }

  /** Here, and only here, "driver" is the driver's branch and not its CUDA version. */
  private void tooOld(Map<String, String> pairs) {
    MachineDraft seen = new MachineDraft(Vendor.NVIDIA);
    seen.toolOrder = false;
    seen.driver = PrintedValues.whole(BRANCH, pairs.get("driver"));
    GpuDraft gpu = seen.addGpu(0);
    gpu.name = GpuNames.of(pairs.get("device"));
    gpu.capability = PrintedValues.majorMinor(pairs.get("compute"));
    found.accept(seen);
  }

  private void device(Map<String, String> pairs) {
    String library = pairs.getOrDefault("library", "").toLowerCase(Locale.ROOT);
    // Since 0.12 the name is the backend's, such as CUDA0, and the model is the description.
    String name = GpuNames.of(pairs.getOrDefault("description", pairs.get("name")));
    name = name == null || name.matches("(?:CUDA|ROCm|Vulkan)\\d+") ? null : name;
    Vendor vendor = vendor(library, name);
    if (vendor == null) {
      whole = false;
      return;
    }
    boolean cuda = library.equals("cuda");
    Version level = cuda ? known(pairs.get("driver")) : null;
    MachineDraft before = start.get(vendor);
    String id = library + " " + pairs.get("id");
    if ((!pairs.getOrDefault("id", "").isEmpty() && ids.contains(id))
        || (before != null && !PrintedValues.agree(before.driverCuda, level))) {
      endStart();
    }
    ids.add(id);
    MachineDraft seen = start.computeIfAbsent(vendor, MachineDraft::new);
    seen.driverCuda = PrintedValues.either(level, seen.driverCuda);
    GpuDraft gpu = seen.addGpu(seen.gpus.size());
    gpu.name = name;
    gpu.uuid = cuda ? PrintedValues.uuid(pairs.get("id")) : null;
    gpu.busId = PrintedValues.busId(pairs.get("pci_id"));
    gpu.capability = cuda ? known(pairs.get("compute")) : null;
    gpu.gfx = PrintedValues.whole(TARGET, pairs.get("compute"));
    gpu.totalMib = "0 B".equals(pairs.get("total")) ? null : PrintedValues.mib(pairs.get("total"));
    gpu.roughTotal = true;
  }

  private static @Nullable Version known(@Nullable String version) {
    return "0.0".equals(version) ? null : PrintedValues.majorMinor(version);
  }

  private static @Nullable Vendor vendor(String library, @Nullable String name) {
    String model = requireNonNullElse(name, "");
    if (library.equals("cuda") || GpuNames.looksNvidia(name)) {
      return Vendor.NVIDIA;
    }
    if (library.equals("rocm") || model.contains("Radeon") || model.startsWith("AMD")) {
      return Vendor.AMD;
    }
    if (library.equals("oneapi") || model.startsWith("Intel")) {
      return Vendor.INTEL;
    }
    return library.equals("metal") ? Vendor.of("apple") : null;
  }

  private void endStart() {
    VENDORS.stream()
        .map(start::get)
        .filter(Objects::nonNull)
        .findFirst()
        .ifPresent(
            seen -> {
              seen.toolOrder = false;
              seen.extent = whole ? MachineDraft.Extent.VISIBLE : MachineDraft.Extent.PART;
              // A server that was started again and found its GPU is no longer on the CPU.
              seen.cures.add(Kind.CPU_FALLBACK);
              found.accept(seen);
            });
    start.clear();
    ids.clear();
  }
}
