package dev.runnerprobe.parse.tools;

import dev.runnerprobe.facts.Software;
import dev.runnerprobe.log.Line;
import dev.runnerprobe.parse.draft.MachineDraft;
import dev.runnerprobe.parse.draft.Parser;
import dev.runnerprobe.parse.draft.PrintedValues;
import dev.runnerprobe.text.Version;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code nvcc --version}. */
public final class Nvcc implements Parser {
  static final List<String> KEYWORDS = List.of("Cuda compilation tools");

  private static final Pattern RELEASE =
      Pattern.compile("Cuda compilation tools, release (\\d+\\.\\d+),");

  private final Consumer<MachineDraft> found;

  Nvcc(Consumer<MachineDraft> found) {
    this.found = found;
  }

  public static @Nullable Version release(String text) {
    return PrintedValues.majorMinor(PrintedValues.find(RELEASE, text));
  }

  @Override
  public boolean read(Line line) {
    Version release = release(line.text());
    if (release != null) {
      // A toolkit says nothing of the GPU: build machines and other vendors' stacks have one.
      MachineDraft seen = new MachineDraft(null);
      seen.software = new Software(null, release, null, null, null, List.of());
      found.accept(seen);
    }
    return false;
  }
}
