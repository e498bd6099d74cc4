package dev.runnerprobe.github;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reads how long a rate-limited reply asks us to wait. */
final class RateLimits {
  private static final Duration SECONDARY_WAIT = Duration.ofSeconds(60);

  private RateLimits() {}

  /**
   * Null where the reply is not a rate limit.
   *
   * @param earlier how often this request was limited before
   */
  static @Nullable Duration waitFor(Reply reply, Instant serverNow, int earlier) {
    if (reply.status() != 403 && reply.status() != 429) {
      return null;
    }
    Duration asked = retryAfter(reply, serverNow);
    if (asked != null) {
      return asked;
    }
    Long reset = number(reply, "x-ratelimit-reset");
    if (reset != null && "0".equals(reply.headers().get("x-ratelimit-remaining"))) {
      // The reset is in whole seconds, so one more is sure to be past it.
      return Duration.ofSeconds(Math.max(0, reset - serverNow.getEpochSecond()) + 1);
    }
    boolean limited =
        reply.status() == 429 || reply.message().matches("(?is).*(rate limit|abuse detection).*");
    return limited ? SECONDARY_WAIT.multipliedBy(1L << earlier) : null;
  }

  static @Nullable Duration retryAfter(Reply reply, Instant serverNow) {
    Long seconds = number(reply, "retry-after");
    Instant date = reply.headers().getInstant("retry-after");
    if (seconds == null && date != null) {
      seconds = Duration.between(serverNow, date).toSeconds();
    }
    return seconds == null ? null : Duration.ofSeconds(Math.max(1, seconds));
  }

  static @Nullable Long number(Reply reply, String header) {
    String value = reply.headers().get(header);
    return value != null && value.matches("\\d{1,12}") ? Long.valueOf(value) : null;
  }
}
