package dev.runnerprobe.parse.tools;

import dev.runnerprobe.facts.Vendor;
import dev.runnerprobe.log.Line;
import dev.runnerprobe.parse.draft.GpuDraft;
import dev.runnerprobe.parse.draft.GpuNames;
import dev.runnerprobe.parse.draft.MachineDraft;
import dev.runnerprobe.parse.draft.Parser;
import dev.runnerprobe.parse.draft.PrintedValues;
import dev.runnerprobe.parse.draft.TextBlock;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** {@code nvidia-smi -L}. */
final class SmiList implements Parser {
  static final List<String> KEYWORDS = List.of("(UUID", "GPU 0: ");

  private static final Pattern HEADING = Pattern.compile("GPU\\s\\d+:");
  private static final Pattern ENTRY =
      Pattern.compile("GPU\\s(\\d{1,3}):(\\s[^:]{1,100}?)\\s\\(UUID:([^)]{0,80})(\\))?");

  /** The text stops inside an entry. */
  private static final Pattern CUT =
      Pattern.compile("(?:^|\\s)(?:GP?|MI?|(?:GPU|MIG)[^)]{0,150})\\z");

  private final Consumer<MachineDraft> found;
  private final TextBlock block = new TextBlock(1 << 17, 3);

  SmiList(Consumer<MachineDraft> found) {
    this.found = found;
  }

  @Override
  public boolean read(Line line) {
    // "nvidia-smi nvlink" prints the same entries, with links between them.
    if (!block.add(line, line.text().contains("UUID") || line.text().startsWith("Link "))) {
      finish();
    }
    return !block.isEmpty();
  }

  @Override
  public void finish() {
    String text = block.take();
    List<MatchResult> entries = ENTRY.matcher(text).results().toList();
    MachineDraft seen = new MachineDraft(Vendor.NVIDIA);
    boolean whole = true;
    for (int i = 0; i < entries.size(); i++) {
      MatchResult entry = entries.get(i);
      int index = Integer.parseInt(entry.group(1));
      if (seen.hasReached(index)) {
        report(seen, whole);
        seen = new MachineDraft(Vendor.NVIDIA);
      }
      boolean last = i + 1 == entries.size();
      String after = text.substring(entry.end(), last ? text.length() : entries.get(i + 1).start());
      boolean cut = last && !text.endsWith("\n") && CUT.matcher(after).find();
      whole = entry.group(4) != null && !cut && !HEADING.matcher(after).find() && !isBroken(after);
      GpuDraft gpu = seen.addGpu(index);
      gpu.name = GpuNames.of(entry.group(2));
      gpu.uuid = PrintedValues.uuid(TextBlock.squeeze(entry.group(3)));
    }
    report(seen, whole);
  }

  /** Whether an entry follows that could not be read, or that someone left out. */
  private static boolean isBroken(String after) {
    return TextBlock.squeeze(after).contains("UUID:GPU") || TextBlock.hasEllipsis(after);
  }

  private void report(MachineDraft seen, boolean whole) {
    // Other vendors' tools list their GPUs alike.
    if (seen.namesNvidiaGpu()) {
      seen.extent =
          whole && seen.numberedFromZero() ? MachineDraft.Extent.VISIBLE : MachineDraft.Extent.PART;
      found.accept(seen);
    }
  }
}
