package dev.runnerprobe.facts;

import dev.runnerprobe.text.Version;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One physical device, as the input shows it.
 *
 * @param name as printed, so perhaps cut short with dots; null if the tool prints none
 * @param computeCapability only if the input states it; never looked up from the name
 * @param gfx an AMD target, such as {@code gfx942}
 * @param readings health values without their units. A value that reads N/A is left out
 */
public record Gpu(
    int index,
    @Nullable String name,
    @Nullable String busId,
    @Nullable Long memoryTotalMib,
    @Nullable Long memoryUsedMib,
    @Nullable Long memoryFreeMib,
    @Nullable Version computeCapability,
    @Nullable String gfx,
    Map<Reading, String> readings) {

  /** The name, or a stand-in for messages. */
  public String title() {
    return name == null ? "GPU " + index : name;
  }

  public boolean isInMigMode() {
    return "Enabled".equals(readings.get(Reading.MIG_MODE));
  }
}
