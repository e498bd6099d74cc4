package dev.runnerprobe.parse.draft;

import dev.runnerprobe.facts.Host;
import dev.runnerprobe.facts.Location;
import dev.runnerprobe.facts.ProbeDetails;
import dev.runnerprobe.facts.Software;
import dev.runnerprobe.facts.Symptom;
import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.text.Version;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What one piece of output shows of a machine. A parser fills it in; null is "not shown". */
public final class MachineDraft {
  /** More GPUs than any machine has: the bound on what a parser keeps. */
  public static final int MOST_GPUS = 256;

  /** How much of the machine a list of GPUs covers. */
  public enum Extent {
    /** It is cut short, or only mentions some GPUs. */
    PART,
    /** All that one program was given, or one query asked for. */
    VISIBLE,
    /** All that the machine has, so another count means another machine. */
    ALL
  }

  public @Nullable Vendor vendor;
  public @Nullable String driver;
  public @Nullable Version driverCuda;
  public final List<GpuDraft> gpus = new ArrayList<>();
  public Extent extent = Extent.PART;

  /** Whether indexes are those of the vendor's own tool, as opposed to a program's numbering. */
  public boolean toolOrder = true;

  /** Our probe looked everywhere and saw no accelerator. */
  public boolean noAccelerator;

  /** It shows that the Multi-Process Service runs, and nothing else. */
  boolean onlyMps;

  /** It is a complaint of ROCm's tools, which are often installed without their hardware. */
  public boolean rocmComplaint;

  public Host host = Host.UNKNOWN;
  public Software software = Software.UNKNOWN;
  public final List<Symptom> symptoms = new ArrayList<>();

  /** Symptoms that are over, if they came earlier in the text. */
  public final Set<Symptom.Kind> cures = EnumSet.noneOf(Symptom.Kind.class);

  public @Nullable ProbeDetails inspection;
  public @Nullable String label;
  public @Nullable String hostName;
  public Location location = Location.UNKNOWN;

  public MachineDraft(@Nullable Vendor vendor) {
    this.vendor = vendor;
  }

  /** Keeps the first evidence of each kind. */
  public MachineDraft show(Symptom.Kind kind, String evidence) {
    if (!shows(kind)) {
      symptoms.add(new Symptom(kind, PrintedValues.excerpt(evidence)));
    }
    return this;
  }

  public boolean shows(Symptom.Kind kind) {
    return symptoms.stream().anyMatch(symptom -> symptom.kind() == kind);
  }

  public GpuDraft addGpu(int index) {
    GpuDraft gpu = new GpuDraft(index);
    add(gpu);
    return gpu;
  }

  void add(GpuDraft gpu) {
    if (gpus.size() < MOST_GPUS) {
      gpus.add(gpu);
    } else {
      show(Symptom.Kind.TOO_MANY_GPUS, "more than " + MOST_GPUS + " GPUs are listed");
    }
  }

  /** Whether the GPUs are numbered 0, 1, 2 and so on, with none left out. */
  public boolean numberedFromZero() {
    return IntStream.range(0, gpus.size()).allMatch(i -> gpus.get(i).index == i);
  }

  /** In a list that counts up, whether this index begins another run. */
  public boolean hasReached(int index) {
    return !gpus.isEmpty() && gpus.get(gpus.size() - 1).index >= index;
  }

  public boolean namesNvidiaGpu() {
    return gpus.stream().anyMatch(gpu -> GpuNames.looksNvidia(gpu.name));
  }

  /** Whether a tool answered, as opposed to an error that only hints at a vendor. */
  public boolean describes() {
    return driver != null || !gpus.isEmpty();
  }
}
