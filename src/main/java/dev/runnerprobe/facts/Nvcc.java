package dev.runnerprobe.facts;

import dev.runnerprobe.text.Line;
import dev.runnerprobe.text.Version;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code nvcc --version}. */
final class Nvcc implements Parser {
  static final List<String> CUES = List.of("Cuda compilation tools");

  private static final Pattern RELEASE =
      Pattern.compile("Cuda compilation tools, release (\\d+\\.\\d+),");

  private final Consumer<MachineDraft> found;

  Nvcc(Consumer<MachineDraft> found) {
    this.found = found;
  }

  static @Nullable Version release(String text) {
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
