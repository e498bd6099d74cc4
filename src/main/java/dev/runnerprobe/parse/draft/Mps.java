package dev.runnerprobe.parse.draft;

import dev.runnerprobe.facts.Reading;
import dev.runnerprobe.log.Line;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * How NVIDIA's Multi-Process Service shows in a list of processes. As a parser it reads the
 * processes that are listed apart from the GPUs: {@code nvidia-smi --query-compute-apps}, {@code
 * ps} and {@code pgrep}.
 */
public final class Mps implements Parser {
  public static final List<String> KEYWORDS = List.of("nvidia-cuda-mps");

  /** The value of {@link Reading#MPS}. */
  public static final String ON = "Enabled";

  /** The end of the server's name, which a narrow column cuts at its start. */
  private static final String SERVER = "mps-server";

  private static final Pattern LISTED =
      Pattern.compile(
          "(?:(?:^|, )\\d+,?|\\d:\\d\\d) (?:/\\S*/)?nvidia-cuda-mps(?:-server|-control -[df]|$)");

  private final Consumer<MachineDraft> found;

  public Mps(Consumer<MachineDraft> found) {
    this.found = found;
  }

  @Override
  public boolean read(Line line) {
    if (LISTED.matcher(line.text()).find()) {
      MachineDraft seen = new MachineDraft(null);
      seen.onlyMps = true;
      found.accept(seen);
    }
    return false;
  }

  /** Notes the service on the GPU if this process is its server or a client, of type M or M+C. */
  public static void note(String type, String name, GpuDraft gpu) {
    if (type.contains("M") || name.contains(SERVER)) {
      gpu.put(Reading.MPS, ON);
    }
  }

  /** C+G is a desktop program that draws, and the server stays when its clients have ended. */
  public static boolean computes(String type, String name) {
    return !type.contains("G") && !name.contains(SERVER);
  }
}
