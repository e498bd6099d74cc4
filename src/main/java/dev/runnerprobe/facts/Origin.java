package dev.runnerprobe.facts;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where a machine's output came from.
 *
 * @param file for a saved log, its name as it was typed
 * @param probedAt when the output came; null for a saved log, and where there was no answer
 */
public record Origin(
    String target,
    TransportKind transport,
    @Nullable String runnerName,
    @Nullable String runUrl,
    @Nullable String file,
    @Nullable Instant probedAt) {
  public static Origin of(String target, TransportKind transport) {
    return new Origin(target, transport, null, null, null, null);
  }

  public Origin at(@Nullable Instant time) {
    return new Origin(target, transport, runnerName, runUrl, file, time);
  }
}
