package dev.runnerprobe.github;

import java.time.Instant;

/** What the server last said of the token's hourly quota. Some servers have none. */
public final class Quota {
  private long remaining = Long.MAX_VALUE;
  private Instant reset = Instant.EPOCH;
  private long spent;

  Quota() {}

  public long remaining() {
    return remaining;
  }

  /** When it is renewed, by the server's clock. */
  public Instant reset() {
    return reset;
  }

  /** How many of our requests were of the kind that counts. */
  public long spent() {
    return spent;
  }

  void note(Reply reply) {
    spent += reply.status() == 304 ? 0 : 1;
    Long left = RateLimits.number(reply, "x-ratelimit-remaining");
    Long renewal = RateLimits.number(reply, "x-ratelimit-reset");
    String resource = reply.headers().get("x-ratelimit-resource");
    if (left != null && renewal != null && (resource == null || resource.equals("core"))) {
      remaining = left;
      reset = Instant.ofEpochSecond(renewal);
    }
  }
}
