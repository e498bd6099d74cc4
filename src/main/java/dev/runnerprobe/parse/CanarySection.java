package dev.runnerprobe.parse;

import static java.util.Objects.requireNonNullElse;

import dev.runnerprobe.facts.CanaryRun;
import dev.runnerprobe.facts.CanaryRun.Failure;
import dev.runnerprobe.facts.CanaryRun.Trial;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.parse.draft.GpuDraft;
import dev.runnerprobe.parse.draft.GpuIndex;
import dev.runnerprobe.parse.draft.GpuNames;
import dev.runnerprobe.parse.draft.MachineDraft;
import dev.runnerprobe.parse.draft.PrintedValues;
import dev.runnerprobe.parse.draft.Transcript.Section;
import dev.runnerprobe.text.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The canary's lines: a word, then {@code key=value} pairs. */
final class CanarySection {
  private static final Pattern PAIR = Pattern.compile(" (\\w+)=((?<=name=).*|\\S*)");
  private static final String PTX_TOO_NEW = "222";

  private final List<Trial> trials = new ArrayList<>();
  private @Nullable String notRun;
  private @Nullable Version library;
  private @Nullable Failure failure;
  private @Nullable Version highest;
  private @Nullable Version refused;
  private boolean done;

  /** The pairs of the GPU whose turn it is. */
  private Map<String, String> device = Map.of();

  private CanarySection() {}

  /** Null where the section is missing, or is cut so that its outcome is unknown. */
  static @Nullable CanaryRun read(Section section) {
    CanarySection canary = new CanarySection();
    section.texts().forEach(canary::line);
    String status = section.status();
    if (status.equals("skipped")) {
      canary.notRun = "driver-unhealthy";
    } else if (status.equals("missing")) {
      canary.notRun = "no-python-or-nvcc";
    } else if (section.damaged() || (!canary.done && status.isEmpty())) {
      return null;
    } else if (!canary.done && canary.notRun == null) {
      canary.fail(
          canary.device.get("index"),
          new Failure(status.equals("timeout") ? "timeout" : "crash", null));
    }
    return new CanaryRun(
        canary.notRun,
        canary.library,
        canary.failure,
        List.copyOf(canary.trials),
        canary.highest,
        canary.refused);
  }

  /**
   * The driver tells the canary each GPU's capability even where {@code nvidia-smi} is too old to,
   * and its name where there is no {@code nvidia-smi}, as on older Jetsons.
   */
  static void addDevices(Section section, MachineDraft seen) {
    boolean listed = !seen.gpus.isEmpty();
    GpuIndex known = new GpuIndex(seen.gpus);
    for (String line : section.texts()) {
      Map<String, String> pairs = line.startsWith("device ") ? pairs(line) : Map.of();
      Integer index = PrintedValues.integer(pairs.get("index"));
      if (index == null) {
        continue;
      }
      GpuDraft device = listed ? new GpuDraft(index) : seen.addGpu(index);
      device.name = GpuNames.of(pairs.get("name"));
      device.busId = PrintedValues.busId(pairs.get("bus"));
      device.capability = PrintedValues.majorMinor(pairs.get("capability"));
      seen.vendor = Vendor.NVIDIA;
      boolean sole = seen.gpus.size() == 1 && seen.gpus.get(0).busId == null;
      (sole ? seen.gpus.stream() : known.sameDevice(device))
          .forEach(gpu -> gpu.capability = PrintedValues.either(gpu.capability, device.capability));
    }
    if (!listed && !seen.gpus.isEmpty()) {
      seen.toolOrder = false;
      seen.extent = section.complete() ? MachineDraft.Extent.VISIBLE : MachineDraft.Extent.PART;
    }
  }

  private void line(String line) {
    Map<String, String> pairs = pairs(line);
    String index = pairs.get("index");
    switch (line.split(" ", 2)[0]) {
      case "not-run" -> notRun = pairs.get("reason");
      case "driver" -> library = PrintedValues.cudaNumber(pairs.get("version"));
      case "device" -> device = pairs;
      case "ptx" -> {
        highest = PrintedValues.majorMinor(pairs.get("highest"));
        boolean tooNew = PTX_TOO_NEW.equals(pairs.get("code"));
        refused = tooNew ? PrintedValues.majorMinor(pairs.get("refused")) : null;
      }
      case "passed" -> trial(index, null, null);
      case "skipped" -> trial(index, pairs.getOrDefault("reason", "use-unknown"), null);
      case "failed" ->
          fail(
              index,
              new Failure(
                  pairs.getOrDefault("call", "crash"), PrintedValues.integer(pairs.get("code"))));
      case "done" -> done = true;
      default -> {} // A later release's line, or the loader's own message.
    }
  }

  private void fail(@Nullable String index, Failure what) {
    if (index == null) {
      failure = what;
    } else {
      trial(index, null, what);
    }
  }

  private void trial(@Nullable String index, @Nullable String skipped, @Nullable Failure what) {
    String bus = Objects.equals(index, device.get("index")) ? device.get("bus") : null;
    int number = requireNonNullElse(PrintedValues.integer(index), trials.size());
    trials.add(new Trial(number, PrintedValues.busId(bus), skipped, what));
    device = Map.of();
  }

  private static Map<String, String> pairs(String line) {
    Map<String, String> pairs = new HashMap<>();
    PAIR.matcher(line).results().forEach(pair -> pairs.put(pair.group(1), pair.group(2)));
    return pairs;
  }
}
