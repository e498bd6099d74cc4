package dev.runnerprobe.testing.forge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;

/**
 * Seeded faults. Each route has a series of its own, so the order of parallel reads is no matter.
 */
final class Faults {
  private final Map<String, Random> series = new HashMap<>();
  private final long seed;
  private final double share;
  private final Clock clock;

  /** With {@code acts}, the request is carried out anyway. */
  record Fault(boolean acts, ResponseDefinitionBuilder reply) {}

  Faults(long seed, double share, Clock clock) {
    this.seed = seed;
    this.share = share;
    this.clock = clock;
  }

  /** Null where this request is to go well. */
  Fault next(String line) {
    Random random =
        series.computeIfAbsent(
            line,
            any ->
                new Random(
                    UUID.nameUUIDFromBytes((seed + line).getBytes(UTF_8))
                        .getLeastSignificantBits()));
    if (random.nextDouble() >= share) {
      return null;
    }
    // The storage host has no rate limits.
    return switch (random.nextInt(line.startsWith("GET /storage/") ? 2 : 3)) {
      case 0 ->
          new Fault(
              random.nextBoolean(),
              Replies.error(List.of(500, 502, 503, 504).get(random.nextInt(4)), "Server Error"));
      case 1 -> new Fault(random.nextBoolean(), Replies.dropped());
      default -> new Fault(false, rateLimit(random));
    };
  }

  private ResponseDefinitionBuilder rateLimit(Random random) {
    int seconds = 1 + random.nextInt(60);
    String secondary = "You have exceeded a secondary rate limit.";
    return switch (random.nextInt(3)) {
      case 0 -> Replies.error(403, secondary);
      case 1 -> Replies.error(429, secondary).withHeader("Retry-After", "" + seconds);
      default ->
          Replies.error(403, "API rate limit exceeded")
              .withHeader("x-ratelimit-remaining", "0")
              .withHeader("x-ratelimit-reset", "" + (clock.instant().getEpochSecond() + seconds));
    };
  }
}
